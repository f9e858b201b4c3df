import type { Answers } from "../form/values";
import {
  type CalibrationEntry,
  type EventData,
  emptyHeader,
  encodeChunk,
  type GazeSample,
  type MuteCause,
  type PointerSample,
  type TakeInfo,
  type View,
} from "./chunk";
import { bestCodec } from "./encoder";
import { lock } from "./lock";
import { chunksOf, type Draft, findDraft, forgetRead, type SavedChunk, save } from "./outbox";
import { watchPointer } from "./pointer";
import type { Source } from "./source";
import { hasRoom } from "./space";
import { Store } from "./store";
import { type Piece, Take } from "./take";
import { Vigil } from "./vigil";

const SAVE_MS = 250;
const ROOM_AGAIN_MS = 3000;
const MAX_RECORDING_S = 100 * 60; // the server takes two hours, which leaves room for gaps
// A page that was frozen gets its gaze all at once, and a chunk that the server refuses would cost the read.
const MAX_CHUNK_GAZE = 10_000;
const MAX_CHUNK_CALIBRATIONS = 32;

export type Interruption = "microphone_lost" | "device_full" | "interrupted" | "too_long";
/** Of an `interrupted` event. */
type Cause = "asleep" | "audio_suspended" | "encoder_failed" | "page_closed";

export interface RecorderState {
  phase: "idle" | "starting" | "recording" | "stopping";
  /** Why it paused by itself. */
  interruption: Interruption | null;
  /** The device has no room for a take. It is tried again until it has. */
  full: boolean;
  draft: Draft;
}

export type ReadIdentity = Pick<Draft, "readId" | "userId" | "projectId" | "caseNumber">;

/** What the protocol asks of a recording. */
export interface Plan {
  /** Where a new read begins. */
  first: Pick<Draft, "stage" | "answers">;
  pointer: boolean;
  muteIn(stage: string): MuteCause | null;
}

interface Keeping {
  save: typeof save;
  hasRoom(): Promise<boolean>;
  onSaved?(): void;
  unlock?(): void;
}

/** Records one read into the outbox. It never talks to the server. */
export class Recorder {
  readonly state: Store<RecorderState>;
  private live: { take: Take; source: Source; stop: AbortController; beforeS: number } | null = null;
  private readonly unsaved = new Map<string, SavedChunk>();
  private readonly views = new Map<number, View | null>();
  private readonly closing = new AbortController();
  private lastPointer: PointerSample | null = null;
  private saving: Promise<unknown> = Promise.resolve();
  private nextWrite: Promise<boolean> | null = null;
  private stopping: Promise<void> = Promise.resolve();
  private savedAtMs = 0;
  private roomTimer: ReturnType<typeof setTimeout> | undefined;
  private discarded = false;
  private submitting = false;

  /** Null if another tab has the read open. Whatever a crash or a reload left behind is carried on. */
  static async open(
    read: ReadIdentity,
    plan: Plan,
    takesReceived: number,
    onSaved: () => void,
  ): Promise<Recorder | null> {
    const unlock = await lock(`read:${read.readId}`);
    if (!unlock) return null;
    const earlier = await findDraft(read.readId);
    const draft = earlier ?? blankDraft(read, plan);
    const keeping = { save, hasRoom, onSaved, unlock };
    const recorder = new Recorder(draft, plan, takesReceived, await bestCodec(), keeping);
    if (earlier) await recorder.recover();
    await recorder.checkRoom();
    return recorder;
  }

  /** For a practice read: its chunks go to `keep`, and never into the outbox. They need no decoder. */
  static inMemory(plan: Plan, keep: (chunk: SavedChunk) => void): Recorder {
    const draft = blankDraft({ readId: "", userId: "", projectId: "", caseNumber: 0 }, plan);
    return new Recorder(draft, plan, 0, "pcm16", {
      save: async (_, chunks) => chunks.forEach(keep),
      hasRoom: async () => true,
    });
  }

  private constructor(
    draft: Draft,
    readonly plan: Plan,
    private readonly takesReceived: number,
    private readonly codec: TakeInfo["codec"],
    private readonly keeping: Keeping,
  ) {
    this.state = new Store<RecorderState>({ phase: "idle", interruption: null, full: false, draft });
    const { signal } = this.closing;
    const onPointer = (sample: PointerSample) => {
      this.lastPointer = sample;
      this.live?.take.header.pointer.push(sample);
    };
    if (plan.pointer) watchPointer(onPointer, signal);
    const onVisibility = () => {
      if (this.live) this.event(document.hidden ? "tab_hidden" : "tab_visible");
      this.saveTake();
    };
    document.addEventListener("visibilitychange", onVisibility, { signal });
    const warn = (event: Event) => (this.live || this.unsaved.size) && event.preventDefault();
    window.addEventListener("beforeunload", warn, { signal });
  }

  get hasBegun(): boolean {
    return this.draft.lastTake !== null || this.takesReceived > 0;
  }

