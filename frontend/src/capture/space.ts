import { openDB } from "idb";

const NEEDED_BYTES = 50 * 2 ** 20; // the longest read, in Opus and with its pointer
const TRIAL_BYTES = 2 * 2 ** 20;
const RANDOM_AT_ONCE = 65_536;

/** Browsers blur their estimate, and some ignore how full the disk is, so it also tries a real write. */
export async function hasRoom(): Promise<boolean> {
  try {
    const { quota = Infinity, usage = 0 } = await navigator.storage.estimate();
    if (quota - usage < NEEDED_BYTES) return false;
    await tryWriting();
    return true;
  } catch {
    return false;
  }
}

async function tryWriting(): Promise<void> {
  const filler = new Uint8Array(TRIAL_BYTES); // random, or it would be compressed
  for (let at = 0; at < TRIAL_BYTES; at += RANDOM_AT_ONCE) {
    crypto.getRandomValues(filler.subarray(at, at + RANDOM_AT_ONCE));
  }
  const db = await openDB("readtrace-trial", 1, { upgrade: (made) => void made.createObjectStore("trial") });
  try {
    await db.put("trial", filler, 0);
    await db.clear("trial");
  } finally {
    db.close();
  }
}
