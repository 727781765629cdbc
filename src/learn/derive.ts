// How facts add up to a memory. This is a pure function of them, so the order in which they arrived cannot matter.
import { type Fact, getTeammate, isSource, NO_SESSION, type Ruled, type Source } from "../domain/fact.ts";
import { type Body, type Kind, type Memory, ORIGINS, type Origin, parseBody, renderBody } from "../domain/memory.ts";
import type { Thresholds } from "../lib/config.ts";
import { findClaims, findWithdrawnSubject } from "../rules/meaning/relate.ts";
import { mayOverrule } from "./compare.ts";

/** Retiring is cheap, since a retired fix comes back as soon as it works again. */
const FAILURES_TO_RETIRE = 2;

const CONFIDENCE_KEYS: Record<Kind, keyof Thresholds["eventConfidence"]> = {
  rule: "decision",
  decision: "decision",
  note: "decision",
  plan: "plan",
  fix: "errorFix",
  role: "batch",
  git: "batch",
  env: "batch",
  command: "batch",
  finding: "batch",
};

export type DerivedMemory = Omit<Memory, "confidence">;

/** `facts` are in clock order, and `conflicts` are the memories that contradict it. Nothing if every source is erased. */
export function deriveMemory(id: string, facts: Fact[], conflicts: DerivedMemory[]): DerivedMemory | undefined {
  const sources = facts.filter(isSource);
  const [first] = sources;
  if (!first) return undefined;
  const believed = findBelieved(sources, conflicts);
  const edit = findLastEdit(facts);
  const confirmation = findLastRuling(facts, "confirm", "edit");
  const saidOrigin = findStrongestOrigin(believed.length ? believed : sources);
  const origin = confirmation ? "user" : saidOrigin;
  const wording = edit?.content ?? (believed.find(({ content }) => content.origin === saidOrigin) ?? first).content;
  const body = withProposal(withStructure(wording.body), facts);

  const assertion = facts.findLast((fact) => fact === confirmation || fact === believed.at(-1));
  const removal = findLastRuling(facts, "forget", "withdraw", "restore");
  const forgetting = removal?.ruling === "restore" ? undefined : removal;
  const isAfterForgetting = (fact?: Fact): boolean => !forgetting || (fact?.clock ?? 0) > forgetting.clock;
  const saidByUser = believed.findLast(({ content }) => content.origin === "user");
  const isForgotten = !isAfterForgetting(confirmation) && !isAfterForgetting(saidByUser);
  const pinning = findLastRuling(facts, "pin", "unpin");

  // The name is part of the text, so that no reader can pass a teammate's words off as the user's.
  const credit = origin === "team" ? `From teammate ${sources.map(getTeammate).find(Boolean)}: ` : "";
  const memory: DerivedMemory = {
    ...{ id, kind: body.kind, body, text: credit + renderBody(body), origin },
    status: assertion ? "active" : "candidate",
    tags: [...new Set(sources.flatMap(({ content }) => content.tags))].sort(),
    // Undoing `forget` brings the pin back too. Stating the memory again does not.
    pinned: pinning?.ruling === "pin" && (isAfterForgetting(pinning) || isAfterForgetting(confirmation)),
    firstAt: sources.reduce((earliest, { at, content }) => Math.min(earliest, content.steps?.[0]?.at ?? at), Infinity),
    lastAt: (assertion ?? sources.at(-1) ?? first).at,
    assertedAt: isForgotten && forgetting?.ruling === "withdraw" ? undefined : assertion?.clock,
  };
  if (isForgotten) return { ...memory, status: "forgotten" };
  if (assertion && !edit && conflicts.length > 0 && onlyRetracts(believed.length ? believed : sources, memory.text))
    return { ...memory, status: "superseded" };
  const supersededBy = assertion && findOverruler(memory, conflicts)?.id;
  return assertion && (supersededBy || isRetired(facts, assertion))
    ? { ...memory, status: "superseded", supersededBy }
    : memory;
}

export function findLastEdit(facts: Fact[]): Ruled | undefined {
  return facts.findLast((fact): fact is Ruled => fact.type === "ruled" && fact.content !== undefined);
}

/** The ids of the memories that were last judged to contradict one. `resolve` follows merges. */
export function findConflictIds(id: string, facts: Fact[], resolve: (id: string) => string): string[] {
  const latest = new Map<string, string>();
  for (const fact of facts) {
    if (fact.type !== "linked") continue;
    const other = [fact.memory, fact.target].map(resolve).find((end) => end !== id);
    if (other) latest.set(other, fact.relation);
  }
  return [...latest.keys()].filter((other) => latest.get(other) === "conflict").sort();
}

