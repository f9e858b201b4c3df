import { Button, SimpleGrid, Stack, Text, ThemeIcon } from "@mantine/core";
import { IconCheck } from "@tabler/icons-react";
import { Link } from "react-router";
import type { Schemas } from "../../api/client";
import { count } from "../../shell/format";
import { Card } from "./Card";

export function FirstSteps({ projectId, overview }: { projectId: string; overview: Schemas["Overview"] }) {
  const { cases, submitted, open, free } = overview.progress;
  const readers = Object.values(overview.standings).reduce((sum, each) => sum + each, 0);
  const planned = submitted + open + free;
  const steps = [
    {
      tab: "import",
      action: "Import images",
      why: "Bring images as folders or zips, with a sheet of labels if you have one.",
      done: cases > 0 && `The project has ${count(cases, "case")}.`,
    },
    {
      tab: "terms",
      action: "Check the terms",
      why: "Readers accept terms before they see an image. Default ones apply until you publish yours.",
      done: overview.own_terms && "Your own terms are published.",
    },
    {
      tab: "members",
      action: "Invite readers",
      why: "Invite readers one by one, or from a roster sheet.",
      done: readers > 0 && `You have invited ${count(readers, "reader")}.`,
    },
    {
      tab: "cases",
      action: "Assign cases",
      why: "Nobody is given a case until you say how many readers it needs.",
      done: planned > 0 && `You have planned ${count(planned, "read")}.`,
    },
  ];
  // The default terms will do, so a lead who has gone past them is not sent back.
  const next = steps.find(({ tab, done }) => !done && !(tab === "terms" && (readers || planned)));
  return (
    <Card title="First steps" aside={!next && "All set. The first read will show here."}>
      <SimpleGrid cols={{ base: 1, sm: 2, md: 4 }} spacing="lg">
        {steps.map((step, index) => (
          <Stack key={step.tab} gap="xs" align="start">
            <ThemeIcon radius="xl" variant={step.done ? "filled" : "default"}>
              {step.done ? <IconCheck size={16} role="img" aria-label="Done" /> : index + 1}
            </ThemeIcon>
            <Text size="sm" c="dimmed" flex={1}>
              {step.done || step.why}
            </Text>
            <Button
              component={Link}
              to={`/projects/${projectId}/${step.tab}`}
              variant={step === next ? "filled" : "default"}
            >
              {step.action}
            </Button>
          </Stack>
        ))}
      </SimpleGrid>
    </Card>
  );
}
