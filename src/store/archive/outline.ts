// Reads the ends of a session at a cost that does not grow with it, since the model's first request waits for this.
import type { Role } from "../../domain/message.ts";
import type { Archive, ArchivedSession } from "./archive.ts";
import { firstPlace, lastPlace, ROLES } from "./passages.ts";
import { type Spoken, type Turn, turnsOf } from "./turns.ts";

const READ = { firstMessages: 30, lastMessages: 600, lastTurns: 16, passages: 12, sessions: 20 };
const MAIN_AGENTS_MESSAGE = "key IS NOT NULL AND agent_id IS NULL";

interface Outline {
  turns: Turn[];
  /** False when turns were left out between the first and the last ones. */
  isWhole: boolean;
}

/** The latest sessions in a worktree, less scripts: runs without a terminal that took a single prompt. */
export function latestSessionsIn(archive: Archive, worktree: string): string[] {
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
export function outlineOf(archive: Archive, { ref }: ArchivedSession): Outline {
  const last = messagesAtEnd(archive, ref, "DESC", READ.lastMessages).reverse();
  const isAllRead = last.length < READ.lastMessages;
  // Only from a remark of the agent's onwards can an answer be told from a request.
  const start = isAllRead ? 0 : last.findIndex(({ role }) => role === "assistant");
  const turns = turnsOf(last.slice(start));
  const kept = turns.slice(-READ.lastTurns);
  const first = isAllRead ? turns.find(({ prompt }) => prompt) : openingOf(archive, ref);
  const isLeftOut = first && first.place < (kept[0]?.place ?? 0);
  return { turns: isLeftOut ? [first, ...kept] : kept, isWhole: isAllRead && kept.length === turns.length };
}

/** The first request, without a reply: how it ended may lie past what is read. */
function openingOf(archive: Archive, session: number): Turn | undefined {
  const turn = turnsOf(messagesAtEnd(archive, session, "ASC", READ.firstMessages)).find(({ prompt }) => prompt);
  return turn && { ...turn, remarks: [] };
}

function messagesAtEnd(archive: Archive, session: number, order: "ASC" | "DESC", count: number): Spoken[] {
  // One JSON array crosses into JavaScript faster than as many rows.
  const [json = "[]"] = archive.db.column<string>(
    `SELECT json_group_array(json_array(place, role, text, states_nothing, continues)) FROM (
       SELECT *, (SELECT key IS NULL FROM passages WHERE place = message.place + 1) AS continues
       FROM passages AS message WHERE place BETWEEN ? AND ? AND ${MAIN_AGENTS_MESSAGE} ORDER BY place ${order} LIMIT ${count})`,
    ...[firstPlace(session), lastPlace(session)],
  );
  const rows: [place: number, role: number, text: string, plain: number, continues: number | null][] = JSON.parse(json);
  return rows.map(([place, role, text, plain, continues]) => ({
    place,
    role: ROLES[role] as Role,
    statesNothing: plain === 1,
    text: continues ? text + continuationOf(archive, place) : text,
  }));
}

function continuationOf(archive: Archive, place: number): string {
  const passages = archive.db.all<{ continues: number; text: string }>(
    "SELECT key IS NULL AS continues, text FROM passages WHERE place BETWEEN ? AND ? ORDER BY place",
    ...[place + 1, place + READ.passages],
  );
  const end = passages.findIndex(({ continues }) => !continues);
  return passages
    .slice(0, end < 0 ? undefined : end)
    .map(({ text }) => text)
    .join("");
}
