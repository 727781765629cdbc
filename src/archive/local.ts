// The local summariser. It only quotes, so it needs no model and invents nothing.
import type { Redact } from "../lib/privacy/redact.ts";
import type { ArchivedSession } from "../store/archive/archive.ts";
import type { Summary, SummaryStore } from "../store/archive/summaries.ts";
import { groupTurns, type TurnMessage } from "../store/archive/turns.ts";
import { digestTurns, mergeDigests } from "./digest.ts";
import { NO_SUMMARY, readDigest, writeDigest } from "./digest-text.ts";

/** In characters. With their index, summaries of these sizes add under a fifth to the text that they cover. */
const LEAF = { shortest: 340, longest: 1200, share: 1 / 14 };
const CONDENSED_CHARACTERS = 750;

export function summariseMessages(messages: TurnMessage[], worktree: string | undefined): string {
  const size = messages.reduce((sum, { text }) => sum + text.length, 0);
  const budget = Math.min(LEAF.longest, Math.max(LEAF.shortest, size * LEAF.share));
  return writeDigest(digestTurns(groupTurns(messages), worktree), budget).join("\n") || listCalls(messages);
}

export function summariseSummaries(texts: string[]): string {
  return writeDigest(mergeDigests(texts.map(readDigest)), CONDENSED_CHARACTERS).join("\n") || NO_SUMMARY;
}

/** A summary made again from its messages. Redacting the stored one would miss a secret that it quotes in part. */
export function summariseAfresh(
  store: SummaryStore,
  session: ArchivedSession,
  summary: Summary,
  redact: Redact,
): string {
  const sources = [...store.sources(summary, session.id)];
  const messages = sources.flatMap((source) => ("role" in source ? { ...source, text: redact(source.text) } : []));
  if (summary.depth === 0) return summariseMessages(messages, session.worktree);
  const children = sources.filter((source) => "kind" in source);
  return summariseSummaries(children.map((child) => summariseAfresh(store, session, child, redact)));
}

/** For messages with nothing to quote. */
function listCalls(messages: TurnMessage[]): string {
  const actions = new Set(messages.flatMap(({ action, isAbandoned }) => (action && !isAbandoned ? action : [])));
  return actions.size ? `Calls: ${[...actions].join(", ")}` : NO_SUMMARY;
}
