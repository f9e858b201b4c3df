/** One request of an upload, and what its reply means. */

import { asUser } from "../api/client";

const TIMEOUT_MS = 20_000;
const TIMEOUT_MS_A_BYTE = 1; // a slow link, shared by several requests, is not a stalled one
const LONGEST_RETRY_AFTER_MS = 300_000;

export type Link = "ok" | "offline" | "busy" | "signedOut";

/** Nothing is wrong with what was sent. */
export class Later extends Error {
  constructor(
    readonly link: Exclude<Link, "ok">,
    readonly afterMs = 0,
  ) {
    super(link);
  }
}

/** The server itself said no, and why. */
export class Refused extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

export async function put(
  userId: string,
  path: string,
  body: Uint8Array<ArrayBuffer> | string,
  stop: AbortSignal,
): Promise<void> {
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(), TIMEOUT_MS + body.length * TIMEOUT_MS_A_BYTE);
  const type = typeof body === "string" ? "application/json" : "application/octet-stream";
  try {
    const response = await fetch(`/api/v1/reads/${path}`, {
      method: "PUT",
      headers: { "content-type": type, ...asUser(userId) },
      body,
      redirect: "error",
      signal: AbortSignal.any([stop, late.signal]),
    }).catch(() => {
      throw new Later("offline");
    });
    // Only 204 counts: a hotel's or a hospital's sign-in page answers 200 to anything.
    if (response.status !== 204) throw await failureOf(response);
  } finally {
    clearTimeout(timer);
  }
}

async function failureOf(response: Response): Promise<Later | Refused> {
  const { status, headers } = response;
  const detail = (await response.json().catch(() => null))?.detail;
  if (status === 401) return new Later("signedOut");
  if (status === 429 || status >= 500)
    return new Later("busy", retryAfterMs(headers.get("retry-after") ?? ""));
  // With no reason, it is a proxy's page.
  const refused = [403, 404, 409, 413, 422].includes(status) && typeof detail === "string";
  return refused ? new Refused(detail, status) : new Later("offline");
}

/** The header gives seconds, or a date. */
function retryAfterMs(header: string): number {
  const waitMs = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return waitMs > 0 ? Math.min(waitMs, LONGEST_RETRY_AFTER_MS) : 0;
}
