import { api, unwrap } from "../api/client";
import {
  chunksOf,
  countChunks,
  type Draft,
  draftsOf,
  forgetChunk,
  forgetRead,
  reopen,
  type SavedChunk,
} from "./outbox";
import { Later, type Link, put, Refused } from "./put";
import { Store } from "./store";

const AT_ONCE = 8; // one at a time would fall behind wherever a round trip takes over a second
const BATCH = 64; // then the next read has its turn
const BEHIND_CHUNKS = 4;
const IDLE_MS = 1000;
const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 30_000;
const REFUSED_RETRY_MS = 60_000;

export interface UploadStatus {
  link: Link;
  /** Whether more than the last moments are waiting. */
  behind: boolean;
  /** This user's reads that are wholly or partly on this device. */
  drafts: Draft[];
  /** The server's reason, for each read that it would not take. They stay on the device. */
  refusals: Record<string, string>;
}

interface Setback {
  error: Later | Refused;
  /** In a row. */
  count: number;
  retryAtMs: number;
}

/** Sends one user's saved work, and forgets each part only once the server has acknowledged it. */
export class Uploader {
  readonly status = new Store<UploadStatus>({ link: "ok", behind: false, drafts: [], refusals: {} });
  /** By read, so that one that cannot be sent holds up no other. */
  private readonly setbacks = new Map<string, Setback>();
  /** The server asked for no request before this. */
  private quietUntilMs = 0;
  private wake = () => {};
  private nudged = false;
  /** At first, and after each refusal. */
  private mayHaveWithdrawn = true;

  constructor(private readonly userId: string) {}

  /** More has been saved. The status follows at once, even while a request hangs. */
  readonly nudge = (): void => {
    this.nudged = true;
    this.wake();
    this.refresh().catch(() => {});
  };

  /** The network or the login is back. */
  readonly retryNow = (): void => {
    for (const setback of this.setbacks.values()) setback.retryAtMs = 0;
    this.nudge();
  };

  /** Erases what this device holds of the user's reads in a project, sent or not. */
  async dropDrafts(projectId: string): Promise<void> {
    for (const draft of await draftsOf(this.userId)) {
      if (draft.projectId === projectId) await forgetRead(draft.readId);
    }
    await this.refresh();
  }

  /** The reader has given up a read that the server will not take. */
  async drop(readId: string): Promise<void> {
    await forgetRead(readId);
    await this.refresh();
  }

  async run(signal: AbortSignal): Promise<void> {
    window.addEventListener("online", this.retryNow, { signal });
    // With no network, the page could not be loaded again.
    const warn = (event: Event) => this.status.get().link === "offline" && event.preventDefault();
    window.addEventListener("beforeunload", warn, { signal });
    while (!signal.aborted) {
      this.nudged = false;
      const more = await this.sendAll(signal).catch(() => false); // the device's storage may come back
      if (this.mayHaveWithdrawn && !signal.aborted) void this.dropWithdrawn(); // it must hold up no chunk
      if (more || this.nudged) continue;
      await new Promise<void>((resolve) => {
        this.wake = resolve;
        setTimeout(resolve, this.restMs());
      });
    }
  }

  private restMs(): number {
    const nowMs = performance.now();
    const due = [this.quietUntilMs, ...[...this.setbacks.values()].map(({ retryAtMs }) => retryAtMs)];
    return Math.min(IDLE_MS, ...due.filter((atMs) => atMs > nowMs).map((atMs) => Math.ceil(atMs - nowMs)));
  }

  /** They may have withdrawn on another device. No other refusal erases anything: a read cannot be repeated. */
  private async dropWithdrawn(): Promise<void> {
    this.mayHaveWithdrawn = false;
    if (!this.status.get().drafts.length) return;
    const departures = await unwrap(api.GET("/api/ui/me/departures")).catch(() => []);
    for (const each of departures) if (each.withdrawn_at) await this.dropDrafts(each.project_id);
  }

