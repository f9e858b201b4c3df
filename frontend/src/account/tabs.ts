/** A browser has one login for all its tabs, so they tell each other whose it is. */

import { useEffect, useState } from "react";
import { actOnlyAs } from "../api/client";
import { queryClient } from "../api/queries";
import type { Uploader } from "../capture/uploader";

const channel = new BroadcastChannel("login");

/** Null on signing out. */
export function tellOtherTabs(userId: string | null): void {
  channel.postMessage(userId);
}

// The Back button could bring a page back as it was under an earlier login.
window.addEventListener("pageshow", (event) => event.persisted && location.reload());

/** Binds the page to one user, until another tab signs them out or somebody else in. */
export function useSharedLogin(userId: string, ended: boolean, uploader: Uploader, onDisplaced: () => void) {
  useState(() => actOnlyAs(userId)); // not in an effect, which would run after those of the pages
  useEffect(() => {
    if (ended) return;
    tellOtherTabs(userId);
    uploader.retryNow();
  }, [userId, ended, uploader]);
  useEffect(() => {
    channel.onmessage = ({ data }) => {
      if (data !== userId) return onDisplaced();
      void queryClient.invalidateQueries({ queryKey: ["me"] });
      uploader.retryNow();
    };
  }, [userId, uploader, onDisplaced]);
}
