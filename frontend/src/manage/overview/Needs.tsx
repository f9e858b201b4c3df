import { Anchor, Box, Group, Modal, ScrollArea, Stack, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import type { ReactNode } from "react";
import { Link } from "react-router";
import type { Schemas } from "../../api/client";
import { count } from "../../shell/format";
import { describe, readsOf } from "../readers/concerns";
import { Card } from "./Card";
import { Skips } from "./Skips";

export function Needs({ projectId, overview }: { projectId: string; overview: Schemas["Overview"] }) {
  const { progress, quality, failed_jobs, standings } = overview;
  const [skipsShown, skipsDialog] = useDisclosure();
  const skips = Object.values(overview.pressing_skips).reduce((sum, each) => sum + each, 0);
  const chores = [
    { amount: failed_jobs, noun: "job", rest: "failed", to: "jobs", action: "See why" },
    {
      amount: progress.held_cases,
      noun: "case",
      rest: "held for burned-in text",
      to: "held",
      action: "Look",
    },
    {
      amount: progress.unassigned_cases,
      noun: "case",
      rest: "with no reader planned",
      to: "cases?state=unassigned",
      action: "Assign",
    },
    {
      amount: standings.invited ?? 0,
      noun: "invited reader",
      rest: "yet to sign in",
      to: "readers?standing=invited",
      action: "See who",
    },
  ].filter(({ amount }) => amount);
  const { standouts } = quality;
  const { identifying } = overview.pressing_skips;
  return (
    <Card title="Needs you" aside={standouts.length > 0 && `${count(standouts.length, "reader")} to check`}>
      <ScrollArea.Autosize mah={290} type="auto" offsetScrollbars="present">
        <Stack gap={6} component="ul" m={0} p={0}>
          {chores.map(({ amount, noun, rest, to, action }) => (
            <Need
              key={to}
              color={to === "jobs" ? "red.5" : "yellow.5"}
              text={`${count(amount, noun)} ${rest}`}
            >
              <Anchor component={Link} to={`/projects/${projectId}/${to}`} size="sm">
                {action}
              </Anchor>
            </Need>
          ))}
          {skips > 0 && (
            <Need
              color={identifying ? "red.5" : "yellow.5"}
              text={`${count(skips, "recent skip")} by readers`}
              details={identifying ? [`${identifying} because the case shows who the patient is`] : []}
            >
              <Anchor component="button" size="sm" onClick={skipsDialog.open}>
                See reasons
              </Anchor>
            </Need>
          )}
          {standouts.map(({ user_id, name, concerns }) => (
            <Need key={user_id} color="red.5" text={name} details={concerns.slice(0, 2).map(describe)}>
              <Anchor component={Link} to={readsOf(projectId, user_id, concerns[0]?.measure)} size="sm">
                See reads
              </Anchor>
            </Need>
          ))}
        </Stack>
      </ScrollArea.Autosize>
      {!chores.length && !skips && !standouts.length && <Text c="dimmed">Nothing at present.</Text>}
      <Modal
        opened={skipsShown}
        onClose={skipsDialog.close}
        title="Skipped cases"
        closeButtonProps={{ "aria-label": "Close" }}
        size="xl"
      >
        <Skips projectId={projectId} counts={overview.skips} />
      </Modal>
    </Card>
  );
}

function Need(props: { color: string; text: string; details?: string[]; children: ReactNode }) {
  return (
    <Group component="li" gap="xs" wrap="nowrap" align="baseline">
      <Box w={8} h={8} bdrs="xl" bg={props.color} flex="none" />
      <Box flex={1} miw={0}>
        <Text size="sm" truncate>
          <bdi>{props.text}</bdi>
        </Text>
        {props.details?.map((detail) => (
          <Text key={detail} size="xs" c="dimmed">
            {detail}
          </Text>
        ))}
      </Box>
      {props.children}
    </Group>
  );
}
