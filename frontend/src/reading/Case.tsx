import { Anchor, Button, Group, Text } from "@mantine/core";
import { useEffect, useState } from "react";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";
import { useSession, useUploads } from "../account/session";
import { Recorder } from "../capture/recorder";
import type { GazeSession } from "../gaze/session";
import { Loading, Notice } from "../shell/States";
import type { Task } from "../viewer/frames";
import { useStore } from "../viewer/useStore";
import { CaseReader } from "./CaseReader";
import { PlainRoom } from "./PlainRoom";
import { SkipDialog } from "./SkipDialog";
import { planOf } from "./stages";
import { UploadBadge } from "./UploadBadge";
import type { MicrophoneControl } from "./useMicrophone";
import { usePrefetch } from "./usePrefetch";

export interface Ending {
  task: Task;
  how: "submitted" | "skipped";
}

interface Props {
  task: Task;
  last: Ending | null;
  microphone: MicrophoneControl;
  gaze: GazeSession | null;
  onEnded(ending: Ending): void;
}

/** A real case, recorded into the outbox. */
export function Case(props: Props) {
  const { t } = useTranslation();
  const { me, uploader } = useSession();
  const { read_id: readId, project_id: projectId, case_number: caseNumber, takes_received } = props.task;
  const [plan] = useState(() => planOf(props.task));
  const [opened, setOpened] = useState<Recorder | Error | null>();

  useEffect(() => {
    const opening = Recorder.open(
      { readId, projectId, caseNumber, userId: me.id },
      plan,
      takes_received,
      uploader.nudge,
    );
    opening.then(setOpened, setOpened);
    void navigator.storage.persist();
    return () => void opening.then((recorder) => recorder?.close());
  }, [readId, projectId, caseNumber, plan, takes_received, me.id, uploader]);

  if (opened instanceof Recorder) return <OpenCase {...props} recorder={opened} />;
  return (
    <PlainRoom bar={<UploadBadge />}>
      {opened === undefined ? (
        <Loading />
      ) : (
        <Notice
          title={t(opened ? "failed" : "blocked.otherTab")}
          text={opened ? opened.message : t("blocked.otherTabAdvice")}
        >
          <Button variant="default" onClick={() => location.reload()}>
            {t("retry")}
          </Button>
        </Notice>
      )}
    </PlainRoom>
  );
}

function OpenCase({ task, last, microphone, gaze, onEnded, recorder }: Props & { recorder: Recorder }) {
  const { t } = useTranslation();
  const [skipping, setSkipping] = useState(false);
  useStore(recorder.state); // `hasBegun` follows it
  usePrefetch(task, recorder.hasBegun);
  const { drafts } = useUploads();
  const refused = drafts.some(({ readId, refusal }) => refusal && readId === last?.task.read_id);
  const askWhy = () => {
    void recorder.pause(); // or using the dialog would be recorded as pointing
    setSkipping(true);
  };
  return (
    <>
      <CaseReader
        task={task}
        name={t("case", { number: task.case_number })}
        news={
          last && (
            <Group justify="space-between" align="baseline" wrap="nowrap">
              <Text size="sm" c={refused ? "yellow.4" : "teal.3"}>
                {t(`room.${refused ? "refused" : last.how}`, { number: last.task.case_number })}
              </Text>
              <Anchor component={Link} to="/" size="sm" flex="none">
                {t("room.stop")}
              </Anchor>
            </Group>
          )
        }
        whereabouts={(recorder.hasBegun || last) && <UploadBadge />}
        recorder={recorder}
        microphone={microphone}
        gaze={gaze}
        onSubmitted={() => onEnded({ task, how: "submitted" })}
        onSkip={task.may_skip ? askWhy : undefined}
      />
      {skipping && (
        <SkipDialog
          readId={task.read_id}
          recorder={recorder}
          onCancel={() => setSkipping(false)}
          onSkipped={() => onEnded({ task, how: "skipped" })}
        />
      )}
    </>
  );
}
