import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Store } from "../capture/store";
import { playCine } from "./cine";
import { library } from "./delivery/library";
import type { Pane } from "./pane";

vi.mock("./delivery/library", () => ({ library: { levelOf: vi.fn() } }));

beforeEach(() => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval", "performance"] });
  vi.mocked(library.levelOf).mockReturnValue(0);
});
afterEach(() => vi.useRealTimers());

/** A pane on the first of 100 frames. */
function paneWith(frameTimeMs: number | null) {
  const frames = Array.from({ length: 100 }, (_, number) => ({ number }));
  const settings = new Store({ stack: { frames }, index: 0 });
  const goTo = (index: number) => settings.update({ index });
  return { settings, goTo, frame: { display: { frame_time_ms: frameTimeMs } } } as unknown as Pane;
}

test.each([
  [100, 1, 20],
  [100, 0.5, 10],
  [10, 2, 4], // past the end, and round again
  [null, 1, 60],
])("frames of %s ms at speed %s reach frame %s after two seconds", (frameTimeMs, speed, reached) => {
  const pane = paneWith(frameTimeMs);
  const stop = playCine(pane, speed);
  vi.advanceTimersByTime(2022);
  stop();
  vi.advanceTimersByTime(1000);
  expect(pane.settings.get().index).toBe(reached);
});

test("it waits at a frame that has not arrived, and then goes on without a jump", () => {
  const pane = paneWith(100);
  vi.mocked(library.levelOf).mockImplementation(({ number }) => (number === 5 ? null : 0));
  playCine(pane, 1);
  vi.advanceTimersByTime(2000);
  expect(pane.settings.get().index).toBe(4);
  vi.mocked(library.levelOf).mockReturnValue(0);
  vi.advanceTimersByTime(200);
  expect(pane.settings.get().index).toBe(6);
});
