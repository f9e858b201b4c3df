import { Accordion, Alert, Badge, Button, Group, Progress, Stack, Text } from "@mantine/core";
import { useSessionStorage } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { useSession } from "../account/session";
import { api, ofProject, type Schemas, unwrap } from "../api/client";
import { TermsText, useTermsText } from "../joining/TermsText";
import { dateTime } from "../shell/format";
import { Loaded } from "../shell/States";
import { TermsEditor } from "./TermsEditor";

export function Terms({ projectId }: { projectId: string }) {
  const query = useQuery({
    queryKey: ["terms", projectId],
    queryFn: () => unwrap(api.GET("/api/ui/projects/{project_id}/terms", ofProject(projectId))),
  });
  return <Loaded query={query}>{(history) => <History projectId={projectId} history={history} />}</Loaded>;
}

function History({ projectId, history }: { projectId: string; history: Schemas["TermsHistory"] }) {
  const { versions, asked, up_to_date } = history;
  const current = versions[0] as Schemas["PublishedTerms"];
  // It outlives a look at another tab, and a reload.
  const [draft, setDraft] = useSessionStorage<Schemas["NewTerms"] | null>({
    key: `terms:${useSession().me.id}:${projectId}`,
    defaultValue: null,
    getInitialValueInEffect: false,
  });
  return (
    <Stack>
      {current.published_by === null && (
        <Alert color="yellow" title="These are readtrace's default terms">
          They say what the software records, and nothing of who you are, your purpose or how long you keep
          the data. Replace them with what your ethics board approved, before you invite readers.
        </Alert>
      )}
      {draft ? (
        <TermsEditor {...{ projectId, draft, asked }} latest={current.version} onChange={setDraft} />
      ) : (
        <Group gap="xl">
          <Stack gap={6} flex={1}>
            <Text>
              {asked
                ? `Readers and reviewers who have accepted version ${current.version}: ${up_to_date} of ${asked}.`
                : "Readers and reviewers will be asked to accept the current version before they see an image."}
            </Text>
            {asked > 0 && <Progress value={(100 * up_to_date) / asked} aria-label="Have accepted" />}
          </Stack>
          <Button onClick={() => setDraft({ replaces: current.version, texts: current.texts })}>
            Write a new version
          </Button>
        </Group>
      )}
      <Accordion key={current.version} variant="separated" defaultValue={String(current.version)} order={2}>
        {versions.map((terms) => (
          <Version key={terms.version} terms={terms} current={terms === current} />
        ))}
      </Accordion>
    </Stack>
  );
}

function Version({ terms, current }: { terms: Schemas["PublishedTerms"]; current: boolean }) {
  return (
    <Accordion.Item value={String(terms.version)}>
      <Accordion.Control>
        <Group component="span" fz="sm">
          <b>Version {terms.version}</b>
          {current && (
            <Badge component="span" variant="light">
              Current
            </Badge>
          )}
          <Text span size="sm" c="dimmed">
            {dateTime(terms.published_at)} · <bdi>{terms.published_by ?? "the default"}</bdi> · accepted by{" "}
            {terms.accepted.toLocaleString()}
          </Text>
        </Group>
      </Accordion.Control>
      <Accordion.Panel>
        <TermsText {...useTermsText(terms, [])} />
      </Accordion.Panel>
    </Accordion.Item>
  );
}
