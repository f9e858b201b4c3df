import { afterEach, expect, test, vi } from "vitest";
import { fetchPatiently } from "./patience";

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

/** The last status, and when each body arrived, at a server that refuses so many times. */
async function send(path: string, refusals: number, retryAfter = "2") {
  vi.useFakeTimers({ now: 0, toFake: ["setTimeout", "Date"] });
  const arrived: { atMs: number; body: string }[] = [];
  vi.stubGlobal("fetch", async (request: Request) => {
    arrived.push({ atMs: Date.now(), body: await request.text() });
    const status = arrived.length <= refusals ? 429 : 200;
    return new Response(null, { status, headers: { "retry-after": retryAfter } });
  });
  let status = 0;
  void fetchPatiently(new Request(`http://127.0.0.1${path}`, { method: "POST", body: "hello" })).then(
    (response) => (status = response.status),
  );
  while (!status) await vi.advanceTimersToNextTimerAsync();
  return { status, arrived };
}

test("a request that is refused for its rate is sent again, whole, after the wait that was asked for", async () => {
  const { status, arrived } = await send("/api/ui/projects", 2);
  expect([status, ...arrived.map(({ body }) => body)]).toEqual([200, "hello", "hello", "hello"]);
  expect(arrived[1]?.atMs).toBeGreaterThanOrEqual(2000);
});

test("it gives up in the end, and at once for a long wait or a password", async () => {
  expect(await send("/api/ui/projects", 100)).toMatchObject({ status: 429, arrived: { length: 6 } });
  expect(await send("/api/ui/projects", 1, "60")).toMatchObject({ status: 429, arrived: { length: 1 } });
  expect(await send("/api/ui/login/password", 1)).toMatchObject({ status: 429, arrived: { length: 1 } });
});
