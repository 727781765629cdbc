// The local summariser. It only quotes, so it needs no model and invents nothing.
import type { Redact } from "../lib/privacy/redact.ts";
import type { Archive, ArchivedSession } from "../store/archive/archive.ts";
import { type Places, readOutline } from "../store/archive/outline.ts";
import type { Summary } from "../store/archive/summaries.ts";
import { groupTurns, type TurnMessage } from "../store/archive/turns.ts";
import { digestTurns } from "./digest.ts";
import { writeDigest } from "./digest-text.ts";

/** In characters. With their index, summaries of these sizes add under a fifth to the text that they cover. */
const LEAF = { shortest: 340, longest: 1200, share: 1 / 14 };
const CONDENSED_CHARACTERS = 750;
const NO_SUMMARY = "(nothing to quote)";

export function summariseMessages(messages: TurnMessage[], worktree: string | undefined): string {
  const size = messages.reduce((sum, { text }) => sum + text.length, 0);
  const budget = Math.min(LEAF.longest, Math.max(LEAF.shortest, size * LEAF.share));
  return writeDigest(digestTurns(groupTurns(messages), worktree), budget).join("\n") || listCalls(messages);
}

/** Summarises any number of messages from their two ends, so that the cost does not grow with a session. */
export function summariseSpan(archive: Archive, { worktree }: ArchivedSession, span: Places, redact?: Redact): string {
  const { turns } = readOutline(archive, span, redact ?? archive.db.currentMask() ?? String);
  return writeDigest(digestTurns(turns, worktree), CONDENSED_CHARACTERS).join("\n") || NO_SUMMARY;
}

/** A summary made again from its messages. Redacting the stored one would miss a secret that it quotes in part. */
export function summariseAfresh(archive: Archive, session: ArchivedSession, summary: Summary, redact: Redact): string {
  if (summary.depth > 0) return summariseSpan(archive, session, summary, redact);
  const messages = [...archive.summaries.sources(summary, session.id)].filter((source) => "role" in source);
  return summariseMessages(
    messages.map((message) => ({ ...message, text: redact(message.text) })),
    session.worktree,
  );
}

/** For messages with nothing to quote. */
function listCalls(messages: TurnMessage[]): string {
  const actions = new Set(messages.flatMap(({ action, isAbandoned }) => (action && !isAbandoned ? action : [])));
  return actions.size ? `Calls: ${[...actions].join(", ")}` : NO_SUMMARY;
}
