import { ORIGINAL_AGENT } from "../domain/activity.ts";
import type { Message } from "../domain/message.ts";
import { asText } from "../lib/json.ts";
import type { Redact } from "../lib/privacy/redact.ts";
import type { Archive } from "../store/archive/archive.ts";
import { firstPlace, lastPlace, ROLES } from "../store/archive/passages.ts";
import type { Row, Wreck } from "../store/database/wreck.ts";
import { growSummaries } from "./grow.ts";

/** Adds the messages of a damaged database that the archive lacks, and summarises them. Returns how many. */
export function salvageArchive(archive: Archive, wreck: Wreck, redact: Redact, leafTokens: number): number {
  let added = 0;
  for (const { ref, id, worktree, headless } of wreck.numberedRows("sessions", "ref")) {
    if (typeof id !== "string" || typeof ref !== "number") continue;
    const passages = wreck.numberedRows("passages", "place", firstPlace(ref), lastPlace(ref));
    archive.db.transaction(() => {
      for (const [key, message] of messagesIn(passages, id)) {
        added += Number(archive.addUnder(key, { ...message, text: redact(message.text) }));
      }
      archive.noteSession({ id, worktree: asText(worktree), headless: headless === 1 });
      archive.index();
      const session = archive.session(id);
      if (session) growSummaries(archive, session, leafTokens);
    });
  }
  return added;
}

function messagesIn(passages: Row[], sessionId: string): Map<bigint, Omit<Message, "key">> {
  const messages = new Map<bigint, Omit<Message, "key">>();
  let open: Omit<Message, "key"> | undefined;
  let lastSeen = -1;
  for (const { place, key, at, role: position, agent_id: subagentId, text } of passages) {
    const role = ROLES[Number(position)];
    if (Number(place) <= lastSeen || !role || typeof text !== "string" || typeof at !== "number") continue;
    // After a gap, a passage without a key belongs to a message that is lost.
    if (place !== lastSeen + 1) open = undefined;
    lastSeen = Number(place);
    if (typeof key === "bigint" || Number.isInteger(key)) {
      open = { agent: ORIGINAL_AGENT, sessionId, subagentId: asText(subagentId), at, role, text };
      messages.set(BigInt(key as bigint | number), open);
    } else if (open) open.text += text;
  }
  return messages;
}