  /** Begin a take. The phase turns to "recording", and the image may be shown, once audio is flowing. */
  start(source: Source, language: string | null): void {
    if (this.live || this.draft.submitted || this.discarded || this.state.get().full) return;
    const startedMs = performance.now();
    const info: TakeInfo = {
      index: Math.max(this.takesReceived, (this.draft.lastTake?.info.index ?? -1) + 1),
      started_ms: startedMs,
      time_origin_ms: Date.now() - startedMs,
      codec: this.codec,
      input_latency_ms: source.latencyMs,
    };
    const take: Take = new Take(info, source.sampleRate, {
      piece: (piece) => this.keep(take.id, piece),
      failed: () => void this.pause("interrupted", "encoder_failed"),
    });
    take.mute(this.plan.muteIn(this.draft.stage), -Infinity);
    const stop = new AbortController();
    this.live = { take, source, stop, beforeS: this.draft.recordedS };
    this.event(this.hasBegun ? "resume" : "start", {
      stage: this.draft.stage,
      field: this.draft.field ?? null,
    });
    this.state.update({ phase: "starting", interruption: null });
    this.change({ language, lastTake: { id: take.id, info } });

    const vigil = new Vigil(startedMs, info.time_origin_ms);
    source.onBlock = (samples, capturedMs) => {
      if (vigil.admits(capturedMs)) take.addBlock(samples, capturedMs);
      if (vigil.slept) return void this.pause("interrupted", "asleep");
      if (this.state.get().phase === "starting") this.uncover(take);
      // Timers are slowed in a hidden tab and blocks stop when audio stalls, so both prompt a save.
      this.saveIfDue();
    };
    const timer = setInterval(() => {
      vigil.tick();
      if (vigil.slept) void this.pause("interrupted", "asleep");
      else if (this.state.get().phase === "recording" && !source.running) {
        void this.pause("interrupted", "audio_suspended");
      } else if (vigil.unheard) source.abandon?.();
      this.saveIfDue();
    }, SAVE_MS);
    stop.signal.addEventListener("abort", () => clearInterval(timer));
    source.lost.addEventListener("abort", () => void this.pause("microphone_lost"), {
      signal: stop.signal,
    });
    source.wake();
    if (source.lost.aborted) void this.pause("microphone_lost");
  }

  pause(interruption: Interruption | null = null, cause?: Cause): Promise<void> {
    if (interruption) this.state.update({ interruption });
    return this.endTake(interruption ?? "pause", cause ? { cause } : {});
  }

  /** Null when the pane no longer shows anything. */
  view(pane: number, view: View | null): void {
    this.views.set(pane, view);
    if (this.state.get().phase !== "recording") return;
    this.live?.take.header.views.push({ ...(view ?? { pane, image_id: null }), at_ms: performance.now() });
  }

  gaze(sample: GazeSample): void {
    const header = this.live?.take.header;
    if (!header) return;
    header.gaze ??= [];
    if (header.gaze.length < MAX_CHUNK_GAZE) header.gaze.push(sample);
  }

  calibration(entry: CalibrationEntry): void {
    const header = this.live?.take.header;
    if (header) header.calibrations = [...(header.calibrations ?? []), entry].slice(-MAX_CHUNK_CALIBRATIONS);
  }

  /** With a `field`, what is said from now on answers that spoken field. */
  setStage(stage: string, field: string | null = null): void {
    if (stage === this.draft.stage && field === (this.draft.field ?? null)) return;
    this.live?.take.mute(this.plan.muteIn(stage), performance.now());
    this.change({ stage, field });
    this.event("stage", { stage, field });
  }

  /** Notes what came onto the screen with a stage, unless an earlier take has. */
  reveal(stage: string, things: EventData[]): void {
    const { revealed = [] } = this.draft;
    if (revealed.includes(stage)) return;
    this.change({ revealed: [...revealed, stage] });
    for (const thing of things) this.event("revealed", { stage, ...thing });
  }

  /** While text is being typed it is saved, but is not yet an event. */
  answer(answers: Answers, event?: { kind: string; data: EventData }): void {
    if (this.submitting) return;
    this.change({ answers });
    if (event) this.event(event.kind, event.data);
    else if (!this.live) void this.persist();
  }

  /** True once the whole read is on the device; the uploader does the rest. */
  async submit(cleaned: Answers): Promise<boolean> {
    this.submitting = true;
    if (!this.live) this.event("submit");
    await this.endTake("submit");
    const { refusal } = this.draft;
    this.change({ cleaned, submitted: true, refusal: null });
    this.submitting = await this.persist();
    if (!this.submitting) this.change({ submitted: false, refusal });
    return this.submitting;
  }

  async close(): Promise<void> {
    await this.pause();
    await this.saving;
    this.closing.abort();
    clearTimeout(this.roomTimer);
    this.keeping.unlock?.();
  }

  /** Ends the read, and erases what the device holds of it. */
  async discard(): Promise<void> {
    await this.pause();
    this.discarded = true;
    await this.saving;
    this.unsaved.clear();
    await forgetRead(this.draft.readId);
  }

