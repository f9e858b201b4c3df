import { capturedAt } from "./clock";
import type { Source } from "./source";
import tapUrl from "./tap.worklet.ts?worker&url";

export type MicrophoneProblem = "refused" | "missing" | "busy";

const VOICE_RMS = 0.006;
const SIGNAL_RMS = 0.0002; // below the noise of any live microphone
const VOICE_NEEDED_S = 0.15; // a click or a knock is not a voice
const ECHO_TIMEOUT_MS = 1000;

export function microphoneProblem(error: unknown): MicrophoneProblem {
  const name = error instanceof Error ? error.name : "";
  if (name === "NotAllowedError" || name === "SecurityError") return "refused";
  return name === "NotFoundError" || name === "OverconstrainedError" ? "missing" : "busy";
}

/** An open microphone. It stays open from case to case; nothing is kept unless a take is listening. */
export class Microphone implements Source {
  onBlock: ((samples: Float32Array, capturedMs: number) => void) | null = null;
  private readonly loss = new AbortController();
  /** Aborted when the device is unplugged or taken away. */
  readonly lost = this.loss.signal;
  level = 0;
  private lastBlockMs = 0;
  private voiceS = 0;
  private silenceS = 0;
  private echoes: (() => void)[] = [];

  static async open(deviceId: string | null): Promise<Microphone> {
    const stream = await navigator.mediaDevices.getUserMedia({
      audio: {
        ...(deviceId ? { deviceId: { exact: deviceId } } : {}),
        // Each of these alters the voice and delays it by an amount that is not reported.
        echoCancellation: false,
        noiseSuppression: false,
        autoGainControl: false,
      },
    });
    const context = new AudioContext();
    await context.audioWorklet.addModule(tapUrl);
    const tap = new AudioWorkletNode(context, "tap", { channelCount: 1, channelCountMode: "explicit" });
    const source = context.createMediaStreamSource(stream);
    source.connect(tap).connect(context.destination);
    return new Microphone(context, source, tap);
  }

  private constructor(
    private readonly context: AudioContext,
    private readonly source: MediaStreamAudioSourceNode,
    private readonly tap: AudioWorkletNode,
  ) {
    this.track?.addEventListener("ended", () => this.abandon());
    tap.port.onmessage = ({ data }: MessageEvent<{ samples: Float32Array; wallMs: number } | null>) => {
      if (!data) return this.echoes.shift()?.();
      this.lastBlockMs = capturedAt(Date.now() - data.wallMs, performance.now(), this.lastBlockMs);
      this.onBlock?.(data.samples, this.lastBlockMs);
      this.measure(data.samples);
    };
    this.wake();
  }

  get sampleRate(): number {
    return this.context.sampleRate;
  }

  get running(): boolean {
    return this.context.state === "running";
  }

  get deviceId(): string | null {
    return this.track?.getSettings().deviceId ?? null;
  }

  /** The device's own delay, where the browser reports it. */
  get latencyMs(): number {
    const { latency = 0 } = (this.track?.getSettings() ?? {}) as { latency?: number };
    return Math.min(latency * 1000, 2000);
  }

  get heardVoice(): boolean {
    return this.voiceS >= VOICE_NEEDED_S;
  }

  get hearsVoiceNow(): boolean {
    return this.level > VOICE_RMS;
  }

  /** For how long there has been no signal at all, as from a muted headset. */
  get deadForS(): number {
    return this.silenceS;
  }

  /** Some browsers let audio run only after a click or a key. */
  wake(): void {
    if (this.context.state !== "closed") void this.context.resume();
  }

  abandon(): void {
    this.loss.abort();
  }

  /** Resolves once every block captured so far has been delivered, or the audio thread proves to be gone. */
  drain(): Promise<void> {
    return new Promise((resolve) => {
      this.echoes.push(resolve);
      this.tap.port.postMessage(null);
      setTimeout(resolve, ECHO_TIMEOUT_MS);
    });
  }

  close(): void {
    this.track?.stop();
    if (this.context.state !== "closed") void this.context.close();
  }

  private get track(): MediaStreamTrack | undefined {
    return this.source.mediaStream.getAudioTracks()[0];
  }

  private measure(samples: Float32Array): void {
    const rms = Math.sqrt(samples.reduce((sum, value) => sum + value * value, 0) / samples.length);
    const seconds = samples.length / this.sampleRate;
    this.level = Math.max(rms, this.level * 0.93);
    if (rms > VOICE_RMS) this.voiceS += seconds;
    this.silenceS = rms > SIGNAL_RMS ? 0 : this.silenceS + seconds;
  }
}
