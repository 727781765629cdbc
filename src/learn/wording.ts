import { cuesOfRule } from "../checks/compile.ts";
import { exceptionCuesOf } from "../checks/exceptions.ts";
import type { Kind } from "../domain/memory.ts";
import { topicsOf } from "../rules/meaning/relate.ts";
import { namesMentionedIn } from "./names.ts";

/** Rules that could contradict this text without sharing a rare word with it are filed under these. */
export function topicCues(text: string): string[] {
  return topicsOf(text).map((topic) => `topic:${topic}`);
}

/** The cues that follow from a memory's text, and change when it does. */
export function cuesOfWording(kind: Kind, text: string): string[] {
  if (kind === "git" || kind === "env") return [];
  const names = namesMentionedIn(text);
  return kind === "rule" ? [...names, ...topicCues(text), ...cuesOfRule(text), ...exceptionCuesOf(text)] : names;
}
