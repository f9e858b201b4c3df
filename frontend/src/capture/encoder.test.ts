import { expect, test, vi } from "vitest";
import { createEncoder } from "./encoder";

test("an encoder that takes ten requests a second stays close behind, and gets every sample in order", async () => {
  const [queue, encoded]: [Float32Array[], number[]] = [[], []];
  const takeOne = () => encoded.push(...(queue.shift() ?? []));
  vi.stubGlobal(
    "AudioData",
    class {
      constructor(readonly init: object) {}
      close() {}
    },
  );
  vi.stubGlobal(
    "AudioEncoder",
    class {
      state = "configured";
      get encodeQueueSize() {
        return queue.length;
      }
      configure() {}
      close() {}
      encode = ({ init }: { init: { data: Float32Array } }) => queue.push(init.data);
      async flush() {
        while (queue.length) takeOne();
      }
    },
  );
  const encoder = createEncoder("opus", { audio() {}, failed: () => expect.fail() });
  for (let block = 0; block < 300; block++) {
    encoder.push(Float32Array.from({ length: 160 }, (_, at) => block * 160 + at));
    if (block % 10 === 9) takeOne();
  }
  expect(encoded.length / 16_000).toBeGreaterThan(2.75);
  await encoder.finish();
  expect(encoded).toHaveLength(48_000);
  expect(encoded.every((value, at) => value === at)).toBe(true);
});
