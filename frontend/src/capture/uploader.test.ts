import { afterEach, beforeEach, expect, test, vi } from "vitest";
import type { SavedChunk } from "./outbox";
import { Uploader } from "./uploader";

/** The chunks of each submitted read. A read is named after its project. */
const onDevice = vi.hoisted(() => new Map<string, number[]>());

vi.mock("./outbox", () => {
  const left = (readId: string) => onDevice.get(readId) ?? [];
  return {
    draftsOf: async () => [...onDevice.keys()].map((id) => ({ readId: id, projectId: id, submitted: true })),
    countChunks: async (readId: string) => left(readId).length,
    chunksOf: async (readId: string, limit: number, after?: SavedChunk) =>
      left(readId)
        .filter((seq) => seq > (after?.seq ?? -1))
        .slice(0, limit)
        .map((seq) => ({ readId, takeId: "t", seq, closed: true, body: new Uint8Array(5000) })),
    forgetChunk: async ({ readId, seq }: SavedChunk) => left(readId).splice(left(readId).indexOf(seq), 1),
    forgetRead: async (readId: string) => onDevice.delete(readId),
  };
});
vi.mock("../api/client", () => ({
  api: { GET: () => {} },
  asUser: () => ({}),
  unwrap: async () => [
    { project_id: "removed", withdrawn_at: null },
    { project_id: "withdrawn", withdrawn_at: "2026-01-01T00:00:00Z" },
  ],
}));

const accept = () => new Response(null, { status: 204 });
const refuse = (status: number, headers = {}) => Response.json({ detail: "No." }, { status, headers });
const pass = (seconds: number) => vi.advanceTimersByTimeAsync(seconds * 1000);
let stop: AbortController;

beforeEach(() => {
  vi.useFakeTimers();
  vi.stubGlobal("window", new EventTarget());
  onDevice.clear();
  stop = new AbortController();
});
afterEach(() => {
  stop.abort();
  vi.useRealTimers();
});

/** `reads` gives the number of chunks in each. */
function upload(
  reads: Record<string, number>,
  server: (url: string, signal: AbortSignal) => Response | Promise<Response>,
) {
  for (const [id, count] of Object.entries(reads)) onDevice.set(id, [...Array(count).keys()]);
  const requestsAtS: number[] = [];
  const beganMs = performance.now();
  vi.stubGlobal("fetch", async (url: string, { signal }: { signal: AbortSignal }) => {
    requestsAtS.push((performance.now() - beganMs) / 1000);
    return server(url, signal);
  });
  const uploader = new Uploader("me");
  void uploader.run(stop.signal);
  return { uploader, requestsAtS, status: uploader.status.get };
}

test("of the reads that the server refuses, only a withdrawn reader's are erased", async () => {
  const { status } = upload({ withdrawn: 2, removed: 2, member: 0 }, () => refuse(403));
  await pass(5);
  expect([...onDevice.keys()]).toEqual(["removed", "member"]);
  expect(status().refusals).toEqual({ removed: "No.", member: "No." });
});

test("nothing is erased on any reply but 204, and a proxy's page is no refusal", async () => {
  for (const code of [
    200, 201, 202, 206, 302, 400, 401, 403, 404, 408, 409, 413, 422, 429, 500, 502, 503, 504,
  ]) {
    const { status } = upload({ read: 2, onlyAnswers: 0 }, () => new Response("<html>", { status: code }));
    await pass(3);
    expect([code, ...onDevice.values(), status().refusals]).toEqual([code, [0, 1], [], {}]);
    expect(status().link).not.toBe("ok");
    stop.abort();
    stop = new AbortController();
  }
});

test("tries come further apart, up to half a minute, at random, however often the recorder saves", async () => {
  const { uploader, requestsAtS } = upload({ read: 1 }, () => refuse(503));
  setInterval(uploader.nudge, 1000);
  await pass(600);
  const waits = requestsAtS.slice(1).map((atS, n) => atS - (requestsAtS[n] ?? 0));
  for (const [n, wait] of waits.entries()) {
    expect(wait).toBeGreaterThanOrEqual(Math.min(2 ** n, 30) / 2);
    expect(wait).toBeLessThan(Math.min(2 ** n, 30) + 0.01);
  }
  expect(new Set(waits.slice(5)).size).toBeGreaterThan(10);

  const before = requestsAtS.length;
  window.dispatchEvent(new Event("online"));
  await pass(0);
  expect(requestsAtS).toHaveLength(before + 1);
});

test.each([
  ["seconds", () => "40"],
  ["a date", () => new Date(Date.now() + 41_000).toUTCString()],
])("Retry-After in %s silences every read", async (_, after) => {
  const replies = [refuse(429, { "retry-after": after() })];
  const { uploader, requestsAtS, status } = upload({ one: 1, two: 1 }, () => replies.pop() ?? accept());
  await pass(1);
  uploader.retryNow();
  await pass(38);
  expect([requestsAtS.length, status().link]).toEqual([1, "busy"]);
  await pass(24);
  expect([onDevice.size, status().link]).toEqual([0, "ok"]);
});

test("a request that hangs is given up and made again, and the status follows meanwhile", async () => {
  let hangs = true;
  const { uploader, status } = upload({ read: 1 }, (_, signal) =>
    hangs ? new Promise((_, reject) => signal.addEventListener("abort", reject)) : accept(),
  );
  await pass(5);
  onDevice.get("read")?.push(1, 2, 3, 4, 5);
  uploader.nudge();
  await pass(0);
  expect(status().behind).toBe(true);
  hangs = false;
  await pass(22);
  expect(onDevice.size).toBe(0);
});

test("a read that fails, or a chunk that is refused, holds up nothing else", async () => {
  const { status } = upload({ failing: 3, flawed: 200, sound: 3 }, (url) =>
    url.includes("failing") ? refuse(500) : /flawed.*chunks\/\d?\d$/.test(url) ? refuse(422) : accept(),
  );
  await pass(1);
  expect([...onDevice].map(([id, chunks]) => [id, chunks.length])).toEqual([
    ["failing", 3],
    ["flawed", 100],
  ]);
  expect(status().refusals).toEqual({ flawed: "No." });
});

test("ten minutes of backlog go in 25 s over round trips of 0.3 s, the submission last", async () => {
  const urls: string[] = [];
  upload({ read: 600 }, async (url) => {
    await new Promise((resolve) => setTimeout(resolve, 300));
    urls.push(url);
    return accept();
  });
  await pass(25);
  expect([onDevice.size, urls.length, urls.at(-1)]).toEqual([0, 601, "/api/v1/reads/read/submission"]);
});