  private async refresh(): Promise<Draft[]> {
    const drafts = await draftsOf(this.userId);
    const counts = await Promise.all(drafts.map(({ readId }) => countChunks(readId)));
    const refusals: UploadStatus["refusals"] = {};
    let link: Link = "ok";
    for (const [at, { readId, submitted }] of drafts.entries()) {
      const error = submitted || counts[at] ? this.setbacks.get(readId)?.error : undefined;
      if (error instanceof Refused) refusals[readId] = error.message;
      else if (error && link !== "signedOut") link = error.link;
    }
    this.status.update({ drafts, refusals, link, behind: counts.some((count) => count > BEHIND_CHUNKS) });
    return drafts;
  }

  /** Gives each read a turn. True if anything was received. */
  private async sendAll(signal: AbortSignal): Promise<boolean> {
    let more = false;
    for (const draft of await this.refresh()) {
      const before = this.setbacks.get(draft.readId);
      if (performance.now() < Math.max(this.quietUntilMs, before?.retryAtMs ?? 0)) continue;
      try {
        // After a failure one request finds out whether it is over, since every reader is trying too.
        if (!(await this.send(draft, before?.error instanceof Later ? 1 : BATCH, signal))) continue;
        this.setbacks.delete(draft.readId);
        more = true;
      } catch (error) {
        if (!(error instanceof Later || error instanceof Refused)) throw error;
        this.setBack(draft.readId, error);
        await this.refresh();
      }
    }
    return more;
  }

  private setBack(readId: string, error: Later | Refused): void {
    const count = (this.setbacks.get(readId)?.count ?? 0) + 1;
    const waitMs =
      error instanceof Refused
        ? REFUSED_RETRY_MS
        : Math.min(FIRST_RETRY_MS * 2 ** (count - 1), LONGEST_RETRY_MS);
    const nowMs = performance.now();
    this.setbacks.set(readId, { error, count, retryAtMs: nowMs + (waitMs * (1 + Math.random())) / 2 });
    if (error instanceof Refused) this.mayHaveWithdrawn = true;
    else if (error.afterMs) this.quietUntilMs = nowMs + error.afterMs * (1 + Math.random() / 2);
  }

  /** Up to `most` chunks, or else the submission. False if there was nothing to send. */
  private async send(draft: Draft, most: number, signal: AbortSignal): Promise<boolean> {
    const refused: Refused[] = [];
    let after: SavedChunk | undefined;
    // A chunk that is refused keeps the submission back, but not the chunks after it.
    for (;;) {
      const batch = await chunksOf(draft.readId, most, after);
      after = batch.at(-1);
      if (!after) break;
      const closed = batch.filter((chunk) => chunk.closed || draft.submitted);
      const refusals = await this.sendChunks(closed, signal);
      if (closed.length > refusals.length) return true;
      refused.push(...refusals);
    }
    if (refused[0]) throw refused[0];
    if (draft.submitted) await this.sendSubmission(draft, signal);
    return draft.submitted;
  }

  /** Gives the refusals that concern single chunks. Any other failure ends it. */
  private async sendChunks(chunks: SavedChunk[], signal: AbortSignal): Promise<Refused[]> {
    const [refusals, failures]: [Refused[], unknown[]] = [[], []];
    const waiting = chunks.values();
    const lane = async () => {
      for (const chunk of waiting) {
        if (failures.length) return;
        try {
          await put(
            this.userId,
            `${chunk.readId}/takes/${chunk.takeId}/chunks/${chunk.seq}`,
            chunk.body,
            signal,
          );
          await forgetChunk(chunk);
        } catch (error) {
          if (error instanceof Refused && ![403, 404].includes(error.status)) refusals.push(error);
          else failures.push(error);
        }
      }
    };
    await Promise.all(Array.from({ length: AT_ONCE }, lane));
    if (failures.length) throw failures.find((each) => each instanceof Later && each.afterMs) ?? failures[0];
    return refusals;
  }

  private async sendSubmission(draft: Draft, signal: AbortSignal): Promise<void> {
    const { readId, takes, cleaned: answers = draft.answers, language } = draft;
    try {
      await put(this.userId, `${readId}/submission`, JSON.stringify({ takes, answers, language }), signal);
    } catch (error) {
      if (error instanceof Refused && [413, 422].includes(error.status)) return reopen(readId, error.message);
      throw error;
    }
    await forgetRead(readId);
  }
}
