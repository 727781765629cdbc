// Reads the ends of a session at a cost that does not grow with it, since the model's first request waits for this.
import type { Archive, ArchivedSession } from "./archive.ts";
import { firstPlace, lastPlace, PASSAGE_LENGTH, ROLES, selectPassages } from "./passages.ts";
import { groupTurns, type Turn, type TurnMessage } from "./turns.ts";

const READ = { firstMessages: 30, lastMessages: 600, lastTurns: 16, passages: 12, sessions: 20 };
const MAIN_AGENTS_MESSAGE = "key IS NOT NULL AND agent_id IS NULL AND abandoned IS NULL";

interface Outline {
  turns: Turn[];
  /** False when turns were left out between the first and the last ones. */
  isWhole: boolean;
}

/** The latest sessions in a worktree, except headless runs of a single prompt, which are scripts. */
export function findLatestSessions(archive: Archive, worktree: string): string[] {
  const secondPrompt = `SELECT 1 FROM passages WHERE place BETWEEN ref * ?2 AND (ref + 1) * ?2 - 1
    AND role = ${ROLES.indexOf("user")} AND ${MAIN_AGENTS_MESSAGE} LIMIT 1 OFFSET 1`;
  return archive.db.column(
    `SELECT id FROM sessions WHERE worktree = ?1 AND messages > 1 AND (NOT headless OR (${secondPrompt}))
     ORDER BY ended_at DESC, ref DESC LIMIT ${READ.sessions}`,
    worktree,
    firstPlace(1),
  );
}

/** The main agent's first turn and its last ones. */
export function readOutline(archive: Archive, { ref }: ArchivedSession): Outline {
  const last = readEnd(archive, ref, "DESC", READ.lastMessages).reverse();
  const isAllRead = last.length < READ.lastMessages;
  // Start at a message of the agent's: before one, the user's answer to a question looks like a new request.
  const start = isAllRead ? 0 : last.findIndex(({ role }) => role === "assistant");
  const turns = groupTurns(last.slice(start));
  const kept = turns.slice(-READ.lastTurns);
  const first = isAllRead ? turns.find(({ prompt }) => prompt) : readOpening(archive, ref);
  const isLeftOut = first && first.place < (kept[0]?.place ?? 0);
  return { turns: isLeftOut ? [first, ...kept] : kept, isWhole: isAllRead && kept.length === turns.length };
}

/** The first request, without a reply: how it ended may lie past what is read. */
function readOpening(archive: Archive, session: number): Turn | undefined {
  const turn = groupTurns(readEnd(archive, session, "ASC", READ.firstMessages)).find(({ prompt }) => prompt);
  return turn && { ...turn, remarks: [] };
}

function readEnd({ db }: Archive, session: number, order: "ASC" | "DESC", count: number): TurnMessage[] {
  const clause = `WHERE place BETWEEN ? AND ? AND ${MAIN_AGENTS_MESSAGE} ORDER BY place ${order} LIMIT ${count}`;
  const messages = selectPassages(db, clause, firstPlace(session), lastPlace(session));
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
