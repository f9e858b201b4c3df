const TRIES = 6;
const LONGEST_WAIT_S = 5;

/** After a 429 nothing has been done, so any request can be made again. A long wait is shown to the person. */
export async function fetchPatiently(request: Request): Promise<Response> {
  const isSignIn = new URL(request.url).pathname.startsWith("/api/ui/login/");
  for (let tries = 1; ; tries++) {
    const response = await fetch(request.clone());
    const waitS = Number(response.headers.get("retry-after")) || 1;
    if (response.status !== 429 || isSignIn || tries === TRIES || waitS > LONGEST_WAIT_S) return response;
    // At random, or all that was refused together would come back together.
    await new Promise((resolve) => setTimeout(resolve, 1000 * (waitS + Math.random() * tries)));
  }
}
