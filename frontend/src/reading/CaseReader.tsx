import { Alert, Group, Text } from "@mantine/core";
import { type ReactNode, useEffect, useState } from "react";
import { useTranslation } from "react-i18next";
import type { Recorder } from "../capture/recorder";
import { Silence } from "../capture/source";
import { GazeNotice } from "../gaze/room/GazeNotice";
import { useGazeGate } from "../gaze/room/useGazeGate";
import type { GazeSession } from "../gaze/session";
import { Brand } from "../shell/Page";
import { useKeys } from "../shell/useKeys";
import { KeyList } from "../viewer/KeyList";
import { PaneGrid } from "../viewer/PaneGrid";
import { Toolbar } from "../viewer/Toolbar";
import { useStore } from "../viewer/useStore";
import { Viewer } from "../viewer/viewer";
import { AnswerPanel } from "./AnswerPanel";
import { CaseContext } from "./CaseContext";
import { Cover } from "./Cover";
import { MicrophoneCheck } from "./MicrophoneCheck";
import { RecordingControls } from "./RecordingControls";
import classes from "./room.module.css";
import { StageStrip } from "./StageStrip";
import { isDue, type Readable } from "./stages";
import { useCourse } from "./useCourse";
import type { MicrophoneControl } from "./useMicrophone";
import { useReveals } from "./useReveals";
import { useSpokenLanguage } from "./useSpokenLanguage";

interface Props {
  task: Readable;
  name: string;
  /** What became of the case before. */
  news?: ReactNode;
  /** In the bar: where the work is. */
  whereabouts: ReactNode;
  coach?(viewer: Viewer): ReactNode;
  recorder: Recorder;
  microphone: MicrophoneControl;
  /** None where the protocol captures no gaze, and in the practice. */
  gaze?: GazeSession | null;
  onSubmitted(): void;
  onSkip?(): void;
}

export function CaseReader(props: Props) {
  const { task, news, recorder, microphone: control, gaze = null, onSkip } = props;
  const { protocol } = task;
  const { t } = useTranslation();
  const { phase, interruption, full, draft } = useStore(recorder.state);
  const [viewer] = useState(
    () => new Viewer(task, recorder, { priorsHidden: !isDue(protocol, protocol.priors_stage, draft.stage) }),
  );
  const { ready } = useStore(viewer.opening);
  const [helping, setHelping] = useState(false);
  const language = useSpokenLanguage(task.project_id);
  const course = useCourse(protocol, recorder, props.onSubmitted);
  const revealed = useReveals(task, recorder, viewer);
  const { voice } = protocol.capture;
  const { microphone, setWanted } = control;
  useEffect(() => viewer.open(), [viewer]);
  useEffect(() => setWanted(voice), [setWanted, voice]);

  const recording = phase === "recording";
  const heard = control.state === "heard" && microphone;
  const canStart = phase === "idle" && ready && !full && (heard || !voice) && interruption !== "too_long";
  const { start, dialog, gazeLine } = useGazeGate(
    gaze,
    recorder,
    canStart ? () => recorder.start((voice && heard) || new Silence(), language.code) : undefined,
  );
  const goOn = recording && course.stage && course.goOn;
  useKeys({
    Space: !course.submitting && (recording ? () => recorder.pause() : start),
    Enter: goOn,
    "Ctrl+Enter": course.stage ? goOn : recorder.hasBegun && !dialog && !course.settling && course.submit,
  });

  return (
    <div className="room">
      <header className="bar">
        <Brand />
        <Text fw={600}>{props.name}</Text>
        {recording && <Toolbar viewer={viewer} helping={helping} onHelp={() => setHelping(!helping)} />}
        <Group ms="auto" gap="sm" wrap="nowrap" flex="none">
          {props.whereabouts}
          {recording && (
            <RecordingControls
              {...{ course, recorder, microphone, onSkip }}
              lastStage={course.stage === protocol.stages.at(-1)}
            />
          )}
        </Group>
      </header>
      <main className={classes.main}>
        {props.coach?.(viewer)}
        <StageStrip stages={protocol.stages} at={course.at} revealed={revealed} />
        <div className={classes.body}>
          <div className={classes.stage}>
            <div className={classes.viewer} data-covered={!recording}>
              <div className={classes.images}>
                <CaseContext task={task} stage={draft.stage} />
                <PaneGrid viewer={viewer} live={recording} />
                {gaze && <GazeNotice session={gaze} recording={recording} />}
              </div>
              {helping && <KeyList viewer={viewer} />}
            </div>
            {recording && control.dead && !recorder.plan.muteIn(draft.stage) && (
              <Alert color="yellow" variant="filled" className={classes.warning}>
                {t("microphone.dead")}
              </Alert>
            )}
            {!recording && !course.submitting && (
              <Cover
                {...{ protocol, news, course, recorder, viewer, gazeLine, onSkip }}
                microphoneCheck={<MicrophoneCheck control={control} language={language} />}
                onStart={start}
              />
            )}
          </div>
          <AnswerPanel {...{ task, course, recorder, viewer }} />
        </div>
      </main>
      {dialog}
    </div>
  );
}
