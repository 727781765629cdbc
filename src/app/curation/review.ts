// What waits for the user's word, and the answers that each thing takes. The terminal and the dashboard both come here.
import { compileRule } from "../../checks/compile.ts";
import { previewProposal } from "../../checks/enforcement.ts";
import { KINDS, type Kind } from "../../domain/memory.ts";
import { CITING_KINDS } from "../../learn/citations.ts";
import { isModelWording } from "../../learn/cues.ts";
import { findConflicts } from "../../learn/writer.ts";
import type { Project } from "../../project/project.ts";
import { GLOBAL } from "../../project/registry.ts";
import type { StoredMemory } from "../../recall/recalled.ts";
import { createStalenessTest } from "../../recall/staleness.ts";
import { setShared, suggestShares } from "../../sync/team/outgoing.ts";
import { listUnconfirmedShares } from "../../sync/team/review.ts";
import { pushChange } from "../sync/sync.ts";
import { findRepeatedRules, lift, wasDeclined } from "./lift.ts";
import { answerProposal, confirm, forget, type RulingResult, recordRulings, reportRuling } from "./rulings.ts";

interface Answer {
  /** In a terminal. */
  key: string;
  label: string;
  apply(found: StoredMemory): RulingResult | Promise<RulingResult>;
}

export const ANSWERS = {
  confirm: { key: "y", label: "Confirm", apply: confirm },
  forget: { key: "n", label: "Forget", apply: forget },
  leaveUnchecked: {
    key: "r",
    label: "Only remember",
    apply: (found) => recordRulings("Kept", found, ["decline"], "enforce"),
  },
  enforce: { key: "y", label: "Enforce", apply: (found) => answerProposal(found, true) },
  dropCheck: { key: "n", label: "Drop the check", apply: (found) => answerProposal(found, false) },
  lift: { key: "y", label: "Lift to every project", apply: lift },
  declineLift: {
    key: "n",
    label: "Do not lift",
    apply: (found) => recordRulings("Did not lift", found, ["decline"], "lift"),
  },
  share: { key: "y", label: "Share with the team", apply: (found) => decideSharing(found, "share") },
  declineShare: { key: "n", label: "Keep to myself", apply: (found) => decideSharing(found, "unshare") },
} satisfies Record<string, Answer>;

export type AnswerName = keyof typeof ANSWERS;

export interface ReviewItem extends StoredMemory {
  /** What saying yes does. Where that is `confirm`, the user may edit the memory instead. */
  proposal: "confirm" | "lift" | "enforce" | "share";
  answers: AnswerName[];
  /** A function, because trying a proposed check on past sessions is too slow for an item that is only counted. */
  explain(): string;
}

const QUESTIONS = {
  keep: { proposal: "confirm", answers: ["confirm", "forget"] },
  check: { proposal: "confirm", answers: ["confirm", "leaveUnchecked", "forget"] },
  enforce: { proposal: "enforce", answers: ["enforce", "dropCheck"] },
  lift: { proposal: "lift", answers: ["lift", "declineLift"] },
  share: { proposal: "share", answers: ["share", "declineShare"] },
} satisfies Record<string, Pick<ReviewItem, "proposal" | "answers">>;

const RULES_FIRST: Kind[][] = [["rule"], KINDS.filter((kind) => kind !== "rule")];

/** Gathers from each of the stores under review. */
type ReadEach = <Item>(read: (store: Project) => Item[]) => Item[];

/**
 * What to put before the user, the most consequential first. Candidates can be many, so `read` loads only the first
 * `limit`. A proposed check is tried on the sessions of `project`, or else of the rule's own store.
 */
export function openReviewQueue(
  readEach: ReadEach,
  project?: Project,
): { length: number; read(limit?: number): ReviewItem[] } {
  const first = [...suggestLifts(readEach), ...readEach((store) => listQuestions(store, project ?? store))];
  const last = readEach((store) =>
    suggestShares(store).map((found) => ask("share", found, "Your team does not have this rule.")),
  );
  const asked = new Set(first.filter(({ memory }) => memory.status === "candidate").map(({ memory }) => memory.id));
  const candidates = readEach(({ memories }) => [memories.find.count({ statuses: ["candidate"] })]);
  const readCandidates = (kinds: Kind[], limit?: number): ReviewItem[] =>
    readEach((store) =>
      store.memories.find
        .all({ statuses: ["candidate"], kinds, limit })
        .filter(({ id }) => !asked.has(id))
        .map((memory) => ({
          memory,
          store,
          ...QUESTIONS.keep,
          explain: () => findHazard({ memory, store }) ?? explainDoubt({ memory, store }),
        })),
    );
  return {
    length: candidates.reduce((sum, count) => sum + count, first.length - asked.size + last.length),
    read: (limit) =>
      [...first, ...RULES_FIRST.flatMap((kinds) => readCandidates(kinds, limit)), ...last].slice(0, limit),
  };
}

