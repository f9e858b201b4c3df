import { api, ofProject, type Schemas, unwrap } from "../../api/client";
import { count, percent } from "../../shell/format";
import type { Typed } from "./Whole";

export interface Choices {
  readers: Typed;
  round: Typed;
  laterRound: Typed;
  hasSubset: boolean;
  subsetCases: Typed;
  subsetReaders: Typed;
  readerIds: string[];
  priority: Typed;
}

export interface Order extends Choices {
  projectId: string;
  filter: Schemas["CaseFilter"];
  /** Missing while it loads. */
  plan?: Schemas["Plan-Output"];
}

interface Action {
  name: string;
  button: string;
  fields: ("readers" | "subset" | "readerIds" | "round" | "laterRound" | "priority")[];
  will(order: Order): string;
  run(order: Order): Promise<Schemas["Assigned"]>;
  did(cases: number, order: Order): string;
}

const readers = (number: Typed) => count(Number(number), "reader");
const inRound = ({ round }: Order) => (Number(round) > 1 ? ` in round ${round}` : "");
const washOut = ({ plan }: Order) => (plan ? count(plan.wash_out_days, "day") : "the wash-out");
const cases = (number: number, one: string, many: string) =>
  `${count(number, "case")} ${number === 1 ? one : many}`;

export async function setPurpose(
  { projectId, filter }: Pick<Order, "projectId" | "filter">,
  purpose: Schemas["Purpose"],
) {
  const request = { ...ofProject(projectId), body: { filter, purpose } };
  return unwrap(api.PUT("/api/ui/projects/{project_id}/reference-cases", request));
}

const purpose = (kind: Schemas["Purpose"], will: Action["will"]): Action => ({
  name: `Make ${kind} cases`,
  button: `Make them ${kind} cases`,
  fields: [],
  will,
  run: (order) => setPurpose(order, kind),
  did: (n) =>
    n ? `${cases(n, `is now a ${kind} case`, `are now ${kind} cases`)}.` : `They were ${kind} cases already.`,
});

export const ACTIONS = {
  pool: {
    name: "Assign to any readers",
    button: "Assign",
    fields: ["readers", "round", "subset"],
    will: (order) =>
      (Number(order.readers)
        ? `Each goes to the first ${Number(order.readers) === 1 ? "reader who asks" : `${readers(order.readers)} who ask`} for a case${inRound(order)}. `
        : "None is offered to further readers. ") +
      (order.hasSubset
        ? `A seeded draw of ${count(Number(order.subsetCases), "case")} gets ${readers(order.subsetReaders)} instead. `
        : "") +
      "This replaces any earlier number. Cases already read, or with a reader now, stay theirs.",
    run: ({ projectId, filter, ...order }) =>
      unwrap(
        api.PUT("/api/ui/projects/{project_id}/slots", {
          ...ofProject(projectId),
          body: {
            filter,
            readers: Number(order.readers),
            round: Number(order.round),
            subset: order.hasSubset
              ? { cases: Number(order.subsetCases), readers: Number(order.subsetReaders) }
              : null,
          },
        }),
      ),
    did: (n, order) => {
      if (!n) return "Nothing was assigned. Gold and qualification cases go to every reader by themselves.";
      const drawn = order.hasSubset ? Number(order.subsetCases) : 0;
      const subset = drawn ? `, and ${count(drawn, "case")} to ${readers(order.subsetReaders)}` : "";
      return `Assigned ${count(n - drawn, "case")} to ${readers(order.readers)}${n - drawn > 1 ? " each" : ""}${subset}${inRound(order)}.`;
    },
  },
  named: {
    name: "Assign to named readers",
    button: "Assign",
    fields: ["readerIds", "round"],
    will: () =>
      "Each of them gets every one of these cases, with no deadline and whatever their cap. They take a free slot, or else are an extra reader.",
    run: ({ projectId, filter, readerIds, round }) =>
      unwrap(
        api.POST("/api/ui/projects/{project_id}/assignments", {
          ...ofProject(projectId),
          body: { filter, reader_ids: readerIds, round: Number(round) },
        }),
      ),
    did: (n, order) =>
      n
        ? `Made ${count(n, "assignment")}${inRound(order)}.`
        : "Nothing new was assigned. Nobody is given a case that they have, skipped or saw as a prior, or a gold or qualification case by name.",
  },
  takeBack: {
    name: "Take back from named readers",
    button: "Take back",
    fields: ["readerIds"],
    will: () => "They lose those of these cases that they were given by name and have not submitted.",
    run: ({ projectId, filter, readerIds }) =>
      unwrap(
        api.POST("/api/ui/projects/{project_id}/assignments/take-back", {
          ...ofProject(projectId),
          body: { filter, reader_ids: readerIds },
        }),
      ),
    did: (n) => (n ? `Took back ${count(n, "assignment")}.` : "They had none of these cases left by name."),
  },
  again: {
    name: "Have the same readers read again",
    button: "Ask for another round",
    fields: ["laterRound"],
    will: (order) =>
      `Each goes back to those whose read of it counts in round ${Number(order.laterRound) - 1}, once ${washOut(order)} have passed since they saw it. Both reads are kept.`,
    run: ({ projectId, filter, laterRound }) =>
      unwrap(
        api.POST("/api/ui/projects/{project_id}/assignments/again", {
          ...ofProject(projectId),
          body: { filter, round: Number(laterRound) },
        }),
      ),
    did: (n, { laterRound }) =>
      n
        ? `Asked for ${count(n, "read")} in round ${laterRound}.`
        : `Nothing was asked for: these cases have no read in round ${Number(laterRound) - 1} that is not being repeated already.`,
  },
  priority: {
    name: "Set priority",
    button: "Set priority",
    fields: ["priority"],
    will: () => "Cases with a higher priority are handed out first. All begin at 0. This assigns no reader.",
    run: ({ projectId, filter, priority }) =>
      unwrap(
        api.PUT("/api/ui/projects/{project_id}/priority", {
          ...ofProject(projectId),
          body: { filter, priority: Number(priority) },
        }),
      ),
    did: (n, { priority }) => `${cases(n, "now has", "now have")} priority ${priority}.`,
  },
  gold: purpose(
    "gold",
    ({ plan }) =>
      `They leave the pool, and are hidden among every reader's cases${plan ? `, as about ${percent(plan.gold_rate)} of them` : ""}. Answers are marked against their reference labels.`,
  ),
  qualification: purpose(
    "qualification",
    ({ plan }) =>
      `They leave the pool. A new reader reads them first, and gets other cases only on reaching the pass mark${plan ? ` of ${percent(plan.pass_mark)}` : ""} against their reference labels.`,
  ),
  regular: purpose(
    "regular",
    () => "Gold and qualification cases among them go back to the pool. Their scores are kept.",
  ),
} satisfies Record<string, Action>;

export const actionNamed = (key: string): Action => ACTIONS[key as keyof typeof ACTIONS];
