// The text that a step adds to a file, a commit or a pull request. Only checks of content ask for it, and none is kept.

import { statSync } from "node:fs";
import { extname } from "node:path";
import { readText } from "../lib/files.ts";
import { memoize } from "../lib/memoize.ts";
import { wordSet } from "../lib/text.ts";
import type { Step, TouchedFile } from "./steps.ts";

const MAX_FILE_BYTES = 4_000_000;

const SLASH_COMMENTS =
  wordSet(`js jsx mjs cjs ts tsx mts cts vue svelte astro java kt scala go rs c h cc cpp hpp cs swift
  dart php css scss`);
const HASH_COMMENTS = wordSet("py rb ex exs r pl");

// A string or comment that is never closed runs to the end of its line or file, so no text is scanned twice.
const STRING = String.raw`"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|'[^'\\\n]*(?:\\.[^'\\\n]*)*'?`;
const SLASH_SYNTAX = String.raw`//.*|/\*[^]*?(?:\*/|$)|<!--[^]*?(?:-->|$)|\x60[^\x60\\]*(?:\\[^][^\x60\\]*)*\x60?|${STRING}`;
const HASH_SYNTAX = `#.*|"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|${STRING}`;

const findLanguage = (path: string): string => extname(path).slice(1).toLowerCase();

export function isSourceFile(path: string): boolean {
  return SLASH_COMMENTS.has(findLanguage(path)) || HASH_COMMENTS.has(findLanguage(path));
}

export const escapePattern = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

const compileSearch = memoize(
  (texts) => new RegExp(`(?:${escapePattern(texts).replaceAll("\n", "|")})[^\\n]*`, "g"),
  8,
);

/** Gives each edit its `excerpt`, so that a large one is read once for all checks instead of once for each. */
export function addExcerpts(steps: Step[], texts: string[]): Step[] {
  if (texts.length === 0) return steps;
  const search = compileSearch(texts.join("\n"));
  const pick = ({ edits = [] }: TouchedFile): string =>
    edits.flatMap(({ added }) => added.match(search) ?? []).join("\n");
  return steps.map((step) => ({ ...step, files: step.files.map((file) => ({ ...file, excerpt: pick(file) })) }));
}

/** Source code without its comments and strings. `keepsNames` spares the strings that could name a module. */
export function stripSource(text: string, path: string, keepsNames: boolean): string {
  const syntax = new RegExp(HASH_COMMENTS.has(findLanguage(path)) ? HASH_SYNTAX : SLASH_SYNTAX, "g");
  return keepsNames
    ? text.replace(syntax, (piece) => (/^["'][\w@./:-]+["']$/.test(piece) ? piece : " "))
    : text.replace(syntax, " ");
}

/** A file's text before and after the step. Where an edit does not fit the file, its own two sides stand for them. */
export function listVersions({ absolute, edits = [] }: TouchedFile): [before: string, after: string] {
  const stats = statSync(absolute, { throwIfNoEntry: false });
  if (stats && (!stats.isFile() || stats.size > MAX_FILE_BYTES)) return ["", ""];
  let before = readText(absolute)?.replaceAll("\r\n", "\n") ?? "";
  let after = before;
  for (const { removed, added } of edits) {
    if (removed === undefined) after = added;
    else if (removed && after.includes(removed)) after = after.replace(removed, () => added);
    else [before, after] = [`${removed}\n${before}`, `${added}\n${after}`];
  }
  return [before, after];
}

const MESSAGES = {
  commit: {
    goal: /^git commit$/,
    option: /^(?:-[a-z]{0,4}m|--message|--trailer)$/,
    joined: /^(?:--message=|--trailer=|-m)/,
  },
  pr: {
    goal: /^(?:gh pr|glab mr) (?:create|edit|update)$/,
    option: /^(?:-[tb]|--title|--body|--description)$/,
    joined: /^--(?:title|body|description)=/,
  },
};

/** The message of a commit, or the title and body of a pull request, as far as the command line spells them out. */
export function listMessages({ commands }: Step, place: keyof typeof MESSAGES): string[] {
  const command = commands.at(-1);
  const { goal, option, joined } = MESSAGES[place];
  if (!command || !goal.test(command.goal)) return [];
  const { ownArgs, invocation } = command;
  const given = ownArgs.filter((word, index) => option.test(ownArgs[index - 1] ?? "") || joined.test(word));
  // What a substitution prints is not known, and its own words are not the message.
  return [...given.filter((text) => !text.startsWith("$(")), invocation.stdin ?? ""];
}
