import { Alert, Button, Kbd, Paper, Stack, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import type { Recorder } from "../capture/recorder";
import { dirOf } from "../shell/direction";
import { library } from "../viewer/delivery/library";
import { useStore } from "../viewer/useStore";
import type { Viewer } from "../viewer/viewer";
import classes from "./room.module.css";
import type { RoomProtocol } from "./stages";
import type { Course } from "./useCourse";

interface Props {
  protocol: RoomProtocol;
  /** What became of the case before. */
  news?: ReactNode;
  course: Course;
  recorder: Recorder;
  viewer: Viewer;
  microphoneCheck: ReactNode;
  gazeLine: ReactNode;
  onStart?(): void;
  onSkip?(): void;
}

/** Over the images while nothing is recorded: before the start, and in a pause. */
export function Cover(props: Props) {
  const { protocol, news, course, recorder, viewer, microphoneCheck, gazeLine, onStart, onSkip } = props;
  const { t } = useTranslation();
  const { phase, interruption, full } = useStore(recorder.state);
  const { ready, problem } = useStore(viewer.opening);
  const paused = recorder.hasBegun && phase !== "starting";
  const title = paused ? t("room.paused") : protocol.title;
  const text = paused ? t("room.covered") : protocol.instructions;
  return (
    <div className={classes.cover} data-begun={recorder.hasBegun}>
      <Paper withBorder p="xl" w={540} maw="100%" bg="var(--panel)">
        <Stack gap="lg">
          <Stack gap="xs">
            {!paused && news}
            <Title order={1} size="h3" dir={dirOf(title)}>
              {title}
            </Title>
            <Text c="dark.1" dir={dirOf(text)} style={{ whiteSpace: "pre-line" }}>
              {text}
            </Text>
          </Stack>
          {full ? (
            <Alert color="red">{t(interruption === "device_full" ? "room.filledUp" : "room.full")}</Alert>
          ) : (
            interruption && <Alert color="yellow">{t(`room.interruption.${interruption}`)}</Alert>
          )}
          {protocol.capture.voice ? microphoneCheck : <Text size="sm">{t("microphone.unused")}</Text>}
          {gazeLine}
          {problem ? (
            <Button size="lg" color="red" variant="light" onClick={() => library.retry()}>
              {t("retry")}
            </Button>
          ) : (
            <Button
              size="lg"
              onClick={onStart}
              disabled={!onStart}
              rightSection={<Kbd aria-hidden>{t("room.spaceKey")}</Kbd>}
            >
              {t(paused ? "room.resume" : "room.start")}
            </Button>
          )}
          {paused && course.stage && (
            <Button variant="subtle" color="gray" onClick={course.goOn} disabled={course.settling}>
              {t(course.stage === protocol.stages.at(-1) ? "room.toForm" : "stage.next")}
            </Button>
          )}
          {!(ready && paused) && (
            <Text size="sm" c={problem ? "red.4" : "dimmed"} ta="center">
              {t(problem ? `viewer.${problem}` : ready ? "room.appears" : "room.loadingImage")}
            </Text>
          )}
          {onSkip && (
            <Button variant="subtle" color="gray" size="compact-sm" onClick={onSkip}>
              {t("skip.open")}
            </Button>
          )}
        </Stack>
      </Paper>
    </div>
  );
}