/**
 * Confirms the candidates and the unchecked rules that wait. What needs a look stays: a teammate's memory, a stale one,
 * a proposed check, a script's words, a request to forget, and a candidate that would end another memory. Of two that
 * contradict, the later comes first.
 */
export function confirmAll(project: Project): { confirmed: RulingResult[]; left: number } {
  const waiting = openReviewQueue((read) => project.stores.flatMap(read), project).read();
  const confirmed = waiting.flatMap(({ memory, store, proposal, answers }) => {
    const isPlain = memory.status === "candidate" || answers.includes("leaveUnchecked");
    if (proposal !== "confirm" || !isPlain || memory.origin === "team") return [];
    if (memory.status === "candidate" && findHazard({ memory, store })) return [];
    const endsAnother = findConflicts(store.memories, memory.id).some(({ status }) => status === "active");
    return endsAnother ? [] : confirm({ memory, store });
  });
  return { confirmed, left: waiting.length - confirmed.length };
}

function ask(question: keyof typeof QUESTIONS, { memory, store }: StoredMemory, reason: string): ReviewItem {
  return { memory, store, ...QUESTIONS[question], explain: () => reason };
}

/** A rule is suggested once, however many of the stores under review hold it. */
function suggestLifts(readEach: ReadEach): ReviewItem[] {
  const stores = readEach((store) => [store]);
  return (stores[0] ? findRepeatedRules(stores[0].home) : []).flatMap((copies) => {
    const reason = `You have stated this in ${copies.length} projects. It could hold in every project.`;
    const own = stores.flatMap((store) =>
      copies.filter((copy) => copy.store.id === store.id).map(({ memory }) => ({ memory, store })),
    );
    return own.slice(0, 1).map((found) => ask("lift", found, reason));
  });
}

/** Teammates' memories, stale ones, and rules that could be enforced. */
function listQuestions(store: Project, history: Project): ReviewItem[] {
  const items = listUnconfirmedShares(store).map(({ memory, reason }) => ask("keep", { memory, store }, reason));
  const findMissing = createStalenessTest(store);
  for (const memory of store.memories.find.questionable(CITING_KINDS)) {
    const found = { memory, store };
    const missing = store.path !== GLOBAL && findMissing(memory);
    if (missing) {
      items.push(
        ask("keep", found, `Stale, and withheld from the agent: ${missing} is gone. Confirm it if it still holds.`),
      );
    } else if ("proposedChecks" in memory.body) {
      items.push({ ...found, ...QUESTIONS.enforce, explain: () => previewProposal(memory, history) ?? "" });
    } else if (memory.kind === "rule") {
      const isParaphrase = memory.origin === "user" && isModelWording(store.memories.facts.about(memory.id));
      const doubt = memory.origin === "imported" ? "Imported." : isParaphrase && "The agent worded this.";
      if (doubt && compileRule(memory.body).length && !wasDeclined(found, "enforce"))
        items.push(ask("check", found, `${doubt} Once you confirm it, actions are checked against it.`));
    }
  }
  return items;
}

async function decideSharing(found: StoredMemory, ruling: "share" | "unshare"): Promise<RulingResult> {
  setShared(found.store, [found], ruling);
  if (ruling === "unshare") return reportRuling("Kept to yourself", found);
  const caveats = await pushChange([found.store], "The team learns of this at the next sync.");
  return { ...reportRuling("Shared", found), caveats };
}

/** Why a candidate may be no word of the user's, or no rule at all. */
function findHazard({ memory, store }: StoredMemory): string | undefined {
  const sources = store.memories.facts.sources(memory.id).map(({ content }) => content);
  if (sources.every(({ scripted }) => scripted)) return "From a one-prompt headless run, whose text may not be yours.";
  const endsNothing = findConflicts(store.memories, memory.id).every(({ status }) => status !== "active");
  if (endsNothing && sources.every(({ trust }) => trust === "retracting" || trust === "tentative"))
    return "It takes something back, but ends no rule that lcm knows. Confirming it makes these words a rule.";
  return undefined;
}

/** Why a candidate is not active. */
function explainDoubt({ memory, store }: StoredMemory): string {
  const rules = findConflicts(store.memories, memory.id).filter(
    ({ kind, status }) => kind === "rule" && status === "active",
  );
  if (rules.length)
    return `It may be meant for this once. Confirming it ends: ${rules.map(({ text }) => text).join("; ")}`;
  if (memory.origin === "model") return "The agent suggested it, and lcm could not tell that you said so.";
  if (memory.origin === "imported") return "It was a candidate where it came from.";
  if (memory.kind === "fix") return "It worked once, but may not help again.";
  return memory.kind === "decision"
    ? "It may only answer the task then in hand."
    : "It may not be meant for later sessions.";
}
