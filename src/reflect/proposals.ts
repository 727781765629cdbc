// Decides what a model's proposals amount to. Each must quote its turn, and a rule must quote the person.
import { basename, isAbsolute, relative } from "node:path";
import { getAgent } from "../agents/index.ts";
import { type Memory, shortId } from "../domain/memory.ts";
import { deduplicateAndInsert } from "../learn/deduplicate.ts";
import { categoryTag } from "../learn/lesson.ts";
import { learnProposedRule } from "../learn/proposed-rule.ts";
import { type Change, writeMemories } from "../learn/writer.ts";
import { fingerprint, oneLine } from "../lib/text.ts";
import type { Project } from "../project/project.ts";
import { relate } from "../rules/meaning/relate.ts";
import { flatten, measureOverlap, NEGATION, verifyProposal } from "../rules/proposal.ts";
import type { ArchivedSession } from "../store/archive/archive.ts";
import type { ModelAnswer, ProposedMemory } from "./request.ts";
import type { ReflectionTurn } from "./turns.ts";

const TAG = "source:reflection";
const MAX_PER_ANSWER = { rules: 20, findings: 3 };
const FINDING = { shortestQuote: 20, longestQuote: 1000, longestText: 350 };
/** The share of one text's subject words that another must have too. */
const OVERLAP = { withTurn: 0.6, withQuote: 0.25, withDuplicate: 0.6, withReplaced: 0.3 };
/** A path, flag, identifier or number: something that can be acted on exactly, and so must not be invented. */
const EXACT_NAME = /[`$\\=@_\d]|\w\.\w{2}|^-+\w|[a-z][A-Z]/;

/** What a request held. A turn is missing if it has been purged, rewound or read since. */
interface Asked {
  session: ArchivedSession;
  turns: (ReflectionTurn | undefined)[];
  known: Memory[];
}

export function storeProposals(project: Project, { rules = [], findings = [] }: ModelAnswer, asked: Asked): Change[] {
  const clean = (proposal: ProposedMemory): ProposedMemory => ({
    ...proposal,
    text: oneLine(project.redact(proposal.text)),
    quote: project.redact(proposal.quote.replaceAll("&lt;", "<")),
  });
  return [
    ...rules.slice(0, MAX_PER_ANSWER.rules).flatMap((rule) => storeRule(project, clean(rule), asked)),
    ...findings.slice(0, MAX_PER_ANSWER.findings).flatMap((finding) => storeFinding(project, clean(finding), asked)),
  ];
}

function storeRule(project: Project, proposal: ProposedMemory, { session, turns, known }: Asked): Change[] {
  const { quote, text, scope, checks } = proposal;
  const turn = turns[proposal.turn - 1];
  const actions = turns[proposal.turn - 2]?.actions.slice(-3);
  const typed = getAgent(session.agent).history.findOwnWords(turn?.prompt ?? "");
  const rule = verifyProposal({ quote, rule: text, scope }, project.redact(typed), actions);
  if (!turn || !rule) return [];
  const replaces = findNamed(known, "rule", proposal.replaces)?.id;
  const occasion = { sessionId: session.id, agent: session.agent, at: turn.at, tag: TAG };
  const { memory, changes, doubt } = learnProposedRule(project, rule, { quote, replaces, checks }, occasion);
  const isProjectWide = !doubt && rule.scope.type === "project";
  const merged = isProjectWide && mergeDuplicate(project, memory, findNamed(known, "rule", proposal.repeats));
  return merged || changes;
}

function storeFinding(project: Project, proposal: ProposedMemory, { session, turns, known }: Asked): Change[] {
  const turn = turns[proposal.turn - 1];
  if (!turn || !isSupported(proposal, turn)) return [];
  const { text } = proposal;
  const former = findNamed(known, "finding", proposal.replaces);
  let id = "";
  const changes = writeMemories(project, (writer) => {
    id = deduplicateAndInsert(writer, {
      body: { kind: "finding", text, files: findFiles(proposal, turn, session.worktree ?? project.path) },
      quote: oneLine(proposal.quote),
      origin: "model",
      trust: "firm",
      tags: [TAG, categoryTag("finding")],
      key: fingerprint("finding", turn.id, text),
      ...{ sessionId: session.id, agent: session.agent, at: turn.at },
    });
    if (former && former.id !== id && !former.pinned && measureOverlap(former.text, text) >= OVERLAP.withReplaced) {
      writer.record({ type: "linked", memory: id, target: former.id, relation: "conflict" });
    }
  });
  const memory = project.memories.find.get(id);
  return (memory && mergeDuplicate(project, memory, findNamed(known, "finding", proposal.repeats))) || changes;
}

/** Whether the turn holds the quote, and the wording keeps to the turn and is about the quote. */
function isSupported({ quote, text }: ProposedMemory, { prompt = "", choice = "", replies }: ReflectionTurn): boolean {
  const sought = flatten(quote);
  const { shortestQuote, longestQuote, longestText } = FINDING;
  if (sought.length < shortestQuote || quote.length > longestQuote || text.length > longestText) return false;
  const messages = [prompt, choice, ...replies];
  const flattened = messages.map(flatten);
  const isSaid = (words: string): boolean => flattened.some((message) => message.includes(words));
  const names = text.split(/[\s/,()]+|['’]s\b/).filter((word) => EXACT_NAME.test(word));
  return (
    isSaid(sought) &&
    names.map(flatten).every(isSaid) &&
    measureOverlap(text, messages.join("\n")) >= OVERLAP.withTurn &&
    Math.max(measureOverlap(text, quote), measureOverlap(quote, text)) >= OVERLAP.withQuote
  );
}

/** The files that the turn edited and the finding names, relative to the worktree. */
function findFiles({ text, quote }: ProposedMemory, { edits }: ReflectionTurn, worktree: string): string[] | undefined {
  const files = [...new Set(edits)]
    .filter((path) => path && `${text} ${quote}`.includes(basename(path)))
    .map((path) => (isAbsolute(path) ? relative(worktree, path) : path).replaceAll("\\", "/"))
    .filter((path) => !path.startsWith("..") && !isAbsolute(path));
  return files.length ? files : undefined;
}

/** A merge cannot be undone, so the model's word is taken only if the words mostly agree too. */
function mergeDuplicate(project: Project, memory: Memory, known: Memory | undefined): Change[] | undefined {
  if (!known || known.id === memory.id || "folder" in known.body) return undefined;
  const [a, b] = [memory.text, known.text];
  const overlap = Math.min(measureOverlap(a, b), measureOverlap(b, a));
  if (overlap < OVERLAP.withDuplicate || NEGATION.test(a) !== NEGATION.test(b) || relate(a, b) === "conflict")
    return undefined;
  const changes = writeMemories(project, (writer) => {
    writer.record({ type: "linked", memory: memory.id, target: known.id, relation: "same" });
  });
  return known.status === "active" ? [] : changes;
}

function findNamed(known: Memory[], kind: Memory["kind"], id: string | undefined): Memory | undefined {
  return known.find((memory) => memory.kind === kind && shortId(memory.id) === id);
}
