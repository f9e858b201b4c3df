import createClient from "openapi-fetch";
import { fetchPatiently } from "./patience";
import type { components, paths } from "./schema";

export type Schemas = components["schemas"];

export const api = createClient<paths>({ fetch: fetchPatiently });

/** All tabs share one cookie. The server refuses a request that names another user than the cookie's. */
export const asUser = (userId: string) => ({ "readtrace-user": userId });

/** From now on this page acts for this user or not at all. It can still ask who is signed in. */
export function actOnlyAs(userId: string): void {
  api.use({
    onRequest({ request, schemaPath }) {
      if (schemaPath === "/api/ui/me") return;
      for (const [name, value] of Object.entries(asUser(userId))) request.headers.set(name, value);
    },
  });
}

export class ApiError extends Error {
  constructor(
    message: string,
    /** Zero when the server could not be reached. */
    readonly status: number,
  ) {
    super(message);
  }
}

/** A call's data, or an error whose message can be shown as it is. */
export async function unwrap<T>(
  call: Promise<{ data?: T; error?: Schemas["Problem"]; response: Response }>,
): Promise<T> {
  const { data, error, response } = await call.catch(() => {
    throw new ApiError("The server cannot be reached. Check your connection.", 0);
  });
  if (!response.ok)
    throw new ApiError(error?.detail ?? `The server answered ${response.status}.`, response.status);
  return data as T;
}

export const ofProject = (projectId: string) => ({ params: { path: { project_id: projectId } } });
export const ofRead = (readId: string) => ({ params: { path: { read_id: readId } } });
