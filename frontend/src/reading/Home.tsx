import { Anchor, Button, Group, Paper, Stack, Text, Title } from "@mantine/core";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";
import { useSession, useUploads } from "../account/session";
import type { Schemas } from "../api/client";
import { useProjects } from "../api/queries";
import { Page } from "../shell/Page";
import { Loaded, Notice } from "../shell/States";
import { Departures } from "../withdrawal/Departures";
import { OnDevice } from "./OnDevice";
import { OwnReads } from "./OwnReads";

export function Home() {
  const { t } = useTranslation();
  const { me } = useSession();
  const { drafts } = useUploads();
  return (
    <Page>
      <Title order={1} size="h2" mb="lg">
        {t("home.title")}
      </Title>
      <Loaded query={useProjects()}>
        {(projects) => (
          <Stack>
            {projects.map((project) => (
              <ProjectCard key={project.id} project={project} />
            ))}
            {!projects.length && (
              <Notice title={t("home.none")} text={me.is_admin ? undefined : t("home.noneAdvice")}>
                {me.is_admin && (
                  <Button component={Link} to="/admin/projects" size="md">
                    {t("home.create")}
                  </Button>
                )}
              </Notice>
            )}
            {drafts
              .filter((draft) => !projects.some(({ id }) => id === draft.projectId))
              .map((draft) => (
                <OnDevice key={draft.readId} draft={draft} stranded />
              ))}
            <Departures />
          </Stack>
        )}
      </Loaded>
    </Page>
  );
}

function ProjectCard({ project }: { project: Schemas["MyProject"] }) {
  const { t } = useTranslation();
  const drafts = useUploads().drafts.filter((draft) => draft.projectId === project.id);
  const begun = drafts.some((draft) => !draft.submitted);
  const action = begun ? "home.continue" : nextAction(project);
  return (
    <Paper component="section" withBorder p="lg" bg="var(--panel)">
      <Stack>
        <Group>
          <Stack gap={2} me="auto">
            <Title order={2} size="h3" dir="auto">
              {project.name}
            </Title>
            <Text c="dimmed">
              {t(project.more_left ? "home.leftMany" : "home.left", { count: project.cases_left })}
            </Text>
          </Stack>
          {project.role !== "reader" && (
            <Button component={Link} to={`/projects/${project.id}`} variant="default" size="md">
              {t(project.role === "lead" ? "home.manage" : "home.review")}
            </Button>
          )}
          {action && (
            <Button component={Link} to={`/projects/${project.id}/read`} size="md">
              {t(action)}
            </Button>
          )}
        </Group>
        {drafts.map((draft) => (
          <OnDevice key={draft.readId} draft={draft} />
        ))}
        <OwnReads projectId={project.id} />
        <Anchor component={Link} to={`/projects/${project.id}/me`} size="sm" c="dimmed" me="auto">
          {t("home.participation")}
        </Anchor>
      </Stack>
    </Paper>
  );
}

/** A reader can join while their lead is still importing. */
function nextAction({ cases_left, joined, role }: Schemas["MyProject"]) {
  if (cases_left > 0) return "home.read";
  return !joined && role === "reader" ? "home.join" : undefined;
}
