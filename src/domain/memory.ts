import type { Check } from "./check.ts";
import type { GitOperation, ProjectCommand } from "./event.ts";

export const KINDS = ["rule", "role", "decision", "plan", "fix", "git", "env", "note", "finding", "command"] as const;
export type Kind = (typeof KINDS)[number];

export const STATUSES = ["active", "candidate", "superseded", "forgotten"] as const;
export type Status = (typeof STATUSES)[number];

/** Whose word it is: the user's own, something lcm saw happen, a file's, a teammate's or the model's. The strongest comes first. */
export const ORIGINS = ["user", "observed", "imported", "team", "model"] as const;
export type Origin = (typeof ORIGINS)[number];

/** What a memory says. Any kind can be plain text, because the user may reword it or import it. */
export type Body = BodyFields & {
  /** The files, scripts and dependencies that it named and that existed when it was learned: see learn/citations.ts. */
  cites?: string[];
};

type BodyFields =
  | { kind: Kind; text: string }
  /** `folder` is relative to the project's root. A model's `proposedChecks` become `checks` when the user accepts them. */
  | { kind: "rule"; text: string; folder?: string; checks?: Check[]; proposedChecks?: Check[] }
  | { kind: "decision"; question: string; answer: string; reason?: string }
  | { kind: "plan"; title: string; summary: string }
  /** `commands` are the ones that the lesson advises running. */
  | { kind: "fix"; lesson: string; commands: string[] }
  | { kind: "git"; operation: GitOperation; branch?: string; subject?: string }
  | ({ kind: "command" } & ProjectCommand)
  | { kind: "env"; manager: string; packages: string[]; removed?: true }
  /** What the agent found out, such as a root cause. `files` are the ones that it is about. */
  | { kind: "finding"; text: string; files?: string[] };

/** What the facts about one thing add up to. It is derived, and can be rebuilt at any time. */
export interface Memory {
  /** Unique everywhere. */
  id: string;
  kind: Kind;
  body: Body;
  /** The body as people and models read it. */
  text: string;
  status: Status;
  confidence: number;
  tags: string[];
  origin: Origin;
  pinned: boolean;
  firstAt: number;
  /** When it was last said or confirmed. */
  lastAt: number;
  /** The clock of the last fact that was trusted enough to overrule a conflicting memory. */
  assertedAt?: number;
  supersededBy?: string;
}

const SHORT_ID_LENGTH = 8;
const ARROW = " → ";
const GIT_WORDS: Record<GitOperation, [verb: string, preposition: string]> = {
  commit: ["Committed", " on "],
  merge: ["Merged", " "],
  rebase: ["Rebased", " onto "],
  switch: ["Switched", " to branch "],
};

export function shortId(id: string): string {
  return id.slice(0, SHORT_ID_LENGTH);
}

/** Words that ended a rule are no rule themselves. They are kept as superseded, though nothing has replaced them. */
export function isRetraction({
  kind,
  status,
  supersededBy,
}: Pick<Memory, "kind" | "status" | "supersededBy">): boolean {
  return kind === "rule" && status === "superseded" && !supersededBy;
}

export function getFolder(body: Body): string | undefined {
  return "folder" in body ? body.folder : undefined;
}

/** A rule's text with the folder that it is limited to, which its wording may leave out. */
export function withFolder(text: string, { kind, folder }: { kind: Kind; folder?: string }): string {
  return kind === "rule" && folder && !text.includes(folder) ? `In ${folder}/: ${text}` : text;
}

export function renderBody(body: Body): string {
  if ("text" in body) return body.text;
  switch (body.kind) {
    case "decision":
      return body.question.replaceAll(ARROW, " -> ") + ARROW + body.answer + (body.reason ? ` (${body.reason})` : "");
    case "plan":
      return [body.title, body.summary].filter(Boolean).join(": ");
    case "fix":
      return body.lesson;
    case "command":
      return `${body.purpose}: \`${body.command}\`${body.folder === "." ? "" : ` in ${body.folder}/`}`;
    case "git": {
      const [verb, preposition] = GIT_WORDS[body.operation];
      return `${verb}${body.branch ? preposition + body.branch : ""}${body.subject ? `: ${body.subject}` : ""}`;
    }
    case "env":
      return `${body.removed ? "Removed" : "Installed"} ${body.packages.join(", ") || "dependencies"} with ${body.manager}`;
  }
}

/** The commands that follow "; ", "after " or "and ", and the one that failed when "it worked" on another try. */
const ADVISED_COMMAND = /(?<=; |after |` and )`[^`]+`|^`[^`]+`(?=.*; it worked)/g;

/** Recovers what structure it can from a memory that exists only as text: an edited, imported or migrated one. */
export function parseBody(kind: Kind, text: string): Body {
  if (kind === "fix") {
    return { kind, lesson: text, commands: (text.match(ADVISED_COMMAND) ?? []).map((quoted) => quoted.slice(1, -1)) };
  }
  const [, deed, names, manager] =
    (kind === "env" && /^(Installed|Removed) ((?:\S+, )*\S+) with (\S+)$/.exec(text)) || [];
  if (names && manager)
    return { kind: "env", manager, packages: names.split(", "), ...(deed === "Removed" && { removed: true }) };
  const separator = kind === "decision" ? ARROW : ": ";
  const index = text.indexOf(separator);
  const [before, after] = [text.slice(0, index), text.slice(index + separator.length)];
  if (kind === "decision" && index > 0) return { kind, question: before, answer: after };
  return kind === "plan" && index > 0 && after ? { kind, title: before, summary: after } : { kind, text };
}

/** Passes each of a body's own words through `change`. */
export function mapBodyText(body: Body, change: (text: string) => string): Body {
  return JSON.parse(JSON.stringify(body), (field, value) =>
    typeof value === "string" && field !== "kind" && field !== "operation" ? change(value) : value,
  );
}
