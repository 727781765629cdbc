// Index keys. A check is filed under its rarest word, so that of a thousand rules an action meets only a few.

import { listWords } from "../lib/shell/command.ts";
import { toKey } from "../rules/reader/words.ts";
import type { Step } from "./steps.ts";

export const EVERY_BRANCH_CUE = "every branch";
export const SWEEP_CUE = "every change";
export const CHAIN_CUE = "several commands";
export const CONTENT_CUE = "added text";
export const TOOL_CUE = "an mcp tool";

const MAX_WORD_LENGTH = 200;
const MAX_CUES = 2000;

/** The key for a word, or for the last part of a path. */
export function toCue(word: string): string {
  return toKey(word.split("/").findLast(Boolean) ?? word);
}

export function listStepCues(steps: Step[]): string[] {
  const words = steps.flatMap((step) => [
    ...listBranchWords(step),
    ...listPlainWords(step),
    step.swept ? SWEEP_CUE : "",
    step.commands.length > 0 && steps.length > 1 ? CHAIN_CUE : "",
    step.tool ? TOOL_CUE : "",
    step.files.some(({ edits }) => edits?.length) ? CONTENT_CUE : "",
    // GitLab's name for a pull request.
    step.commands.at(-1)?.goal.startsWith("glab mr") ? "pr" : "",
  ]);
  return toCues(words);
}

/** The branches that a git command may change: the current one, and those after the colon of a refspec. */
function listBranchWords({ commands, branch, pushTarget }: Step): string[] {
  const command = commands.at(-1);
  if (!command || !/^git (?:push|commit|merge)$/.test(command.goal)) return [];
  const words = listWords(command);
  const isForAll = words[0] === "push" && (command.flags.has("--all") || command.flags.has("--mirror"));
  return [
    (words[0] === "push" && pushTarget()) || "",
    branch() ?? "",
    ...words.flatMap((word) => word.split(/[:+]/)),
    isForAll ? EVERY_BRANCH_CUE : "",
  ];
}

function listPlainWords({ commands: own, started, files }: Step): string[] {
  const commands = [...own, ...started.map(({ command }) => command)];
  return [
    ...commands.flatMap((command) => [command.program.replace(/^pip3$/, "pip"), command.program, ...command.flags]),
    ...files.flatMap((file) => file.within?.segments ?? file.absolute.split("/")),
    ...commands.flatMap(listWords),
  ];
}

export function listRequestCues(words: { text: string; key: string }[]): string[] {
  return toCues(words.flatMap(({ text, key }) => [key, ...text.split(/[/ @]/), text]));
}

function toCues(words: string[]): string[] {
  const short = words.filter((word) => word && word.length <= MAX_WORD_LENGTH);
  const cues = short.flatMap((word) => [word, toCue(word), ...listDottedParts(word)]);
  return [...new Set(cues)].slice(0, MAX_CUES);
}

/** `.env.local` is found by a rule about `.env*`, and `app.min.js` by one about `*.js`. */
function listDottedParts(word: string): string[] {
  const parts = word.toLowerCase().split(".").slice(1);
  return parts.map((part) => `.${part}`);
}
