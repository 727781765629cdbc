// The keys by which memories are looked up: their wording, their topic, a program to check, a file that they name.
import { listRuleCues } from "../checks/compile.ts";
import { listExceptionCues } from "../checks/exceptions.ts";
import type { Observation } from "../domain/event.ts";
import { type Fact, hashCue, isSource } from "../domain/fact.ts";
import { type Body, getFolder, type Memory, renderBody } from "../domain/memory.ts";
import { findTopics } from "../rules/meaning/relate.ts";
import { normalised } from "./compare.ts";
import { findLastEdit } from "./derive.ts";
import { namesFolder } from "./folders.ts";

const TOKEN = /[\p{L}\p{N}_@./:-]+/gu;
const FILE_NAME = /\/.|.\/$|.\.[a-z]\w{0,7}$|^\.\w|^[A-Z]\w+file$/;

const fileCue = (path: string): string => `file:${path.replace(/^(@|\.\/)/, "")}`;
const toolCue = (name: string): string => `tool:${name.toLowerCase()}`;
const skillCue = (name: string): string => `skill:${name.toLowerCase()}`;

/** Every cue that a memory is filed under, hashed. */
export function listCues(memory: Memory, facts: Fact[]): Set<string> {
  const { kind, body } = memory;
  const text = renderBody(body);
  const sources = facts.filter(isSource);
  const editedAt = findLastEdit(facts)?.clock ?? 0;
  const cues = [identityCue(body), ...findMentionedNames(memory)];
  for (const fact of facts) {
    if (!("content" in fact && fact.content)) continue;
    const cue = identityCue(fact.content.body);
    cues.push(fact.clock < editedAt ? formerCue(cue) : cue);
  }
  if ("files" in body) cues.push(...(body.files ?? []).map(fileCue));
  if (kind === "rule") cues.push(...topicCues(text));
  if (kind === "rule" && !isModelWording(facts)) cues.push(...listRuleCues(body), ...listExceptionCues(text));
  const folder = getFolder(body);
  if (folder) cues.push(folderCue(folder));
  return new Set([...cues.map(hashCue), ...sources.flatMap(({ content }) => content.cues ?? [])]);
}

/** True while a rule has only a model's wording, which must stop no command until the user has confirmed it. */
export function isModelWording(facts: Fact[]): boolean {
  return !facts.some((fact) =>
    fact.type === "ruled"
      ? fact.ruling === "confirm" || fact.ruling === "edit"
      : isSource(fact) && !fact.content.isParaphrase && fact.content.origin !== "model",
  );
}

/** Equal for lessons that are the same thing. Unless a lesson has an identity of its own, that is its text. */
export function identityCue(body: Body, identity = normalised(renderBody(body))): string {
  // A command's text and identity name its folder already. A rule's text may leave it out.
  const folder = body.kind === "rule" && getFolder(body);
  return `is:${body.kind}:${identity}${folder && !namesFolder(identity, folder) ? ` in ${folder}` : ""}`;
}

/** Takes the place of an identity cue once the user has edited those words away. */
export function formerCue(identity: string): string {
  return `was:${identity}`;
}

/** Rules that could contradict a text without sharing a rare word with it are filed under these. */
export function topicCues(text: string): string[] {
  return findTopics(text).map((topic) => `topic:${topic}`);
}

export function folderCue(folder: string): string {
  return `folder:${folder}`;
}

/** The cues of the memories that are about a path: by the path itself, its file name, or a folder that holds it. */
export function listPathCues(path: string): string[] {
  const segments = path.split("/");
  const prefixes = segments.map((_, index) => segments.slice(0, index + 1).join("/"));
  const names = [...prefixes.flatMap((prefix) => [prefix, `${prefix}/`]), ...segments.slice(-1)];
  return [...names.map(fileCue), ...prefixes.map(folderCue)];
}

export function findUsedNames(seen: Observation): string[] {
  switch (seen.type) {
    case "file":
      return [...new Set([seen.path, seen.path.slice(seen.path.lastIndexOf("/") + 1)])].map(fileCue);
    case "mcp":
      return [seen.name, seen.name.slice(seen.name.lastIndexOf("__") + 2)].map(toolCue);
    case "skill":
      return [skillCue(seen.name)];
    default:
      return [];
  }
}

/** Priority 3: using a file, tool or skill reinforces the memories that name it. Both sides are reduced to the same cues. */
export function findMentionedNames({ kind, text }: Pick<Memory, "kind" | "text">): string[] {
  if (kind === "git" || kind === "env" || kind === "command") return [];
  const tokens = (text.match(TOKEN) ?? []).map((token) => token.replace(/[.:]{1,3}$/, ""));
  return tokens.flatMap((token, index) => {
    const names: string[] = [];
    if (FILE_NAME.test(token)) names.push(fileCue(token));
    if (token.includes("_")) names.push(toolCue(token));
    // A skill's name is often an ordinary word, so it counts only as "/pdf", "the pdf skill" or "skill pdf".
    if (token.startsWith("/")) names.push(skillCue(token.slice(1)));
    if ([tokens[index - 1], tokens[index + 1]].some((word) => word?.toLowerCase() === "skill"))
      names.push(skillCue(token));
    return names;
  });
}
