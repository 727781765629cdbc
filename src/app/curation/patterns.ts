import { findNodeAtOffset } from "jsonc-parser";
import { findConfiguredPatterns } from "../../lib/config.ts";
import { errorMessage, LcmError } from "../../lib/errors.ts";
import type { Home } from "../../lib/home.ts";
import { nodeAt, remove } from "../../lib/json-edits.ts";
import { MAX_QUERY_CHARACTERS, requireText } from "../../lib/limits.ts";
import { compilePattern } from "../../lib/privacy/compile-pattern.ts";
import { appendPattern, asLine, deletePattern, readPatterns } from "../../lib/privacy/user-patterns.ts";
import { Project } from "../../project/project.ts";
import { GLOBAL } from "../../project/registry.ts";
import { addAt, editConfig, requireConfig } from "./config-file.ts";

export type PatternScope = "project" | "global";

interface UserPattern {
  pattern: string;
  scope: PatternScope;
  /** Why it will not compile. */
  problem?: string;
}

const CONFIG_PATH = ["security", "sensitivePatterns"];
const ORDINARY_TEXT = "please run the tests again and tell me what broke";

/** The patterns that hold in a project, the global ones first. */
export function listPatterns(project: Project): UserPattern[] {
  return [
    ...globalPatterns(project.home).map((pattern) => described(pattern, "global")),
    ...project.patternFiles.flatMap(readPatterns).map((pattern) => described(pattern, "project")),
  ];
}

/** False when it was there already. */
export function addPattern(project: Project, given: string, scope: PatternScope): boolean {
  requireUsable(given);
  const pattern = asLine(given);
  if (listPatterns(project).some((known) => known.scope === scope && known.pattern === pattern)) return false;
  if (scope === "global") editConfig(project.home, (text) => addAt(text, CONFIG_PATH, pattern));
  else {
    // Registered, so that the patterns follow a repository that is moved.
    project.claim();
    appendPattern(project.files.patterns, pattern);
  }
  return true;
}

/** Whether a project's own patterns hide a part of a memory for every project, which other projects then still see. */
export function isVisibleElsewhere({ global, mask = String }: Project): boolean {
  if (!global.exists) return false;
  const { find } = global.memories;
  const unmasked = global.memories.db.unmasked(() => find.all());
  const globalMask = new Project(global.home, GLOBAL).mask ?? String;
  return unmasked.some(({ text }) => mask(text) !== globalMask(text));
}

/** Removes a pattern, given as it was written or by its number in the list. Of two alike, the project's goes first. */
export function removePattern(project: Project, given: string, onlyGlobal: boolean): UserPattern {
  const all = listPatterns(project);
  const eligible = (entry: UserPattern): boolean => !onlyGlobal || entry.scope === "global";
  const written = all.findLast((entry) => eligible(entry) && [given, asLine(given)].includes(entry.pattern));
  const found = written ?? (/^\d+$/.test(given) ? all[Number(given) - 1] : undefined);
  if (!found || !eligible(found)) throw new LcmError("There is no such pattern. Run `lcm sensitive list` to see them.");
  if (found.scope === "global") editConfig(project.home, (text) => withoutPattern(text, found.pattern));
  else {
    const holders = project.patternFiles.filter((file) => readPatterns(file).includes(found.pattern));
    for (const file of holders) deletePattern(file, found.pattern);
  }
  return found;
}

function requireUsable(pattern: string): void {
  requireText("pattern", pattern, MAX_QUERY_CHARACTERS);
  if (/[\r\n]/.test(pattern.trim())) throw new LcmError("A pattern is one line. Write \\n for a line break.");
  const hidden = compilePattern(pattern)(ORDINARY_TEXT).reduce((sum, { start, end }) => sum + end - start, 0);
  if (hidden > ORDINARY_TEXT.length / 2) {
    throw new LcmError("That pattern matches most ordinary text, so lcm would remember nothing. Make it narrower.");
  }
}

function described(pattern: string, scope: PatternScope): UserPattern {
  try {
    compilePattern(pattern);
    return { pattern, scope };
  } catch (error) {
    return { pattern, scope, problem: errorMessage(error) };
  }
}

function globalPatterns(home: Home): string[] {
  return requireConfig(home).security.sensitivePatterns;
}

function withoutPattern(text: string, pattern: string): string {
  const entry = findConfiguredPatterns(text).find((known) => known.pattern === pattern);
  const root = nodeAt(text, []);
  const node = entry && root && findNodeAtOffset(root, entry.offset);
  const item = node?.parent?.type === "property" ? node.parent : node;
  return item ? withoutPattern(remove(text, item), pattern) : text;
}
