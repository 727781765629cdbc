import type { Memory } from "../domain/memory.ts";
import { VERSION } from "../lib/installation.ts";
import { fingerprint, literalPattern } from "../lib/text.ts";
import type { Project } from "../project/project.ts";
import { alreadySays } from "../rules/meaning/document.ts";
import { DatabaseFault } from "../store/database/database-fault.ts";

/**
 * A cache in the marks table, under a made-up session id. Each value is a hash of the instruction files and a memory,
 * then ":true" or ":false".
 */
const ANSWERS = ["instructions", "told"] as const;
const MAX_ANSWERS = 1000;

/** Tells which memories the agent's own instruction files have told the model already. */
export function toldAlready(readInstructions: () => string): (memory: Memory) => boolean {
  let says: ((memory: Memory) => boolean) | undefined;
  return (memory) => {
    if (!isAdvice(memory)) return false;
    says ??= createTest(readInstructions());
    return says(memory);
  };
}

/**
 * Runs `work` with the same test, and keeps its answers. Judging a block's hundred memories would cost every session's
 * start 15 ms, and the files seldom change.
 */
export function withToldAlready<T>(
  project: Project,
  readInstructions: () => string,
  work: (isTold: (memory: Memory) => boolean) => T,
): T {
  const document = readInstructions();
  if (!document || !project.exists) return work(toldAlready(() => document));
  const edition = fingerprint(VERSION, document);
  const known = new Set(ignoringFaults(() => project.sidecar.marks.all(...ANSWERS)));
  const found: string[] = [];
  let says: ((memory: Memory) => boolean) | undefined;
  const result = work((memory) => {
    if (!isAdvice(memory)) return false;
    const key = fingerprint(edition, memory.text);
    if (known.has(`${key}:false`)) return false;
    if (known.has(`${key}:true`)) return true;
    says ??= createTest(document);
    const isTold = says(memory);
    found.push(`${key}:${isTold}`);
    return isTold;
  });
  ignoringFaults(() => {
    if (known.size > MAX_ANSWERS) project.sidecar.marks.clear(...ANSWERS);
    project.sidecar.marks.add(...ANSWERS, found);
  });
  return result;
}

/** The tag of a note that was read from an agent's own memory files. That agent has it already. */
export function formatOwnNoteTag(agent: string): string {
  return `source:${agent}-notes`;
}

function createTest(document: string): (memory: Memory) => boolean {
  const says = alreadySays(document);
  return ({ body, text }) =>
    "command" in body
      ? new RegExp(`(?<![\\w-])${literalPattern(body.command.replace(" <path>", ""))}(?![\\w:-])`).test(document)
      : says(text);
}

function isAdvice({ kind }: Memory): boolean {
  return kind !== "git" && kind !== "env" && kind !== "plan";
}

/** The kept answers only save time, so the block is given even when the sidecar cannot be used. */
function ignoringFaults<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof DatabaseFault) return undefined;
    throw error;
  }
}
