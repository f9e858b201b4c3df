import { ApiError, api, ofProject, ofRead, unwrap } from "../api/client";
import { chunksOf, draftsOf, forgetRead } from "../capture/outbox";

/** A read that was begun on this device comes first, whatever has become of its claim. */
export async function nextCase(projectId: string, userId: string) {
  const drafts = (await draftsOf(userId)).filter((draft) => draft.projectId === projectId);
  const open = drafts.filter(({ submitted }) => !submitted);
  // One that is half read comes before one that only needs mending.
  for (const draft of open.toSorted((a, b) => Number(Boolean(a.refusal)) - Number(Boolean(b.refusal)))) {
    const task = await unwrap(api.GET("/api/ui/reads/{read_id}/task", ofRead(draft.readId))).catch(
      (error) => {
        if (!(error instanceof ApiError && error.status === 404)) throw error;
      },
    );
    if (!task) continue; // The server knows it no longer. It stays on the device, and holds up no other case.
    if (!task.submitted) return { task, why_none: null };
    // It was finished on another device. Once its chunks have gone too, nothing here is needed.
    if (!(await chunksOf(draft.readId)).some((chunk) => chunk.closed)) await forgetRead(draft.readId);
  }
  const body = { finished: drafts.map((draft) => draft.readId) };
  return unwrap(api.POST("/api/ui/projects/{project_id}/next", { ...ofProject(projectId), body }));
}
