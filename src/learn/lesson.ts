import type { Kind, Source } from "../domain/memory.ts";

/** Something worth memoize, on its way to becoming a memory or another source of one. */
export interface Lesson {
  kind: Kind;
  text: string;
  tags: string[];
  sources: Source[];
  /** Equal for lessons that are the same thing, however they are worded. By default, the text. */
  identity?: string;
  /** Further keys to look the memory up by. */
  cues?: string[];
}

const CATEGORIES: Record<Kind, string> = {
  rule: "preference",
  decision: "decision",
  plan: "decision",
  fix: "solution",
  role: "user-context",
  git: "workflow",
  env: "environment",
  note: "note",
};

export function categoryTag(kind: Kind): string {
  return `category:${CATEGORIES[kind]}`;
}

export function passiveTags(kind: Kind, hook: string): string[] {
  return ["source:passive-capture", `hook:${hook}`, categoryTag(kind)];
}
