// Which turns are sent, and what is done with the reply. A turn counts as read only once an answer about it has been
// stored, so a reply that is lost, late or useless leaves it to be sent again.
import { z } from "zod";
import type { Memory } from "../domain/memory.ts";
import type { Change } from "../learn/writer.ts";
import { queryTerms } from "../lib/language/search-terms.ts";
import { STOP_WORDS } from "../lib/language/stop-words.ts";
import { fingerprint } from "../lib/text.ts";
import { wasPaused } from "../project/pauses.ts";
import type { Project } from "../project/project.ts";
import type { ArchivedSession } from "../store/archive/archive.ts";
import { storeProposals } from "./proposals.ts";
import { estimateTokens, MAX_ANSWER_TOKENS, parseAnswer, renderRequest } from "./request.ts";
import { addCharge, readSpending } from "./spending.ts";
import { type ReflectionTurn, readTurns, renderTurn } from "./turns.ts";

const FULL_BATCH = { turns: 12, characters: 16_000 };
const MAX_SAMPLED_BATCHES = 100;
const KNOWN = { perTurn: 3, inAll: 12 };
/** Longer than any request may take. It doubles with each attempt. */
const RETRY_MS = 10 * 60_000;
/** After this many useless answers, a turn is left to `lcm reflect`. */
const MAX_USELESS_ANSWERS = 3;

export interface TurnBatch {
  session: ArchivedSession;
  turns: ReflectionTurn[];
}

/** Travels with a request and comes back with its reply. It holds no words: the turns are read again from the archive. */
const TICKET = z.object({
  session: z.string(),
  turns: z.array(z.string()),
  known: z.array(z.string()),
  sentAt: z.number(),
  charged: z.number(),
});

/** `failure` is set when the model was not reached, which says nothing against the request. */
export const REPLY = z.object({
  ticket: TICKET,
  text: z.string().optional(),
  tokens: z.number().nonnegative(),
  failure: z.string().max(300).optional(),
});

export type ReflectionReply = z.infer<typeof REPLY>;

export interface ReflectionRequest {
  prompt: string;
  ticket: ReflectionReply["ticket"];
}

interface Progress {
  isRead?: boolean;
  attempts: number;
  uselessAnswers: number;
  retryAt: number;
}

/** The turns of a session that no model has read. Unless `isForced`, those in flight or given up on are left out. */
export function listUnreadTurns(
  project: Project,
  session: ArchivedSession,
  { isOver = true, isForced = false },
): ReflectionTurn[] {
  // A script's prompts may be a stranger's text. The archive cannot tell a repeated run from a conversation.
  if (session.headless && project.memories.ledger.isScript(session.id)) return [];
  const turns = readTurns(project.archive.messages(session.id), isOver);
  const { pauses } = project;
  return turns.filter((turn) => isUnread(project, turn, isForced) && !wasPaused(pauses, turn.at));
}

function isUnread(project: Project, turn: ReflectionTurn, isForced: boolean): boolean {
  const { isRead, uselessAnswers, retryAt } = readProgress(project, turn);
  return !isRead && (isForced || (uselessAnswers < MAX_USELESS_ANSWERS && retryAt <= Date.now()));
}

/** Hooks wait for the lock, so a session is read without it, and only this is asked again under it. */
function isStillUnread(project: Project, turn: ReflectionTurn, isForced: boolean): boolean {
  const [message] = project.archive.messagesWithPrefix(turn.id);
  return message !== undefined && !message.isAbandoned && isUnread(project, turn, isForced);
}

export function splitBatches(turns: ReflectionTurn[]): ReflectionTurn[][] {
  const batches: ReflectionTurn[][] = [];
  let characters = 0;
  for (const turn of turns) {
    const { length } = renderTurn(turn, 0);
    const last = batches.at(-1);
    const fits = last && last.length < FULL_BATCH.turns && characters + length <= FULL_BATCH.characters;
    characters = fits ? characters + length : length;
    if (fits) last.push(turn);
    else batches.push([turn]);
  }
  return batches;
}

/** Building a request searches the memories for each turn, so a long history is estimated from an even sample. */
export function estimateTotalTokens(project: Project, batches: TurnBatch[]): number {
  const step = Math.ceil(batches.length / MAX_SAMPLED_BATCHES);
  const sample = batches.filter((_, index) => index % step === 0);
  const sampled = sample.reduce((sum, batch) => sum + estimateTokens(buildRequest(project, batch).prompt), 0);
  return Math.round((sampled * batches.length) / sample.length);
}

