// Reads the ends of a session at a cost that does not grow with it, since the model's first request waits for this.
import { changesFile } from "../../domain/activity.ts";
import type { Redact } from "../../lib/privacy/redact.ts";
import type { Archive, ArchivedSession } from "./archive.ts";
import { firstPlace, lastPlace, PASSAGE_LENGTH, type Passage, ROLES, selectPassages } from "./passages.ts";
import { groupTurns, REMARKS_READ, type Turn, type TurnMessage } from "./turns.ts";

const READ = { firstMessages: 30, lastMessages: 600, lastTurns: 16, passages: 12, sessions: 20 };
const MAIN_AGENTS_MESSAGE = "key IS NOT NULL AND agent_id IS NULL AND abandoned IS NULL";

interface Outline {
  turns: Turn[];
  /** False when turns were left out between the first and the last ones. */
  isWhole: boolean;
}

/** Consecutive messages of a session, by their first and last place. */
export type Places = Record<"first" | "last", number>;

export function spanSession({ ref }: ArchivedSession): Places {
  return { first: firstPlace(ref), last: lastPlace(ref) };
}

/** The latest sessions in a worktree that ended after a time, except headless runs of one prompt, which are scripts. */
export function findLatestSessions(archive: Archive, worktree: string, since: number): string[] {
  const secondPrompt = `SELECT 1 FROM passages WHERE place BETWEEN ref * ?2 AND (ref + 1) * ?2 - 1
    AND role = ${ROLES.indexOf("user")} AND ${MAIN_AGENTS_MESSAGE} LIMIT 1 OFFSET 1`;
  return archive.db.column(
    `SELECT id FROM sessions WHERE worktree = ?1 AND ended_at > ?3 AND messages > 1 AND (NOT headless OR (${secondPrompt}))
     ORDER BY ended_at DESC, ref DESC LIMIT ${READ.sessions}`,
    worktree,
    firstPlace(1),
    since,
  );
}

/** Whether anything was asked or done in a session: not so after a warm-up, or a command that the client answered. */
export function hasActivity({ db }: Archive, { ref }: ArchivedSession): boolean {
  const any = `SELECT 1 FROM passages WHERE place BETWEEN ?1 AND ?2 AND ${MAIN_AGENTS_MESSAGE} AND`;
  const sql = `${any} iif(text LIKE '/%', EXISTS (${any} role = ?3), role IN (?4, ?5)) LIMIT 1`;
  const roles = (["assistant", "user", "tool"] as const).map((role) => ROLES.indexOf(role));
  return db.get(sql, firstPlace(ref), lastPlace(ref), ...roles) !== undefined;
}

/** The calls that edited or wrote a file, subagents' included. Their paths are not masked. */
export function listEdits({ db }: Archive, { first, last }: Places, containing = ""): TurnMessage[] {
  const clause = `WHERE place BETWEEN ? AND ? AND role = ${ROLES.indexOf("tool")} AND abandoned IS NULL
    AND coalesce(action, 'edit') IN ('edit', 'write') AND instr(lower(text), lower(?)) ORDER BY place`;
  return selectPassages(db, clause, first, last, containing).filter(({ action }) => changesFile(action));
}

/** The main agent's first turn and its last ones, within some places. */
export function readOutline(archive: Archive, places: Places, redact: Redact): Outline {
  const last = readEnd(archive, places, "DESC", READ.lastMessages).reverse();
  const isAllRead = last.length < READ.lastMessages;
  // Start at a message of the agent's: before one, the user's answer to a question looks like a new request.
  const start = isAllRead ? 0 : last.findIndex(({ role }) => role === "assistant");
  const turns = groupTurns(last.slice(start));
  const kept = turns.slice(-READ.lastTurns);
  const first = isAllRead ? turns.find(({ prompt }) => prompt) : readOpening(archive, places);
  const isLeftOut = first && first.place < (kept[0]?.place ?? 0);
  return {
    turns: (isLeftOut ? [first, ...kept] : kept).map((turn) => redactTurn(turn, redact)),
    isWhole: isAllRead && kept.length === turns.length,
  };
}

function redactTurn({ prompt, remarks, edits, ...turn }: Turn, redact: Redact): Turn {
  const each = (texts: string[]): string[] => texts.map((text) => redact(text));
  return {
    ...turn,
    prompt: prompt && redact(prompt),
    remarks: each(remarks.slice(-REMARKS_READ)),
    edits: each([...new Set(edits)]),
  };
}

/** The first request, without a reply: how it ended may lie past what is read. */
function readOpening(archive: Archive, places: Places): Turn | undefined {
  const turn = groupTurns(readEnd(archive, places, "ASC", READ.firstMessages)).find(({ prompt }) => prompt);
  return turn && { ...turn, remarks: [] };
}

/** The main agent's first or last messages within some places, not masked. */
export function readEnd({ db }: Archive, { first, last }: Places, order: "ASC" | "DESC", count: number): Passage[] {
  const clause = `WHERE place BETWEEN ? AND ? AND ${MAIN_AGENTS_MESSAGE} ORDER BY place ${order} LIMIT ${count}`;
  const messages = selectPassages(db, clause, first, last);
  for (const message of messages) {
    // A message that was split has at least this much in its first passage.
    if (message.role === "tool" || message.text.length < PASSAGE_LENGTH / 2) continue;
    const next = message.place + 1;
    for (const { id, text } of selectPassages(db, "WHERE place >= ? AND place < ?", next, next + READ.passages)) {
      if (id !== null) break;
      message.text += text;
    }
  }
  return messages;
}
