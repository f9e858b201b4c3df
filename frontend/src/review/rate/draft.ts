/** A rating that is not saved yet. */

import { useEffect, useState } from "react";
import { useSession } from "../../account/session";
import type { Schemas } from "../../api/client";
import { cleaned, problems } from "../../form/logic";
import type { Answers } from "../../form/values";

export type Item = Schemas["BlindItem"];
export type Verdict = Schemas["RatingVerdict"];

export interface Draft {
  id: string;
  scores: Record<string, number>;
  verdict?: Verdict;
  reason: string;
  /** Edited texts, by the part's key. */
  texts: Record<string, string>;
  answers?: Answers;
}

export const keyOf = ({ criterion, part }: Schemas["RubricLine"]) => `${criterion}/${part}`;
const slot = (userId: string, projectId: string) => `rating:${userId}:${projectId}`;

/** It may quote a reader, whose words can be redacted later, so it is kept no longer than the tab. */
export function useDraft(projectId: string, id: string) {
  const key = slot(useSession().me.id, projectId);
  const [draft, setDraft] = useState<Draft>(() => {
    const kept: Draft | null = JSON.parse(sessionStorage.getItem(key) ?? "null");
    return kept?.id === id ? kept : { id, scores: {}, reason: "", texts: {} };
  });
  useEffect(() => {
    try {
      sessionStorage.setItem(key, JSON.stringify(draft));
    } catch {
      // The storage is full. The page still has the draft.
    }
  }, [key, draft]);
  return [
    draft,
    (change: (now: Draft) => Partial<Draft>) => setDraft((now) => ({ ...now, ...change(now) })),
  ] as const;
}

export function forgetDraft(userId: string, projectId: string): void {
  sessionStorage.removeItem(slot(userId, projectId));
}

/** What to send, or what is still missing. */
export function ratingOf(item: Item, draft: Draft): Schemas["NewRating"] | string {
  const { verdict, reason } = draft;
  const scores = item.lines.flatMap((line) => {
    const score = draft.scores[keyOf(line)];
    return score === undefined ? [] : [{ ...line, score }];
  });
  if (scores.length < item.lines.length) return "Give every score first.";
  if (!verdict) return "Accept, correct or reject it.";
  if (verdict === "reject" && !reason.trim()) return "Say why you reject it.";
  if (verdict !== "correct")
    return { verdict, scores, reason: verdict === "reject" ? reason : "", reasoning: {} };
  const faults = draft.answers ? problems(item.protocol, draft.answers, undefined, { complete: false }) : [];
  if (faults.length) return `Check these answers: ${faults.join(", ")}.`;
  const answers = draft.answers && cleaned(item.protocol, draft.answers);
  return { verdict, scores, reason: "", reasoning: draft.texts, answers };
}
