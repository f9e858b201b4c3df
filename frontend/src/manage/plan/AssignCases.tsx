import { Button, Checkbox, Group, MultiSelect, NativeSelect, Stack, Text } from "@mantine/core";
import { useSetState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import type { Schemas } from "../../api/client";
import { queryClient } from "../../api/queries";
import { Problem } from "../../shell/States";
import { ACTIONS, actionNamed, type Choices, type Order } from "./actions";
import { useEntrants, usePlan } from "./queries";
import { type Typed, Whole } from "./Whole";

const USUAL: Choices = {
  readers: 2,
  round: 1,
  laterRound: 2,
  hasSubset: false,
  subsetCases: "",
  subsetReaders: 10,
  readerIds: [],
  priority: 1,
};

/** What a lead can do to the cases that `filter` selects. */
export function AssignCases({ projectId, filter }: { projectId: string; filter: Schemas["CaseFilter"] }) {
  const [kind, setKind] = useState("pool");
  const [choices, choose] = useSetState(USUAL);
  const action = actionNamed(kind);
  const order: Order = { ...choices, projectId, filter, plan: usePlan(projectId).data };
  const asked = JSON.stringify([kind, choices, filter]);
  const run = useMutation({
    mutationFn: async (_: string) => action.did((await action.run(order)).cases, order),
    // Also after a failure: a large request is carried out in parts, and some may have been.
    onSettled: () => void queryClient.invalidateQueries(),
  });
  // An outcome is shown only beside the choices that led to it.
  const { data: outcome, error = null } = run.variables === asked ? run : {};
  const has = (field: (typeof action.fields)[number]) => action.fields.includes(field);
  const bind = (key: Exclude<keyof Choices, "hasSubset" | "readerIds">) => ({
    value: choices[key],
    onChange: (value: Typed) => choose({ [key]: value }),
  });
  return (
    <form
      aria-label="Assign cases"
      onSubmit={(event) => {
        event.preventDefault();
        run.mutate(asked);
      }}
    >
      <Stack gap="xs">
        <Group gap="sm" align="start">
          <NativeSelect
            label="What to do"
            w={270}
            value={kind}
            onChange={(event) => setKind(event.currentTarget.value)}
            data={Object.entries(ACTIONS).map(([value, { name }]) => ({ value, label: name }))}
          />
          {has("readers") && <Whole label="Readers per case" w={130} max={100} {...bind("readers")} />}
          {has("readerIds") && (
            <Readers
              projectId={projectId}
              value={choices.readerIds}
              onChange={(readerIds) => choose({ readerIds })}
            />
          )}
          {has("round") && <Whole label="Round" w={70} min={1} max={9} {...bind("round")} />}
          {has("laterRound") && <Whole label="Round" w={70} min={2} max={9} {...bind("laterRound")} />}
          {has("priority") && <Whole label="Priority" w={90} max={9} {...bind("priority")} />}
          {has("subset") && (
            <Checkbox
              label="More for a subset"
              mt={33}
              checked={choices.hasSubset}
              onChange={(event) => choose({ hasSubset: event.currentTarget.checked })}
            />
          )}
          {has("subset") && choices.hasSubset && (
            <>
              <Whole label="Cases in it" w={110} min={1} max={1_000_000} {...bind("subsetCases")} />
              <Whole label="Readers for those" w={130} min={1} max={100} {...bind("subsetReaders")} />
            </>
          )}
          <Button
            type="submit"
            mt={25}
            loading={run.isPending}
            disabled={has("readerIds") && !choices.readerIds.length}
          >
            {action.button}
          </Button>
        </Group>
        <Text size="sm" c={outcome ? "teal.3" : "dimmed"} aria-live="polite">
          {outcome ?? action.will(order)}
        </Text>
        <Problem error={error} />
      </Stack>
    </form>
  );
}

function Readers({
  projectId,
  ...input
}: {
  projectId: string;
  value: string[];
  onChange(ids: string[]): void;
}) {
  const query = useEntrants(projectId);
  return (
    <MultiSelect
      label="Readers"
      placeholder={query.isPending ? "Loading…" : "Name or email"}
      nothingFoundMessage="No such member"
      flex="1 1 320px"
      searchable
      hidePickedOptions
      limit={50}
      maxValues={100}
      error={query.error?.message}
      data={(query.data ?? [])
        .filter(({ is_excluded }) => !is_excluded)
        .map(({ user_id, name, email }) => ({ value: user_id, label: `\u2068${name}\u2069 (${email})` }))}
      {...input}
    />
  );
}
