// The predecessor filed a tool's result under the user, with nothing to mark it, and kept no tool calls. So who spoke
// is told from a message's shape and from the message before it. docs/quality.md gives the rate of error.
import type { Entry } from "../agent.ts";
import { readUserTurn } from "../claude-code/transcript/user-turn.ts";
import type { PredecessorMessage } from "./database.ts";

type Speech = Pick<Entry["message"], "role" | "text"> & Pick<Entry, "action">;

/** How the client's own tools begin a result. */
const RESULT_OPENINGS = [
  String.raw`\d+(?:→|\t)`,
  String.raw`The file \S.{0,400} has been (?:updated|overwritten)`,
  "File (?:created successfully|does not exist|content \\()",
  String.raw`Applied \d+ edits?`,
  "Todos have been modified",
  String.raw`(?:Updated task|Task) #\d`,
  String.raw`Found \d+ (?:files?|total|match)`,
  "No (?:files|matches) found",
  String.raw`Exit code \d`,
  String.raw`\(\w+ completed with no output\)`,
  "Tool (?:ran without output|loaded)",
  "Command (?:running in background|timed out)",
  "The user doesn't want to",
  "User has (?:approved|answered)",
  "Entered plan mode",
  "Launching skill:",
  "Base directory for this skill",
  "Shell cwd was reset",
  "Async agent launched",
  "Web search results for",
  "Permission (?:to use|for this)",
  "Claude requested permissions",
  "<(?:tool_use_error|error|persisted-output|retrieval_status|status)>",
  String.raw`\[tool error\]`,
];
const RESULT_OPENING = new RegExp(`^\\s{0,20}(?:${RESULT_OPENINGS.join("|")})`);
/** How programs begin theirs. */
const PROGRAM_OPENING =
  /^(?:(?:[Ee]rror|fatal|[Ww]arning|[Uu]sage): |On branch |total \d|diff --git |commit [0-9a-f]{7}|\[\S+ [0-9a-f]{7})/;

/** The last sentence of a remark that a tool call follows. */
const ANNOUNCES_CALL =
  /(?:^|[,:—-] )(?:(?:now|first|next|then),? )?(?:let me (?!know)|let's |i'll |i will |i need to |now )/i;
/** An interruption, or one of the client's own commands. The user speaks next. */
const ENDS_TURN = /^(?:\[Request interrupted|<(?:local-command|bash)-std|\/(?:clear|compact|resume|model)\b)/;
const ASSIGNMENT = /^(?:export )?[A-Z][A-Z\d_]*=/m;

const WORD = /^[("'“]?\p{L}[\p{L}\p{M}'’-]*[)"'”]?[.,:;!?…]{0,3}$/u;
const UNSPACED_SCRIPT = /^[^\n]{0,40}[\u3040-\u30ff\u4e00-\u9fff\u0e00-\u0e7f]/;
/** How much of a line must be plain words. */
const PLAIN_SHARE = { usual: 0.5, afterResult: 0.85 };
const LINES_READ = 20;
const LONGEST_REMARK = 400;

/** Who speaks in each of some messages that follow one another. Nothing for the predecessor's notes to itself. */
export function* guessSpeakers(messages: PredecessorMessage[]): Generator<[PredecessorMessage, Speech | undefined]> {
  let previous: Speech | undefined;
  for (const message of messages) {
    const speech = guessSpeaker(message, previous);
    previous = speech ?? previous;
    yield [message, speech];
  }
}

function guessSpeaker({ role, text }: PredecessorMessage, previous: Speech | undefined): Speech | undefined {
  if (role === "system") return text.startsWith("LCM compaction") ? undefined : { role, text };
  if (role === "assistant") return { role, text };
  const turn = readUserTurn(text, {});
  const isOutput =
    role !== "user" || RESULT_OPENING.test(turn.text) || (turn.isPrompt && isResult(turn.text, previous));
  if (!isOutput) return turn;
  // Which file it came from is unknown, and one that sets variables may be a `.env`.
  return { role: "output", text: turn.text, action: ASSIGNMENT.test(text) ? undefined : { type: "other" } };
}

function isResult(text: string, previous: Speech | undefined): boolean {
  if (!previous || ENDS_TURN.test(previous.text)) return false;
  const lines = text.trim().split("\n", LINES_READ);
  const [first = ""] = lines;
  if (PROGRAM_OPENING.test(first)) return true;
  if (previous.role === "assistant") {
    if (announcesCall(previous.text)) return true;
    if (isProse(first)) return false;
    return lines.length === 1 ? isCode(first) : lines.filter((line) => isProse(line)).length * 2 < lines.length;
  }
  // With no reply in between, the turn is still running, and only a short remark is taken for the user's.
  const isRemark = lines.length === 1 && text.length <= LONGEST_REMARK && /\S \S|[^ -~]/.test(first);
  return !(isRemark && isProse(first, previous.role === "output" ? PLAIN_SHARE.afterResult : PLAIN_SHARE.usual));
}

function announcesCall(reply: string): boolean {
  const end = reply.trimEnd().slice(-LONGEST_REMARK);
  if (end.endsWith(":")) return true;
  const lastSentence = end.split(/[.!?]\s+|\n/).at(-1) ?? "";
  return reply.length <= LONGEST_REMARK && !end.includes("?") && ANNOUNCES_CALL.test(lastSentence);
}

/** Mostly plain words. */
function isProse(line: string, share = PLAIN_SHARE.usual): boolean {
  if (UNSPACED_SCRIPT.test(line) && !/^\s|^\S+:\d+:/.test(line)) return true;
  const tokens = line.slice(0, LONGEST_REMARK).trim().split(/\s+/);
  const words = tokens.filter((token) => WORD.test(token));
  const isLaidOut = /^\s|\S {3}|\t/.test(line);
  return !isLaidOut && words.length >= tokens.length * share;
}

/** A lone line that no one types as a prompt, as they do a number or a link. */
function isCode(line: string): boolean {
  return /^(?:[{/]|\[[{"]|[\w.-]+=)/.test(line);
}
