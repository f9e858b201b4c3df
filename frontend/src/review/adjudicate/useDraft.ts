import { useLocalStorage } from "@mantine/hooks";
import { useEffect, useState } from "react";
import { useSession } from "../../account/session";
import type { Schemas } from "../../api/client";
import { initialAnswers } from "../../form/logic";
import type { Answers } from "../../form/values";
import { usePath } from "./queries";

interface Draft {
  answers: Answers;
  note: string;
  undecidable: boolean;
  /** The number of the latest ruling when the draft was begun, or zero. */
  replaces: number;
  /** The reads' redactions when the draft was begun. */
  redacted?: string | null;
}

export type Drafting = ReturnType<typeof useDraft>;

/** The ruling being made: the one that stands, or else the majority. Once changed, the device keeps it. */
export function useDraft(shown: Schemas["Adjudication"]) {
  const key = `ruling:${useSession().me.id}:${usePath().compared_id}`;
  const [stored, keep, forget] = useLocalStorage<Draft | undefined>({ key, getInitialValueInEffect: false });
  const [earlier, setEarlier] = useState<Answers[]>([]);
  // Its note, or an answer taken over from a reader, may hold a name that has been redacted since.
  const mayQuote = Boolean(stored && shown.redacted && stored.redacted !== shown.redacted);
  const kept = mayQuote ? undefined : stored;
  const [wasDropped, setDropped] = useState(false);
  useEffect(() => {
    if (!mayQuote) return;
    setDropped(true);
    setEarlier([]);
    forget();
  }, [mayQuote, forget]);
  const blank = initialAnswers(shown.protocol, shown.questions);
  const majority = { ...blank, ...shown.majority } as Answers;
  const [standing] = shown.rulings;
  const draft: Draft = kept ?? {
    answers: (standing?.answers as Answers) ?? majority,
    note: standing?.note ?? "",
    undecidable: standing?.undecidable ?? false,
    replaces: shown.rulings.length,
    redacted: shown.redacted,
  };
  const change = (changes: Partial<Draft>) => keep({ ...draft, ...changes });
  /** A change of answers that can be undone. */
  const adopt = (answers: Answers) => {
    setEarlier([...earlier.slice(-99), draft.answers]);
    change({ answers });
  };
  const last = earlier.at(-1);
  return {
    ...draft,
    isUnsaved: Boolean(kept),
    wasDropped,
    isOvertaken: draft.replaces !== shown.rulings.length,
    change,
    adopt,
    toMajority: () => adopt(majority),
    clear: () => adopt(blank),
    undo:
      last &&
      (() => {
        setEarlier(earlier.slice(0, -1));
        change({ answers: last });
      }),
    /** The form sends a change for each keystroke, so only the first of a run can be undone. */
    edit: (answers: Answers, isTyping: boolean) => (isTyping && last ? change({ answers }) : adopt(answers)),
    discard() {
      setDropped(false);
      setEarlier([]);
      forget();
    },
  };
}
