/**
 * What is on this device and not yet received. It may wait through any number of releases, so a new field
 * must be optional, and any other change needs the next `FORMAT` and a step in `upgrade` that converts
 * what is there. tests/browser/unsent keeps a sample of each format.
 */

import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import type { Answers } from "../form/values";
import type { TakeInfo } from "./chunk";
import type { Piece } from "./take";

const FORMAT = 1;

export interface Draft {
  readId: string;
  userId: string;
  projectId: string;
  caseNumber: number;
  /** How many chunks each take has. */
  takes: Record<string, number>;
  lastTake: { id: string; info: TakeInfo } | null;
  /** While the last take runs: when it was last saved, on its own clock. */
  runningAtMs?: number | null;
  recordedS: number;
  stage: string;
  /** The key of the spoken field that is being answered. */
  field?: string | null;
  /** The stages whose context and priors have been on the screen. */
  revealed?: string[];
  language: string | null;
  answers: Answers;
  /** The answers as they are submitted. */
  cleaned?: Answers;
  submitted: boolean;
  /** Why the server would not take its answers. It is the reader's again, to mend. */
  refusal?: string | null;
}

export interface SavedChunk extends Piece {
  readId: string;
  takeId: string;
}

interface Stores extends DBSchema {
  drafts: { key: string; value: Draft; indexes: { userId: string } };
  chunks: { key: [string, string, number]; value: SavedChunk };
}

let opened: Promise<IDBPDatabase<Stores>> | null = null;

function database(): Promise<IDBPDatabase<Stores>> {
  opened ??= openDB<Stores>("readtrace", FORMAT, {
    upgrade(db) {
      db.createObjectStore("drafts", { keyPath: "readId" }).createIndex("userId", "userId");
      db.createObjectStore("chunks", { keyPath: ["readId", "takeId", "seq"] });
    },
    terminated() {
      opened = null;
    },
  }).catch((error) => {
    opened = null;
    throw error;
  });
  return opened;
}

const ofRead = (readId: string, after?: SavedChunk) =>
  IDBKeyRange.bound(after ? [readId, after.takeId, after.seq] : [readId], [readId, []], true);

/** In one transaction, so that a draft never counts a chunk that was not saved. */
export async function save(draft: Draft, chunks: SavedChunk[]): Promise<void> {
  const transaction = (await database()).transaction(["drafts", "chunks"], "readwrite", {
    durability: "strict",
  });
  await Promise.all([
    transaction.done,
    transaction.objectStore("drafts").put(draft),
    ...chunks.map((chunk) => transaction.objectStore("chunks").put(chunk)),
  ]);
}

export async function reopen(readId: string, refusal: string): Promise<void> {
  const { store, done } = (await database()).transaction("drafts", "readwrite");
  const draft = await store.get(readId);
  await Promise.all([done, draft?.submitted && store.put({ ...draft, submitted: false, refusal })]);
}

export async function draftsOf(userId: string): Promise<Draft[]> {
  return (await database()).getAllFromIndex("drafts", "userId", userId);
}

export async function findDraft(readId: string): Promise<Draft | undefined> {
  return (await database()).get("drafts", readId);
}

export async function chunksOf(readId: string, limit?: number, after?: SavedChunk): Promise<SavedChunk[]> {
  return (await database()).getAll("chunks", ofRead(readId, after), limit);
}

export async function countChunks(readId: string): Promise<number> {
  return (await database()).count("chunks", ofRead(readId));
}

export async function forgetChunk({ readId, takeId, seq }: SavedChunk): Promise<void> {
  await (await database()).delete("chunks", [readId, takeId, seq]);
}

export async function forgetRead(readId: string): Promise<void> {
  const transaction = (await database()).transaction(["drafts", "chunks"], "readwrite");
  await Promise.all([
    transaction.done,
    transaction.objectStore("chunks").delete(ofRead(readId)),
    transaction.objectStore("drafts").delete(readId),
  ]);
}
