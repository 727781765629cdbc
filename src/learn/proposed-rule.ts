// Stores a rule that a model has proposed, once `verifyProposal` has said what the person's words support.
import type { Source } from "../domain/fact.ts";
import { type Memory, mapBodyText, renderBody, shortId } from "../domain/memory.ts";
import { fingerprint } from "../lib/text.ts";
import type { Project } from "../project/project.ts";
import {
  announcesChange,
  measureOverlap,
  type Proposal,
  supportsReplacing,
  type VerifiedRule,
} from "../rules/proposal.ts";
import { normalised } from "./compare.ts";
import { deduplicateAndInsert, findRelatives } from "./deduplicate.ts";
import { resolveFolder } from "./folders.ts";
import { categoryTag, type Lesson } from "./lesson.ts";
import { type Change, writeMemories } from "./writer.ts";

/** The prompt that the quote was found in, and a tag for where the proposal came from. */
type Occasion = Pick<Lesson, "sessionId" | "agent" | "at" | "headless"> & { tag: string };

export interface Learned {
  memory: Memory;
  /** Empty if the rule was known. */
  changes: Change[];
  /** Why it is only a candidate. */
  doubt?: string;
}

/** All text must have been redacted. */
export function learnProposedRule(
  project: Project,
  rule: VerifiedRule,
  { quote, replaces, checks }: Proposal,
  { tag, ...occasion }: Occasion,
): Learned {
  const { text, scope } = rule;
  const body = { kind: "rule", text, folder: findFolder(project, rule) } as const;
  const doubt = rule.doubt ?? findUnannouncedConflict(project, rule);
  const isScripted = occasion.headless && project.memories.ledger.isScript(occasion.sessionId);
  const known = findKnown(project, occasion.sessionId, rule, quote);
  const store = known?.store ?? (scope.type === "global" && !doubt && !isScripted ? project.global : project);
  // The patterns or an earlier call may have learned from the same words. Recording them again helps only a candidate.
  const addsNothing =
    known && (doubt || known.memory.status !== "candidate" || known.source.content.trust === "retracting");
  const suggestion = known?.source.content.origin === "model" ? known.source : undefined;
  const lesson: Lesson = {
    ...occasion,
    headless: isScripted,
    key: fingerprint("proposal", occasion.sessionId, rule.quote, text, occasion.at ?? 0),
    body,
    quote: rule.quote,
    isParaphrase: rule.isParaphrase || undefined,
    origin: doubt ? "model" : "user",
    trust: doubt ? "passing" : "firm",
    tags: [tag, categoryTag("rule")],
    identity: known && !suggestion ? normalised(known.memory.text) : undefined,
  };
  let id = known?.memory.id ?? "";
  const changes = writeMemories(store, (writer) => {
    // An earlier call's unsupported wording goes, now that the same words have given a rule.
    if (!addsNothing && suggestion) {
      writer.erase(suggestion);
      writer.derive(suggestion.memory);
    }
    if (!addsNothing) id = writer.store.facts.fromEvent(lesson.key)[0]?.memory ?? deduplicateAndInsert(writer, lesson);
    if (checks?.length) {
      const { sessionId: session, agent, at, key, tags } = lesson;
      const proposal = mapBodyText({ ...body, proposedChecks: checks }, project.redact);
      const content = { body: proposal, origin: "model", trust: "passing", tags } as const;
      writer.record({
        type: "said",
        memory: id,
        session,
        agent,
        at,
        key: fingerprint(key, JSON.stringify(checks)),
        content,
      });
    }
    const former = replaces && !doubt ? findRule(store, replaces) : undefined;
    if (former && former.id !== id && !former.pinned && supportsReplacing(rule.quote, former.text)) {
      writer.record({ type: "linked", memory: id, target: former.id, relation: "conflict" });
    }
  });
  const memory = store.memories.find.get(id) as Memory;
  if (checks?.length && memory.status === "active") {
    project.notify(`the agent proposes a check for rule ${shortId(memory.id)}. To see what it would stop: lcm review`);
  }
  return { memory, changes, doubt };
}

function findFolder(project: Project, { scope }: VerifiedRule): string | undefined {
  return scope.type === "folder" ? resolveFolder(project.path, scope.folder) : undefined;
}

function findUnannouncedConflict(project: Project, { quote, text }: VerifiedRule): string | undefined {
  if (announcesChange(quote)) return undefined;
  const conflicts = project.stores.flatMap(({ memories }) => findRelatives(memories, { kind: "rule", text }).conflicts);
  const contradictsRule = conflicts.some(({ kind, status }) => kind === "rule" && status === "active");
  return contradictsRule ? "it contradicts a rule, and the user did not say that the rule has changed" : undefined;
}

/** The rule that this session has already drawn from the same words. One sentence may hold a second rule. */
function findKnown(
  project: Project,
  sessionId: string,
  rule: VerifiedRule,
  quoted: string,
): { store: Project; source: Source; memory: Memory } | undefined {
  const isSame = ({ content: { body, quote = renderBody(body), origin } }: Source): boolean => {
    const isSameSentence = measureOverlap(quote, rule.quote) === 1 || measureOverlap(rule.quote, quote) === 1;
    const text = renderBody(body);
    const isSamePart = measureOverlap(quoted, text) >= 0.5 || measureOverlap(text, quoted) === 1;
    return body.kind === "rule" && isSameSentence && (isSamePart || origin === "model");
  };
  for (const store of project.stores) {
    const { facts, find } = store.memories;
    const source = facts.fromSession(sessionId).findLast(isSame);
    const memory = source && find.get(source.memory);
    // If the rule has ended since, the user may be stating it again. The times of the facts decide that.
    if (memory?.status === "active" || memory?.status === "candidate") return source && { store, source, memory };
  }
  return undefined;
}

/** The one active rule with this id, or with these words. The block shows the model no ids. */
function findRule({ memories: { find } }: Project, named: string): Memory | undefined {
  const rules = find.all({ kinds: ["rule"], statuses: ["active"], limit: 1000 });
  const isNamed = ({ id, text }: Memory): boolean =>
    (named.length >= 6 && id.startsWith(named)) ||
    (measureOverlap(named, text) === 1 && measureOverlap(text, named) > 0.5);
  const [only, another] = rules.filter(isNamed);
  return another ? undefined : only;
}
