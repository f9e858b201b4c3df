import { SAMPLE_RATE } from "./chunk";

const TICK_MS = 50;
const LONGEST_BLOCK_S = 5; // the rest of a longer wait is a stall, as it is with a microphone

/** What a take listens to. Its samples are the read's clock. */
export interface Source {
  onBlock: ((samples: Float32Array, capturedMs: number) => void) | null;
  readonly lost: AbortSignal;
  readonly sampleRate: number;
  readonly latencyMs: number;
  /** False while the browser has suspended it. */
  readonly running: boolean;
  wake(): void;
  /** It gives no blocks any more, and must be opened anew. */
  abandon?(): void;
  /** Resolves once every block so far has been delivered. */
  drain(): Promise<void>;
}

/** The clock of one take that has no microphone. It needs no sound hardware at all. */
export class Silence implements Source {
  onBlock: Source["onBlock"] = null;
  readonly lost = new AbortController().signal;
  readonly sampleRate = SAMPLE_RATE;
  readonly latencyMs = 0;
  readonly running = true;
  private timer: ReturnType<typeof setInterval> | undefined;
  private givenUpTo = 0;

  wake(): void {
    this.givenUpTo = Math.floor((performance.now() * SAMPLE_RATE) / 1000);
    this.timer ??= setInterval(() => this.tick(), TICK_MS);
  }

  async drain(): Promise<void> {
    clearInterval(this.timer);
    this.tick();
  }

  private tick(): void {
    const nowMs = performance.now();
    const upTo = Math.floor((nowMs * SAMPLE_RATE) / 1000);
    const samples = new Float32Array(Math.min(upTo - this.givenUpTo, LONGEST_BLOCK_S * SAMPLE_RATE));
    this.givenUpTo = upTo;
    this.onBlock?.(samples, nowMs);
  }
}
