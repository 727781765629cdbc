// What the predecessor noted is turned back into the activity behind it, and today's extractors judge that.

import { capture } from "../../capture/capture.ts";
import { type Action, type Activity, ORIGINAL_AGENT, type Place } from "../../domain/activity.ts";
import { type Event, observes } from "../../domain/event.ts";
import type { Redact } from "../../lib/privacy/redact.ts";
import { fingerprint } from "../../lib/text.ts";
import type { Database } from "../../store/database/database.ts";
import { wipeDeletedBytes } from "../../store/database/erase.ts";
import { parsePrompt } from "../claude-code/prompts.ts";

interface PredecessorEvent {
  sessionId: string;
  type: string;
  data: string;
  hook: string;
  at: number;
}

/** A decision's data. */
export const OLD_DECISION = /^Q: (.*?)\nA: (.*)$/s;
/** What follows the path in a file event's data. */
export const OLD_FILE_CLASS = / \((?:source|test|config|docs)\)$/;
/** It cut an event's text here, and added "...". */
const CUT_AT = 2000;
const FILE_OPERATIONS = ["read", "edit", "write", "glob", "grep"] as const;
const COMMIT = "git commit: ";
/** An answer that it failed to read, or kept as the tool's raw response. */
const NO_ANSWER = /^\s*(?:$|[[{]|undefined$|null$)/;

/** The predecessor's rows in a sidecar, which it wrote unredacted. lcm may have added its own, which have a key. */
export class PredecessorQueue {
  private readonly rows: string;

  constructor(private readonly db: Database) {
    const isShared = db.get("SELECT 1 FROM pragma_table_info('events') WHERE name = 'key'");
    this.rows = `FROM events WHERE ${isShared ? "key IS NULL" : "TRUE"}`;
  }

  isEmpty(): boolean {
    return !this.db.get(`SELECT 1 ${this.rows} LIMIT 1`);
  }

  /** The newest first. Times are whole seconds, so rows are spread over the second half of theirs, in order. */
  waiting(limit: number): (PredecessorEvent & { id: number })[] {
    return this.db.all(
      `SELECT event_id AS id, session_id AS sessionId, type, CAST(data AS TEXT) AS data, source_hook AS hook,
         coalesce(unixepoch(created_at), 0) * 1000 + 500
           + row_number() OVER (PARTITION BY created_at ORDER BY event_id) AS at
       ${this.rows} AND processed_at IS NULL ORDER BY event_id DESC LIMIT ?`,
      limit,
    );
  }

  delete(ids: number[]): void {
    this.db.run(`DELETE ${this.rows} AND event_id IN (SELECT value FROM json_each(?))`, JSON.stringify(ids));
  }

  /** Erases what has been processed, or all of one session, from every byte of the file, and redacts the logged errors. */
  erase(redact: Redact, sessionId?: string): void {
    const { db } = this;
    db.run(`DELETE ${this.rows} AND iif(?1 IS NULL, processed_at IS NOT NULL, session_id = ?1)`, sessionId);
    if (db.get("SELECT 1 FROM sqlite_schema WHERE name = 'error_log'")) {
      db.run("DELETE FROM error_log WHERE session_id = ?", sessionId);
      db.unmasked(() => db.rewrite("error_log", "error", redact));
    }
    wipeDeletedBytes(db);
  }
}

/** The events that one of the predecessor's yields today. A prompt's have the keys that its transcript gives. */
export function convertEvent(old: PredecessorEvent, place: Place, redact: Redact): Event[] {
  const activity = toActivity(old);
  const events = activity ? capture(activity, place, redact) : [];
  return (
    events
      .filter((event) => !observes(event, "command") && !(observes(event, "git") && !event.observation.subject))
      // It saw only some calls, so these must not be paired with the failures in a transcript of the same session.
      .map(({ call: _call, ...event }) => event)
  );
}

function toActivity({ sessionId, type, data, hook, at }: PredecessorEvent): Activity | undefined {
  const context = { agent: ORIGINAL_AGENT, sessionId, hook, at };
  if (type === "user_decision" || type === "user_role") return parsePrompt(dropCutSentence(data), context, false);
  const action = toAction(type, data);
  const id = fingerprint(sessionId, type, at);
  return action && { ...context, kind: "tool", id, actions: [action], outcome: { status: "succeeded" } };
}

/** Half a sentence may say the opposite of the whole. */
function dropCutSentence(prompt: string): string {
  // Redaction may have shortened it since.
  if (prompt.length < CUT_AT / 2 || !prompt.endsWith("...")) return prompt;
  return /^.*(?:[.!?]\s|[。\n])/s.exec(prompt)?.[0] ?? "";
}

/** Nothing for what it kept too little of: a plan without its text, an error without its message. */
function toAction(type: string, data: string): Action | undefined {
  const operation = FILE_OPERATIONS.find((name) => type === `file_${name}`);
  if (operation) return { type: "file", operation, path: data.replace(OLD_FILE_CLASS, "") };
  switch (type) {
    case "decision": {
      const [, question = "", answer = ""] = OLD_DECISION.exec(data) ?? [];
      return question.trim() && !NO_ANSWER.test(answer)
        ? { type: "question", answers: [{ question, answer }] }
        : undefined;
    }
    case "git_commit": {
      const message = data.slice(COMMIT.length).replaceAll("'", String.raw`'\''`);
      return data.startsWith(COMMIT) ? { type: "command", command: `git commit -m '${message}'` } : undefined;
    }
    case "env_install":
      return { type: "command", command: data };
    case "mcp_call":
      return { type: "mcp", name: data };
    case "skill_use":
      return { type: "skill", name: data };
    default:
      return undefined;
  }
}
