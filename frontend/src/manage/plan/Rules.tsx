import { Anchor, Button, Checkbox, Group, SimpleGrid, Stack, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { api, ofProject, type Schemas, unwrap } from "../../api/client";
import { queryClient } from "../../api/queries";
import { Problem } from "../../shell/States";
import { Card } from "../overview/Card";
import { Mix, type TypedQuota } from "./Mix";
import { type Typed, Whole } from "./Whole";

type Plan = Schemas["Plan-Output"];
type Figure = Exclude<keyof Plan, "shuffled" | "mix">;
/** The plan as it is typed. Its two shares are percentages. */
type Draft = Record<Figure, Typed> & { shuffled: boolean; mix: TypedQuota[] };

const toDraft = (plan: Plan): Draft => ({
  ...plan,
  cap: plan.cap ?? "",
  gold_rate: Number((100 * plan.gold_rate).toPrecision(12)),
  pass_mark: Number((100 * plan.pass_mark).toPrecision(12)),
});

const toPlan = (draft: Draft): Plan => ({
  shuffled: draft.shuffled,
  seed: Number(draft.seed),
  claim_hours: Number(draft.claim_hours),
  cap: draft.cap === "" ? null : Number(draft.cap),
  mix: draft.mix.map(({ levels, at_least }) => ({ levels, at_least: Number(at_least) })),
  wash_out_days: Number(draft.wash_out_days),
  tie_breaks: Number(draft.tie_breaks),
  gold_rate: Number(draft.gold_rate) / 100,
  pass_mark: Number(draft.pass_mark) / 100,
});

export function Rules({ projectId, saved }: { projectId: string; saved: Plan }) {
  // Only what was changed, so that the rest follows what another lead saves meanwhile.
  const [changes, setChanges] = useState<Partial<Draft>>({});
  const draft = { ...toDraft(saved), ...changes };
  const isChanged = JSON.stringify(draft) !== JSON.stringify(toDraft(saved));
  const change = (more: Partial<Draft>) => setChanges({ ...changes, ...more });
  const save = useMutation({
    mutationFn: async (body: Plan) => {
      return unwrap(api.PUT("/api/ui/projects/{project_id}/plan", { ...ofProject(projectId), body }));
    },
    onSuccess: (plan) => {
      queryClient.setQueryData(["plan", projectId], plan);
      setChanges({});
      void queryClient.invalidateQueries();
    },
  });
  const bind = (key: Figure) => ({ value: draft[key], onChange: (value: Typed) => change({ [key]: value }) });
  const share = { suffix: "%", allowDecimal: true, decimalScale: 1 };
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        save.mutate(toPlan(draft));
      }}
    >
      <Stack gap="sm">
        <SimpleGrid cols={{ base: 1, md: 3 }} spacing="sm">
          <Rule
            title="Order"
            note="The same seed gives the same order and the same subsets. Priorities come first."
          >
            <Whole label="Seed" max={2 ** 31 - 1} {...bind("seed")} />
            <Checkbox
              label="Shuffle the cases"
              mt={33}
              checked={draft.shuffled}
              onChange={(event) => change({ shuffled: event.currentTarget.checked })}
            />
          </Rule>
          <Rule
            title="Claims and caps"
            note="A case that is not submitted in time goes to another reader. A late read is still kept."
          >
            <Whole label="Hours to finish a case" min={1} max={24 * 90} {...bind("claim_hours")} />
            <Whole
              label="Most cases per reader"
              placeholder="No limit"
              required={false}
              max={1_000_000}
              {...bind("cap")}
            />
          </Rule>
          <Rule
            title="Marking"
            note="Scores count findings that are found, missed or overcalled. “Absent” throughout scores 0%."
          >
            <Whole label="Gold rate" max={50} {...share} {...bind("gold_rate")} />
            <Whole label="Pass mark" max={100} {...share} {...bind("pass_mark")} />
          </Rule>
          <Rule
            title="Tie-breaks"
            note="From now on, a case whose readers disagree gets another, and more while no majority forms. 0 turns this off."
          >
            <Whole label="Most extra readers" max={5} {...bind("tie_breaks")} />
          </Rule>
          <Rule
            title="Rounds"
            note="A reader sees a case again only in a later round, and only this long after they last saw it."
          >
            <Whole label="Wash-out, in days" max={3650} {...bind("wash_out_days")} />
          </Rule>
          <Card title="Mix of training levels">
            <Mix projectId={projectId} mix={draft.mix} onChange={(mix) => change({ mix })} />
          </Card>
        </SimpleGrid>
        <Problem error={save.error} />
        <Group>
          <Button type="submit" loading={save.isPending} disabled={!isChanged && !save.isError}>
            Save the rules
          </Button>
          <Text size="sm" c={isChanged ? "yellow.4" : "teal.3"} role="status">
            {isChanged ? "Not saved yet." : save.isSuccess && "Saved."}
          </Text>
          <Text size="sm" c="dimmed" ms="auto">
            Readers per case, priorities and further rounds are set under{" "}
            <Anchor component={Link} to={`/projects/${projectId}/cases`} inherit>
              Cases
            </Anchor>
            .
          </Text>
        </Group>
      </Stack>
    </form>
  );
}

function Rule({ title, note, children }: { title: string; note: string; children: ReactNode }) {
  return (
    <Card title={title}>
      <SimpleGrid cols={2} spacing="sm">
        {children}
      </SimpleGrid>
      <Text size="sm" c="dimmed" mt="xs">
        {note}
      </Text>
    </Card>
  );
}
