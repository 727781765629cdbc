// Whether an order is for a certain action, or only has its words in it.

import type { Command } from "../lib/shell/command.ts";
import { isFlag, isKnownProgram } from "../lib/shell/programs.ts";
import { wordSet } from "../lib/text.ts";
import { isLink, type Token } from "../rules/reader/tokens.ts";
import { toCue } from "./cues.ts";
import { matchesCommand, readNamedCommand } from "./named-command.ts";

export interface RequestedAction {
  /** From the action on: "npm install", "push it to main". */
  words: Token[];
  /** It was introduced by "use" or "run", or permitted. */
  isExplicit: boolean;
  /** The single words that go on with its list of operands: "dist" in "rm -rf build and dist". */
  listed?: string[];
  /** Only the action that it names counts: "don't squash the commits" forbids neither a commit nor a rebase. */
  isLiteral?: boolean;
}

const MAX_COMMAND_WORDS = 12;
const RUNNERS = wordSet("sudo npx bunx pnpm yarn bun npm exec dlx uv poetry bundle run python python3 -m -- bash sh");
/** After a tool's name, these make it a topic: "the npm package". */
const TOPICS = wordSet(`package packages script scripts version registry docs config output log logs error errors
  warnings support`);
/** Words that can follow a complete name, where another noun would make it part of a longer one: "the main screen". */
const AFTER_NAME = wordSet(`branch file files folder directory it this that these those them my everything both
  anyway first afterwards up myself asap right away origin upstream head main master changes work only staged current pending remaining`);

/** The words from the verb on, in "push it" and in "git push". */
export function dropGitPrefix({ words }: RequestedAction): Token[] {
  return words[0]?.key === "git" ? words.slice(1) : words;
}

/** The verb and its direct object. */
export function beforeLinks(words: Token[]): Token[] {
  const link = words.findIndex(({ role }) => isLink(role));
  return link < 0 ? words : words.slice(0, link);
}

/** Whether the word at `index` stands for itself, unlike "commit" in "commit hook". */
export function standsAlone(words: Token[], index: number): boolean {
  const next = words[index + 1];
  return next?.role !== "term" || AFTER_NAME.has(next.text.toLowerCase()) || /^-|[\d./]/.test(next.text);
}

/** Where the program's name stands in an order to run it, or -1. */
function findProgram({ words }: RequestedAction, program: string): number {
  const index = words.findIndex(({ text }) => toCue(text) === toCue(program) || !RUNNERS.has(text));
  return toCue(words[index]?.text ?? "") === toCue(program) ? index : -1;
}

/** "Use npm" and "npm install it" take up the tool; "install it from npm" and "use the npm package" only mention it. */
export function takesUp(order: RequestedAction, program: string): boolean {
  if (movesTo(order, program)) return true;
  const index = findProgram(order, program);
  const next = order.words[index + 1];
  return index >= 0 && !TOPICS.has(next?.text ?? "") && (order.isExplicit || (next !== undefined && !isListed(order)));
}

/** The command that an order spells out for a program, up to where its words turn to prose. */
export function findSpelledCommand(order: RequestedAction, program: string): Command | undefined {
  const index = findProgram(order, program);
  if (index < 0 || isListed(order)) return undefined;
  const words = order.words.slice(index + 1, index + MAX_COMMAND_WORDS);
  const isQuoted = order.words[index]?.quotation !== undefined && words[0]?.quotation !== undefined;
  const end = words.findIndex(({ role, text, quotation }) => {
    const isProse = isLink(role) || /^(?:the|an?|my|it|this|that|them|first|once|anyway|yourself)$/i.test(text);
    return quotation === undefined && (isProse || (isQuoted && !isFlag(text)));
  });
  const texts = words
    .filter(({ text }, at) => end < 0 || at < end || isFlag(text))
    .flatMap(({ text }) => text.split(" "));
  return readNamedCommand([program, ...texts.filter((text) => /^[\w./:@=~*+-]+$/.test(text))].join(" "));
}

export function spells(order: RequestedAction, named: Command): boolean {
  const said = findSpelledCommand(order, named.program);
  return said !== undefined && matchesCommand(said, named);
}

/** "Migrate the repo from pnpm to bun", "replace pnpm with bun" */
function movesTo({ words }: RequestedAction, program: string): boolean {
  const verb = words[0]?.text.toLowerCase() ?? "";
  const link = /^(?:replace|swap)$/.test(verb) ? "with" : /^(?:migrate|move|switch|convert|port)\b/.test(verb) && "to";
  return words.some(({ key }, index) => key === toCue(program) && words[index - 1]?.role === link);
}

/** The second half of "remove curl and rm -rf from clean.sh" */
function isListed({ words, isExplicit }: RequestedAction): boolean {
  return !isExplicit && words.some(({ role }) => role === "from");
}

/** "Use --no-verify", "git commit --no-verify", "push --no-verify" */
export function passesFlag({ words }: RequestedAction, flag: string): boolean {
  const head = words[0]?.text.toLowerCase() ?? "";
  const isCommand = isFlag(head) || isKnownProgram(head) || /^(commit|push|merge|install|reset)$/.test(head);
  return isCommand && words.some(({ text }) => text === flag);
}