/** `countUsers` says how many sessions, up to a limit, have used a file, tool or skill that the memory names. */
export function deriveConfidence(
  kind: Kind,
  sources: Source[],
  countUsers: (most: number) => number,
  { eventConfidence, reinforcementBoost, maxConfidence }: Thresholds,
): number {
  if (sources.some(({ session, content }) => content.origin === "user" && session === NO_SESSION)) return maxConfidence;
  const repeats = Math.max(0, countSessions(sources.filter(({ content }) => !content.scripted)) - 1);
  const useBoost = eventConfidence.pattern * reinforcementBoost;
  const uses = useBoost > 0 ? countUsers(Math.min(Math.ceil(maxConfidence / useBoost), Number.MAX_SAFE_INTEGER)) : 0;
  const confidence = eventConfidence[CONFIDENCE_KEYS[kind]] + repeats * reinforcementBoost + uses * useBoost;
  return Math.min(maxConfidence, Number(confidence.toFixed(6)));
}

/** The sources that make a memory active: the firm ones, or else unsure ones from more than one session. */
function findBelieved(sources: Source[], conflicts: DerivedMemory[]): Source[] {
  const personal = sources.filter(({ content }) => !content.scripted);
  // "You can push to main now" is firm where something earlier said otherwise, and else only a remark.
  const takesBack = ({ content, clock }: Source): boolean =>
    content.trust === "retracting" && conflicts.some(({ firstAt }) => firstAt < clock);
  const firm = personal.filter((source) => source.content.trust === "firm" || takesBack(source));
  if (firm.length) return firm;
  const unsure = personal.filter(({ content }) => content.trust === "unsure");
  return countSessions(unsure) > 1 ? unsure : [];
}

/** "We switched back to npm" also says what to use, and so is a rule in the old one's place. */
function onlyRetracts(sources: Source[], text: string): boolean {
  const retracts = ({ content: { trust } }: Source): boolean => trust === "retracting" || trust === "tentative";
  if (!sources.every(retracts)) return false;
  return findWithdrawnSubject(text).length > 0 || !findClaims(text).some(({ stance }) => stance === "require");
}

/**
 * The latest conflict that has a stronger origin, or the same one and was asserted later.
 * A teammate overrules no one, and of the model's memories only a finding does.
 */
function findOverruler(memory: DerivedMemory, conflicts: DerivedMemory[]): DerivedMemory | undefined {
  const outranks = ({ origin, assertedAt = 0 }: DerivedMemory): boolean =>
    origin === memory.origin
      ? assertedAt > (memory.assertedAt ?? 0)
      : ORIGINS.indexOf(origin) < ORIGINS.indexOf(memory.origin);
  return conflicts
    .filter(({ origin }) => origin !== "team")
    .filter(
      (other) =>
        (other.origin !== "model" || other.kind === "finding") && other.assertedAt !== undefined && outranks(other),
    )
    .sort((a, b) => (b.assertedAt ?? 0) - (a.assertedAt ?? 0))
    .find((other) => mayOverrule(other.body, memory.body));
}

/** A fix is retired when it has kept failing since it last worked, unless the user has confirmed it since. */
function isRetired(facts: Fact[], assertion: Fact): boolean {
  const failures = facts.slice(facts.findLastIndex(isSource)).filter((fact) => fact.type === "counted");
  const occasions = new Set(failures.map(({ key }) => key));
  return occasions.size >= FAILURES_TO_RETIRE && failures.some(({ clock }) => clock >= assertion.clock);
}

function findLastRuling(facts: Fact[], ...rulings: Ruled["ruling"][]): Ruled | undefined {
  return facts.findLast((fact): fact is Ruled => fact.type === "ruled" && rulings.includes(fact.ruling));
}

function findStrongestOrigin(sources: Source[]): Origin {
  return ORIGINS.find((origin) => sources.some(({ content }) => content.origin === origin)) ?? "model";
}

function withStructure(body: Body): Body {
  if (!("text" in body) || body.kind === "rule" || body.kind === "finding") return body;
  return { ...parseBody(body.kind, body.text), ...(body.cites && { cites: body.cites }) };
}

/** A rule with the checks that were last proposed for it, unless the user has since edited it or declined them. */
function withProposal(body: Body, facts: Fact[]): Body {
  if (body.kind !== "rule") return body;
  const answered = facts.findLastIndex(
    (fact) => fact.type === "ruled" && (fact.content || (fact.ruling === "decline" && fact.key === "enforce")),
  );
  const proposedChecks = facts
    .slice(answered + 1)
    .map((fact) => isSource(fact) && "proposedChecks" in fact.content.body && fact.content.body.proposedChecks)
    .findLast(Boolean);
  const { proposedChecks: _answered, ...rest }: Extract<Body, { kind: "rule" }> = { ...body, kind: "rule" };
  return proposedChecks ? { ...rest, proposedChecks } : rest;
}

function countSessions(sources: Source[]): number {
  return new Set(sources.map(({ session }) => session)).size;
}
