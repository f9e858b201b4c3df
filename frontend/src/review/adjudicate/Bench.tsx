import { ActionIcon, Alert, Tabs, Text } from "@mantine/core";
import { useCallbackRef } from "@mantine/hooks";
import { IconArrowBarLeft, IconArrowBarRight } from "@tabler/icons-react";
import { useMemo, useState } from "react";
import type { Schemas } from "../../api/client";
import type { Mark } from "../../form/values";
import { dirOf } from "../../shell/direction";
import { keepFocus, useKeys } from "../../shell/useKeys";
import { useViewer } from "../../viewer/CaseViewer";
import type { CaseImages } from "../../viewer/frames";
import type { LabelledMark } from "../../viewer/marks";
import { AnswerTable } from "./AnswerTable";
import classes from "./adjudicate.module.css";
import { Images } from "./Images";
import { Reasoning } from "./Reasoning";
import { RulingForm } from "./RulingForm";
import { readersOf } from "./readers";
import { SaveBar } from "./SaveBar";
import { useDraft } from "./useDraft";
import { useSaving } from "./useSaving";

const TABS = { answers: "Answers", reasoning: "Reasoning", ruling: "Ruling" };

export function Bench({ shown, images }: { shown: Schemas["Adjudication"]; images: CaseImages }) {
  const viewer = useViewer(images);
  const readers = useMemo(() => readersOf(shown.letters), [shown.letters]);
  const draft = useDraft(shown);
  const [tab, setTab] = useState(draft.isOvertaken ? "ruling" : "answers");
  const [wide, setWide] = useState(false);
  const [said, setSaid] = useState<(Mark & { color: string }) | null>(null);
  // The ruling's marks are drawn with the readers', so that their labels keep clear of each other.
  const [ruled, setRuled] = useState<LabelledMark[]>([]);
  const forForm = useMemo(
    () => ({
      setMarks: setRuled,
      requestMark: viewer.requestMark.bind(viewer),
      goToMark: viewer.goToMark.bind(viewer),
    }),
    [viewer],
  );
  const saving = useSaving(shown, draft, () => setTab("ruling"));
  // These keep their identity, so that typing the note does not redraw the table.
  const adopt = useCallbackRef(draft.adopt);
  const goToMark = useCallbackRef((mark: Mark) => viewer.goToMark(mark));
  useKeys({ KeyA: () => setTab("answers"), KeyS: () => setTab("reasoning"), KeyD: () => setTab("ruling") });
  return (
    <main className={classes.bench} data-wide={wide} onPointerUp={() => setTimeout(releaseKeys)}>
      <Images
        viewer={viewer}
        shown={shown}
        readers={readers}
        said={tab === "reasoning" ? said : null}
        ruled={ruled}
        isRuling={tab === "ruling"}
      />
      <div className={classes.side}>
        {shown.context.length > 0 && (
          <div className={classes.context}>
            {shown.context.map(({ label, value }) => (
              <Text key={label} size="sm" dir={dirOf(value)}>
                <Text span inherit c="dimmed">
                  {label}:
                </Text>{" "}
                {value}
              </Text>
            ))}
          </div>
        )}
        {/* The form draws the ruling's marks, so its effects must run whichever tab is open. */}
        <Tabs
          value={tab}
          onChange={(to) => to && setTab(to)}
          className={classes.tabs}
          keepMountedMode="display-none"
        >
          <Tabs.List>
            {Object.entries(TABS).map(([value, label]) => (
              <Tabs.Tab key={value} value={value} onMouseDown={keepFocus}>
                {label}
              </Tabs.Tab>
            ))}
            <ActionIcon
              variant="subtle"
              color="gray"
              ms="auto"
              m={4}
              aria-label="Widen this panel"
              aria-pressed={wide}
              onMouseDown={keepFocus}
              onClick={() => setWide(!wide)}
            >
              {wide ? <IconArrowBarRight size={16} /> : <IconArrowBarLeft size={16} />}
            </ActionIcon>
          </Tabs.List>
          <Tabs.Panel value="answers" inert={saving.isPending}>
            <AnswerTable
              shown={shown}
              readers={readers}
              answers={draft.answers}
              onAdopt={adopt}
              onMark={goToMark}
            />
          </Tabs.Panel>
          <Tabs.Panel value="reasoning">
            {tab === "reasoning" && (
              <Reasoning
                fingerprint={shown.fingerprint}
                readers={readers}
                onPlace={(place) => {
                  setSaid(place);
                  viewer.goToMark(place);
                }}
              />
            )}
          </Tabs.Panel>
          <Tabs.Panel
            value="ruling"
            key={`${draft.isOvertaken ? shown.rulings.length : 0} ${shown.redacted}`}
            inert={saving.isPending}
          >
            <RulingForm shown={shown} draft={draft} viewer={forForm} />
          </Tabs.Panel>
        </Tabs>
        {draft.wasDropped && (
          <Alert color="yellow" p="xs" radius={0} flex="none">
            A name has been redacted from one of these reads. Your unsaved ruling may have quoted it, so it
            was discarded.
          </Alert>
        )}
        <SaveBar shown={shown} draft={draft} saving={saving} />
      </div>
    </main>
  );
}

/** A switch that kept the focus after a click would keep the keys too. */
function releaseKeys() {
  document.querySelector<HTMLElement>(":is([type=radio], [type=checkbox]):focus")?.blur();
}
