// Tier 3: using a file, tool or skill reinforces the memories that name it. Both sides are reduced to the same cues.
import type { Observation } from "../domain/event.ts";

const TOKEN = /[\p{L}\p{N}_@./:-]+/gu;
const FILE_NAME = /\/.|.\.[a-z]\w{0,7}$|^\.\w|^[A-Z]\w+file$/;

const fileCue = (path: string): string => `file:${path.replace(/^(@|\.\/)/, "")}`;
const toolCue = (name: string): string => `tool:${name.toLowerCase()}`;
const skillCue = (name: string): string => `skill:${name.toLowerCase()}`;

export function namesUsedBy(seen: Observation): string[] {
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

export function namesMentionedIn(text: string): string[] {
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
