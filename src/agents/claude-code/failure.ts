import type { Outcome } from "../../domain/activity.ts";
import { SIGNALLED } from "../tool-input.ts";

const EXIT_CODE = /^(?:Error: )?(?:Exit|Command [a-z -]{1,40}) code:? (-?\d{1,10})(?:\r?\n|$)/;
const USER_REFUSAL = /^(?:Error: )?The user doesn't want to (?:proceed|take this action)/;
const USERS_WORDS = /the user said:\r?\n|reason for the rejection: /;
const CANCELLED = /^(?:Error: )?(?:<tool_use_error>|Sibling tool call errored|Cancelled: |InputValidationError)/;
const BAD_FILE_INPUT = /^(?:File does not exist|File has (?:not )?been|String to replace not|Found \d+ matches)/;
const CUT_SHORT = /^(?:Error: )?(?:Command timed out|Command was aborted|\[Request interrupted|Interrupted by user)/m;
const STOPPED_WHILE_RUNNING = "this call was stopped while running";
const DENIAL_WORDS = /\b(?:hook|blocked|denied|not allowed|forbidden|requires? approval|permissions?|sandbox)\b/i;
/** What only a program that ran would print. Early clients passed a failure's output on with no exit code. */
const DIAGNOSTICS = [
  /^(?:\(eval\):|(?:\/\S{1,40}\/)?(?:bash|zsh|sh): )/m,
  /^(?:fatal: |npm (?:ERR!|error|warn) |FAILURE: |node:internal\/|> \S+@\d|ESLint: |error\[|Traceback \(most|={5,80} test session)/m,
  /\d\)?(?::| -) error\b/,
  /^(?:usage: |(?:error: )?(?:unknown|unrecognized|unexpected|invalid) (?:option|flag|argument|json field|(?:sub)?command))/im,
  /^error: (?:pathspec|externally-managed)|^To \S+\n ! \[rejected\]/m,
  /No such file or directory|file or directory not found|command not found/,
];
const HEAD_CHARACTERS = 1000;

/** What the text of a tool's error says became of the call. */
export function parseError(text: string): Outcome {
  const head = text.slice(0, HEAD_CHARACTERS);
  const exit = EXIT_CODE.exec(head);
  if (exit) {
    const exitCode = Number(exit[1]);
    if (SIGNALLED.includes(exitCode) || CUT_SHORT.test(head)) return { status: "unknown" };
    return { status: "failed", exitCode, output: text.slice(exit[0].length) };
  }
  if (USER_REFUSAL.test(head)) return parseRefusal(text);
  if (CANCELLED.test(head)) return { status: DENIAL_WORDS.test(head) ? "refused" : "cancelled" };
  if (BAD_FILE_INPUT.test(head)) return { status: "cancelled" };
  if (CUT_SHORT.test(head)) return { status: "unknown" };
  if (DIAGNOSTICS.some((mark) => mark.test(head)) && !DENIAL_WORDS.test(head))
    return { status: "failed", output: text };
  // A hook may deny in any words, and taking a denial for a failure would teach the way round it.
  return { status: "refused" };
}

function parseRefusal(text: string): Outcome {
  const marker = USERS_WORDS.exec(text);
  const feedback = marker && text.slice(marker.index + marker[0].length).trim();
  if (feedback) return { status: "refused", feedback };
  return { status: text.includes(STOPPED_WHILE_RUNNING) ? "unknown" : "refused" };
}
