import { afterEach, expect, test, vi } from "vitest";
import { Vigil } from "./vigil";

const HOURS = 8 * 3_600_000;

/** A second into a take, on clocks that the test moves. */
function takeUnderWay() {
  const clocks = { event: 0, wall: 1e12 };
  vi.spyOn(performance, "now").mockImplementation(() => clocks.event);
  vi.spyOn(Date, "now").mockImplementation(() => clocks.wall);
  const vigil = new Vigil(0, clocks.wall);
  const pass = (event: number, wall = event) => {
    clocks.event += event;
    clocks.wall += wall;
    return clocks.event;
  };
  vigil.admits(pass(1000));
  return { vigil, pass };
}

afterEach(() => vi.restoreAllMocks());

test.each([
  ["runs on", HOURS, HOURS],
  ["stands still", 10, HOURS],
  ["stands still for a nap", 10, 5000],
])("after a sleep in which the event clock %s, only sound from before it is kept", (_, event, wall) => {
  const { vigil, pass } = takeUnderWay();
  const wokeMs = pass(event, wall);
  expect([vigil.admits(1000), vigil.admits(wokeMs), vigil.slept]).toEqual([true, false, true]);
});

test("a page that hung, or whose wall clock was set back, keeps its take and every block", () => {
  const { vigil, pass } = takeUnderWay();
  pass(15_000);
  vigil.tick();
  expect(vigil.admits(1010)).toBe(true);
  expect([vigil.admits(pass(10, -HOURS)), vigil.slept, vigil.unheard]).toEqual([true, false, false]);
});

test("of the audio that piles up behind a page frozen for hours, 20 s are kept", () => {
  const { vigil, pass } = takeUnderWay();
  pass(HOURS);
  expect([21_000, 21_010].map((capturedMs) => vigil.admits(capturedMs))).toEqual([true, false]);
});

test("a page that runs for five seconds with no audio has lost its microphone", () => {
  const { vigil, pass } = takeUnderWay();
  const unheard = Array.from({ length: 20 }, () => {
    pass(250);
    vigil.tick();
    return vigil.unheard;
  });
  expect(unheard.indexOf(true)).toBe(19);
});
