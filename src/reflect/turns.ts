// What a model may read of a session: the person's words and the agent's replies, as the archive holds them. The archive
// is redacted, and has nothing of a pause, a private session or a purge.
import { changesFile } from "../domain/activity.ts";
import { keepEnds } from "../lib/text.ts";
import type { ArchivedMessage } from "../store/archive/archive.ts";

export interface ReflectionTurn {
  /** The id of its last message, so a turn that has grown counts as a new one. */
  id: string;
  at: number;
  /** What the person typed. Missing when the agent was answered by a choice, or carried on by itself. */
  prompt?: string;
  /** The agent's question with the person's choice. Most of these words are the agent's, so no rule can rest on them. */
  choice?: string;
  replies: string[];
  /** The files that the agent edited. They are not sent. */
  edits: string[];
  /** The commands and paths of its tool calls, which the next prompt may correct. They are not sent. */
  actions: string[];
}

/** In characters. A longer text is sent without its middle. */
const LONGEST = { prompt: 2400, lastReply: 2400, earlierReplies: 1600 };
/** A shorter remark between two tool calls only announces the next one. */
const SHORTEST_REMARK = 160;

/** The main conversation's turns. The last one is left out if the agent may still be working on it. */
export function readTurns(messages: Iterable<ArchivedMessage>, isOver: boolean): ReflectionTurn[] {
  const turns: ReflectionTurn[] = [];
  let isAsking = false;
  let hasReplied = false;
  for (const { id, at, role, action, text, subagentId, isAbandoned } of messages) {
    if (subagentId || isAbandoned || role === "output" || role === "compaction") continue;
    let turn = turns.at(-1);
    if (!turn || role === "user" || role === "system") {
      turn = { id, at, replies: [], edits: [], actions: [] };
      turns.push(turn);
    }
    turn.id = id;
    if (role === "user") turn[isAsking ? "choice" : "prompt"] = text;
    if (role === "assistant") turn.replies.push(text);
    if (role === "tool") turn.actions.push(text);
    if (changesFile(action)) turn.edits.push(text);
    isAsking = role === "tool" && (isAsking || action === "question");
    hasReplied = role === "assistant";
  }
  if (!hasReplied && !isOver) turns.pop();
  return turns.filter(({ prompt, choice, replies }) => prompt || choice || replies.length);
}

/** A turn as the model reads it. */
export function renderTurn({ prompt, choice, replies }: ReflectionTurn, number: number): string {
  const earlier = replies.slice(0, -1).filter((reply) => reply.length >= SHORTEST_REMARK);
  const agent = [
    keepEnds(earlier.join("\n"), LONGEST.earlierReplies),
    keepEnds(replies.at(-1) ?? "", LONGEST.lastReply),
  ];
  const parts = {
    user: keepEnds(prompt ?? "", LONGEST.prompt),
    choice: keepEnds(choice ?? "", LONGEST.prompt),
    agent: agent.join("\n"),
  };
  const lines = Object.entries(parts).flatMap(([tag, text]) =>
    text.trim() ? `<${tag}>${escapeTags(text.trim())}</${tag}>` : [],
  );
  return [`<turn n="${number}">`, ...lines, "</turn>"].join("\n");
}

/** No text can pose as another speaker's. */
export function escapeTags(text: string): string {
  return text.replace(/<(?=\/?(?:turn|user|choice|agent|known)\b)/gi, "&lt;");
}