  private get draft(): Draft {
    return this.state.get().draft;
  }

  private change(change: Partial<Draft>): void {
    this.state.update({ draft: { ...this.draft, ...change } });
  }

  /** Closes the chunk that a crash or a reload left open, and marks where the take broke off. */
  private async recover(): Promise<void> {
    const { readId, runningAtMs } = this.draft;
    for (const chunk of await chunksOf(readId)) {
      if (!chunk.closed) this.unsaved.set(`${chunk.takeId}/${chunk.seq}`, { ...chunk, closed: true });
    }
    if (runningAtMs) {
      this.change({ runningAtMs: null });
      this.state.update({ interruption: "interrupted" });
      this.eventBetweenTakes("interrupted", { cause: "page_closed" satisfies Cause }, runningAtMs);
    }
    await this.persist();
  }

  private async checkRoom(): Promise<void> {
    const behind = this.state.get().full && this.draft.lastTake;
    if (behind && !(await this.persist())) return;
    if (await this.keeping.hasRoom()) this.state.update({ full: false });
    else this.waitForRoom();
  }

  private waitForRoom(): void {
    if (this.closing.signal.aborted) return;
    this.state.update({ full: true });
    clearTimeout(this.roomTimer);
    this.roomTimer = setTimeout(() => void this.checkRoom(), ROOM_AGAIN_MS);
  }

  private uncover(take: Take): void {
    this.state.update({ phase: "recording" });
    // A pane that an earlier take left open may be gone after a reload.
    for (const [pane, view] of this.views) if (view || take.info.index) this.view(pane, view);
    if (this.lastPointer && this.lastPointer[4] !== "left") {
      const [, x, y, buttons] = this.lastPointer;
      take.header.pointer.push([performance.now(), x, y, buttons, "still"]);
    }
  }

  private endTake(kind: string, data: EventData = {}): Promise<void> {
    if (!this.live || this.state.get().phase === "stopping") return this.stopping;
    const { take, source, stop } = this.live;
    this.event(kind, data);
    this.state.update({ phase: "stopping" });
    stop.abort();
    this.stopping = (async () => {
      await source.drain();
      source.onBlock = null;
      await take.finish();
      this.live = null;
      this.change({ runningAtMs: null });
      await this.persist();
      this.state.update({ phase: "idle" });
    })();
    return this.stopping;
  }

  event(kind: string, data: EventData = {}): void {
    if (this.live) {
      this.live.take.header.events.push({ at_ms: performance.now(), kind, data });
    } else if (this.draft.lastTake) {
      this.eventBetweenTakes(kind, data, Date.now() - this.draft.lastTake.info.time_origin_ms);
      void this.persist();
    }
  }

  /** It goes into a chunk of its own, on the clock of the take before. */
  private eventBetweenTakes(kind: string, data: EventData, atMs: number): void {
    const last = this.draft.lastTake;
    if (!last) return;
    const header = emptyHeader(last.info, 0);
    header.events.push({ at_ms: atMs, kind, data });
    this.keep(last.id, { seq: this.draft.takes[last.id] ?? 0, body: encodeChunk(header, []), closed: true });
  }

  private keep(takeId: string, piece: Piece): void {
    this.unsaved.set(`${takeId}/${piece.seq}`, { ...piece, readId: this.draft.readId, takeId });
    this.change({
      takes: { ...this.draft.takes, [takeId]: piece.seq + 1 },
      ...(this.live && {
        recordedS: this.live.beforeS + this.live.take.seconds,
        runningAtMs: performance.now(),
      }),
    });
  }

  private saveIfDue(): void {
    if (performance.now() - this.savedAtMs >= SAVE_MS) this.saveTake();
  }

  private saveTake(): void {
    if (!this.live) return;
    this.savedAtMs = performance.now();
    this.live.take.save(this.savedAtMs);
    void this.persist();
    if (this.draft.recordedS >= MAX_RECORDING_S) void this.pause("too_long");
  }

  /** One write at a time, and one waiting. What could not be written stays in memory for the next. */
  private persist(): Promise<boolean> {
    if (this.nextWrite) return this.nextWrite;
    const attempt = this.saving.then(async () => {
      this.nextWrite = null;
      if (this.discarded) return false;
      const batch = [...this.unsaved];
      try {
        await this.keeping.save(
          this.draft,
          batch.map(([, chunk]) => chunk),
        );
      } catch {
        this.waitForRoom();
        void this.pause("device_full");
        return false;
      }
      for (const [key, chunk] of batch) if (this.unsaved.get(key) === chunk) this.unsaved.delete(key);
      if (this.draft.submitted || batch.some(([, chunk]) => chunk.closed)) this.keeping.onSaved?.();
      return true;
    });
    this.saving = attempt;
    this.nextWrite = attempt;
    return attempt;
  }
}

function blankDraft(read: ReadIdentity, { first }: Plan): Draft {
  return { ...read, ...first, takes: {}, lastTake: null, recordedS: 0, language: null, submitted: false };
}