export function buildRequest(project: Project, { session, turns }: TurnBatch): ReflectionRequest {
  const known = findKnown(project, turns);
  // The user may have added a pattern since these were stored. It is applied before anything is shortened.
  const redact = (text?: string): string | undefined => text && project.redact(text);
  const redacted = turns.map((turn) => ({
    ...turn,
    prompt: redact(turn.prompt),
    choice: redact(turn.choice),
    replies: turn.replies.map((reply) => project.redact(reply)),
  }));
  const prompt = renderRequest(redacted, known);
  const ids = { turns: turns.map(({ id }) => id), known: known.map(({ id }) => id) };
  const charged = estimateTokens(prompt) + MAX_ANSWER_TOKENS;
  return { prompt, ticket: { session: session.id, ...ids, sentAt: Date.now(), charged } };
}

/**
 * Charges a request to today's tokens, and keeps other processes from sending its turns. `outdated` if one of them was
 * quicker, or the turns have been purged.
 */
export function startRequest(
  project: Project,
  batch: TurnBatch,
  isForced: boolean,
): ReflectionRequest | "capped" | "outdated" {
  const { home, config } = project;
  const request = buildRequest(project, batch);
  const { charged, sentAt } = request.ticket;
  return project.transaction(() => {
    if (!batch.turns.every((turn) => isStillUnread(project, turn, isForced))) return "outdated";
    if (readSpending(home).tokens + charged > config.reflection.dailyTokens) return "capped";
    addCharge(home, sentAt, { type: "request", tokens: charged });
    updateProgress(project, batch.turns, ({ attempts }) => ({
      attempts: attempts + 1,
      retryAt: sentAt + RETRY_MS * 2 ** Math.min(attempts, 7),
    }));
    return request;
  });
}

/** Stores what can be verified of a reply, unless its turns have been purged, rewound or read meanwhile. */
export function finishRequest(project: Project, reply: ReflectionReply): { changes: Change[]; failure?: string } {
  const { ticket, text = "", tokens } = reply;
  const answer = reply.failure ? undefined : parseAnswer(text);
  const failure = answer ? undefined : (reply.failure ?? "The model's answer was refused, cut off or malformed.");
  // Some servers report no usage.
  const used = tokens || (reply.failure ? 0 : ticket.charged - MAX_ANSWER_TOKENS + Math.ceil(text.length / 3));
  addCharge(project.home, ticket.sentAt, { type: "answer", tokens: used - ticket.charged, failure });

  project.refresh();
  if (reply.failure || !project.exists || project.isPaused) return { changes: [], failure };
  const session = project.archive.session(ticket.session);
  const unread = session ? listUnreadTurns(project, session, { isForced: true }) : [];
  // A purge takes the same lock, so it comes either before these turns are checked or after all this is stored.
  return project.transaction(() => {
    const turns = ticket.turns.map((id) => unread.find((turn) => turn.id === id && isStillUnread(project, turn, true)));
    const present = turns.flatMap((turn) => turn ?? []);
    updateProgress(project, present, ({ uselessAnswers }) =>
      answer ? { isRead: true } : { uselessAnswers: uselessAnswers + 1 },
    );
    if (!session || !answer) return { changes: [], failure };
    const known = ticket.known.flatMap((id) => project.memories.find.get(id) ?? []);
    return { changes: storeProposals(project, answer, { session, turns, known }) };
  });
}

/** The memories that these turns are most likely to repeat or contradict. */
function findKnown({ memories }: Project, turns: ReflectionTurn[]): Memory[] {
  const findNear = (text: string | undefined, kind: "rule" | "finding"): Memory[] => {
    const terms = queryTerms(text ?? "").filter((term) => !STOP_WORDS.has(term));
    return memories.find.near(terms, { kinds: [kind], statuses: ["active", "candidate"], limit: KNOWN.perTurn });
  };
  const ranked = turns
    .flatMap(({ prompt, replies }) => [findNear(prompt, "rule"), findNear(replies.at(-1), "finding")])
    .flatMap((near) => near.map((memory, rank) => ({ memory, rank })))
    .sort((a, b) => a.rank - b.rank);
  return [...new Map(ranked.map(({ memory }) => [memory.id, memory])).values()].slice(0, KNOWN.inAll);
}

function readProgress({ memories }: Project, { id }: ReflectionTurn): Progress {
  const stored = memories.ledger.getValue(fingerprint("reflection", id));
  return stored ? JSON.parse(stored) : { attempts: 0, uselessAnswers: 0, retryAt: 0 };
}

function updateProgress(
  project: Project,
  turns: ReflectionTurn[],
  change: (before: Progress) => Partial<Progress>,
): void {
  for (const turn of turns) {
    const before = readProgress(project, turn);
    project.memories.ledger.setValue(
      fingerprint("reflection", turn.id),
      JSON.stringify({ ...before, ...change(before) }),
    );
  }
}
