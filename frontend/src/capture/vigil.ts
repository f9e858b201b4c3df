const AWAY_MS = 20_000; // a busy page can hang for less, and still gets every block afterwards
const SKEW_MS = 3000;
const UNHEARD_TICKS = 20;

/**
 * Notices that a take has stopped being unbroken. While a computer sleeps, the event clock runs on under some
 * systems, so that the page seems to have been away, and stands still under others, so that the wall clock gains.
 */
export class Vigil {
  private ticksSinceBlock = 0;
  /** Once it has slept, no sound from after this belongs to the take. */
  private endMs: number | null = null;

  constructor(
    private awakeMs: number,
    private readonly timeOriginMs: number,
  ) {}

  get slept(): boolean {
    return this.endMs !== null;
  }

  /** The page runs, and no audio comes. Ticks are counted, not time, since a page that hangs has neither. */
  get unheard(): boolean {
    return this.ticksSinceBlock >= UNHEARD_TICKS;
  }

  tick(): void {
    this.ticksSinceBlock += 1;
    this.look();
  }

  admits(capturedMs: number): boolean {
    this.ticksSinceBlock = 0;
    this.look();
    return capturedMs <= (this.endMs ?? Infinity);
  }

  private look(): void {
    if (this.slept) return;
    const wallMs = Date.now(); // first, so that a delay between the two is no gain
    const nowMs = performance.now();
    if (nowMs - this.awakeMs > AWAY_MS) this.endMs = this.awakeMs + AWAY_MS;
    else if (wallMs - nowMs - this.timeOriginMs > SKEW_MS) this.endMs = this.awakeMs;
    this.awakeMs = nowMs;
  }
}
