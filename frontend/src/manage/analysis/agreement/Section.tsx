import { Stack, Text } from "@mantine/core";
import { useMemo } from "react";
import { count } from "../../../shell/format";
import { Notice } from "../../../shell/States";
import type { SectionProps } from "../section";
import { Figures } from "./Figures";
import { Forest } from "./Forest";

const NAMED = 8;

function listed(labels: string[]) {
  const more = labels.length - NAMED;
  return labels.slice(0, NAMED).join("; ") + (more > 0 ? ` and ${more} more` : "");
}

export default function Section({ summary }: SectionProps<"agreement">) {
  const compared = useMemo(() => summary.questions.filter(({ cases }) => cases), [summary]);
  if (!summary.cases) {
    return (
      <Notice
        title="No case has two readers yet"
        text="Agreement needs a second opinion. It appears once two people have read the same case. Readers per case are set under Cases."
      />
    );
  }
  const waiting = summary.questions.filter(({ cases }) => !cases).map(({ label }) => label);
  const notes = [
    `${count(summary.cases, "case")} with ${summary.most_readers > 2 ? `2 to ${summary.most_readers}` : 2} readers.`,
    "A question left unanswered takes no side.",
    summary.rereads > 0 && `Left out: ${count(summary.rereads, "re-read")} by the same reader.`,
    summary.more_questions > 0 &&
      `The table “agreement” has ${count(summary.more_questions, "more question")}.`,
  ];
  return (
    <Stack>
      {compared.length ? (
        <>
          <Text size="sm">{notes.filter(Boolean).join(" ")}</Text>
          <Forest questions={compared} />
          <Figures questions={compared} />
        </>
      ) : (
        <Notice
          title="No question has two answers in one case"
          text="Findings, choices, scales and numbers are compared. Speech and typed text are not."
        />
      )}
      {waiting.length > 0 && (
        <Text size="sm" c="dimmed">
          Not yet answered by two readers of one case: <bdi>{listed(waiting)}</bdi>.
        </Text>
      )}
      {summary.not_compared.length > 0 && (
        <Text size="sm" c="dimmed">
          These lists have no mark or question to pair their items by, so only their lengths are compared:{" "}
          <bdi>{listed(summary.not_compared)}</bdi>.
        </Text>
      )}
    </Stack>
  );
}
