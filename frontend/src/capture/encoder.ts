import { SAMPLE_RATE, type TakeInfo } from "./chunk";

export interface Encoder {
  push(samples: Float32Array<ArrayBuffer>): void;
  /** Resolves once every sample has come out. */
  finish(): Promise<void>;
}

export interface EncoderOutput {
  audio(bytes: Uint8Array, samples: number): void;
  failed(): void;
}

const OPUS_PACKET_SAMPLES = 320;
const OPUS: AudioEncoderConfig = {
  codec: "opus",
  sampleRate: SAMPLE_RATE,
  numberOfChannels: 1,
  bitrate: 32_000,
  opus: { frameDuration: 20_000 },
};

/** Opus takes an eighth of the bandwidth, but needs WebCodecs (Firefox 130, Safari 26). */
export async function bestCodec(): Promise<TakeInfo["codec"]> {
  const supported = "AudioEncoder" in globalThis && (await AudioEncoder.isConfigSupported(OPUS)).supported;
  return supported ? "opus" : "pcm16";
}

export function createEncoder(codec: TakeInfo["codec"], output: EncoderOutput): Encoder {
  return codec === "opus" ? opusEncoder(output) : pcmEncoder(output);
}

function opusEncoder(output: EncoderOutput): Encoder {
  const encoder = new AudioEncoder({
    output(packet) {
      const bytes = new Uint8Array(packet.byteLength);
      packet.copyTo(bytes);
      output.audio(bytes, OPUS_PACKET_SAMPLES);
    },
    error: () => output.failed(),
  });
  encoder.configure(OPUS);
  let position = 0;
  let held: number[] = [];
  const encodeHeld = () => {
    if (!held.length || encoder.state !== "configured") return;
    const data = new AudioData({
      format: "f32-planar",
      sampleRate: SAMPLE_RATE,
      numberOfChannels: 1,
      numberOfFrames: held.length,
      timestamp: Math.round((position * 1e6) / SAMPLE_RATE),
      data: Float32Array.from(held),
    });
    position += held.length;
    held = [];
    encoder.encode(data);
    data.close();
  };
  return {
    push(samples) {
      for (const value of samples) held.push(value);
      // Chromium takes one request each time round the page's queue. On a busy computer a request for each
      // block falls ever further behind, and what is not encoded is not saved.
      if (!encoder.encodeQueueSize) encodeHeld();
    },
    async finish() {
      if (encoder.state !== "configured") return;
      encodeHeld();
      await encoder.flush().then(
        () => encoder.close(),
        () => output.failed(),
      );
    },
  };
}

function pcmEncoder(output: EncoderOutput): Encoder {
  return {
    push(samples) {
      const whole = Int16Array.from(samples, (value) => Math.round(Math.max(-1, Math.min(1, value)) * 32767));
      output.audio(new Uint8Array(whole.buffer), whole.length);
    },
    finish: async () => {},
  };
}
