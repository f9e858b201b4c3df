import { useQuery } from "@tanstack/react-query";
import { createContext, useContext, useSyncExternalStore } from "react";
import { ApiError, api, type Schemas, unwrap } from "../api/client";
import type { Uploader, UploadStatus } from "../capture/uploader";

interface Session {
  me: Schemas["Me"];
  uploader: Uploader;
  askToSignIn(): void;
}

export const SessionContext = createContext<Session | null>(null);

/** Null when nobody is signed in. */
export function useMe() {
  return useQuery({
    queryKey: ["me"],
    queryFn: () =>
      unwrap(api.GET("/api/ui/me")).catch((error) => {
        if (error instanceof ApiError && error.status === 401) return null;
        throw error;
      }),
  });
}

export function useWaysIn() {
  return useQuery({ queryKey: ["ways in"], queryFn: () => unwrap(api.GET("/api/ui/login")) });
}

export function useSession() {
  const session = useContext(SessionContext);
  if (!session) throw new Error("This page must be inside <SignedIn>.");
  return session;
}

export function useUploads(): UploadStatus {
  const { status } = useSession().uploader;
  return useSyncExternalStore(status.subscribe, status.get);
}
