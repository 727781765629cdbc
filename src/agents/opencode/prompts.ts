// Tells what a person typed in a user message. Hooks and history hold the same parts.
import type { Prompt } from "../../domain/activity.ts";
import { INJECTED_TAGS } from "../../domain/injected.ts";
import { asArray, asObject, asText, type JsonObject } from "../../lib/json.ts";
import { withoutElements, withoutNotices } from "../markup.ts";

const CLOSING_QUOTE = /(?<!\\)"/;
/** How the client's own `/init`, and a skill that is used as a command, can be told. */
const BUILT_IN_TEMPLATES = ["Create or update `AGENTS.md` for this repository.", "Base directory for this skill: "];
const PLACEHOLDER = /\$ARGUMENTS|\$\d+|!`[^`]*`/;
/** A person may well type a shorter piece of a template themselves. */
const MIN_TEMPLATE_PIECE = 20;

interface UserTurn {
  prompt: Pick<Prompt, "text" | "withPastes" | "command" | "headless" | "isOneShot">;
  /** What to keep in the archive. */
  archived: string;
}

/** Undefined if the client wrote the whole message. `isExpansion` tells a custom command that the plugin has not marked. */
export function parseUserTurn(
  parts: JsonObject[],
  isHeadlessSession: boolean,
  isExpansion: (text: string) => boolean = () => false,
): UserTurn | undefined {
  const typed = parts.filter(({ type, synthetic, ignored }) => type === "text" && !synthetic && !ignored);
  const whole = typed.flatMap(({ text }) => asText(text) ?? []).join("\n\n");
  if (!whole.trim()) return undefined;
  const mark = asObject(asObject(typed[0]?.metadata).lcm);
  const headless = isHeadlessSession || mark.headless === true;
  const command = asText(mark.command);
  if (command) {
    return { prompt: { text: "", command, headless }, archived: `/${command} ${asText(mark.arguments) ?? ""}`.trim() };
  }
  if (!("headless" in mark) && isExpansion(whole)) return undefined;
  const { words, piped } = headless ? unquote(whole) : { words: whole, piped: "" };
  const withPastes = piped ? whole : undefined;
  return {
    prompt: { text: withoutOwnText(words), withPastes, headless, isOneShot: headless },
    archived: withPastes ?? words,
  };
}

export function findOwnWords(archived: string): string {
  const { words, piped } = unquote(archived);
  return withoutOwnText(piped ? words : archived);
}

/** `opencode run` makes its sessions with a rule against asking questions. */
export function isHeadlessPermission(rules: unknown): boolean {
  const denied = asArray(rules)
    .map(asObject)
    .filter(({ action }) => action === "deny");
  return ["question", "plan_exit"].every((name) => denied.some(({ permission }) => permission === name));
}

/** A custom command is stored expanded and unmarked, so it is known by the longest fixed piece of its template. */
export function createExpansionTest(templates: string[]): (text: string) => boolean {
  const pieces = templates.flatMap((template) => {
    const fixed = template.split(PLACEHOLDER).map((piece) => piece.trim());
    const longest = fixed.reduce((a, b) => (b.length > a.length ? b : a));
    return longest.length >= MIN_TEMPLATE_PIECE ? longest : [];
  });
  return (text) => [...BUILT_IN_TEMPLATES, ...pieces].some((piece) => text.includes(piece));
}

/** `opencode run` puts an argument with a space into quotes, and appends what was piped in on a new line. */
function unquote(text: string): { words: string; piped: string } {
  const end = text.startsWith('"') ? text.slice(1).search(CLOSING_QUOTE) + 1 : 0;
  const rest = text.slice(end + 1);
  if (!end || (rest && !rest.startsWith("\n"))) return { words: text, piped: "" };
  return { words: text.slice(1, end).replaceAll('\\"', '"'), piped: rest.trim() };
}

/** An undo puts lcm's notice back into the input box along with the prompt. */
function withoutOwnText(text: string): string {
  return withoutNotices(withoutElements(text, INJECTED_TAGS));
}
