// "never use mcp__github__delete_file", "don't use the playwright MCP server"

import type { Check, CheckOfKind } from "../../domain/check.ts";
import type { Clause } from "../../rules/reader/clauses.ts";
import { isTerm } from "../../rules/reader/tokens.ts";
import { keySet, toKey } from "../../rules/reader/words.ts";
import { isOrdered, listWordings } from "../common-actions.ts";
import { TOOL_CUE, toCue } from "../cues.ts";
import { consentIf, type Matcher } from "../matcher.ts";
import { matchesGlob } from "../path-pattern.ts";

const FRAMING = keySet("mcp tool server");

export function parseTool({ stance, verb, core, phrases }: Clause): Check[] {
  const [name, ...rest] = core.filter((word) => isTerm(word) && !FRAMING.has(word.key));
  if (stance !== "forbid" || !verb || phrases.length > 0 || !name || rest.length > 0) return [];
  if (name.text.startsWith("mcp__")) return [{ kind: "tool", tool: name.text }];
  if (!core.some(({ key }) => key === "mcp") || !/^[\w-]+$/.test(name.text)) return [];
  return [{ kind: "tool", tool: name.text.includes("_") ? `mcp__*__${name.text}` : `mcp__*${name.text}*__*` }];
}

export function compileTool({ tool }: CheckOfKind<"tool">): Matcher {
  const pattern = tool.toLowerCase();
  const name = pattern.split(/__|\*/).findLast(Boolean) ?? "";
  const parts = name.split(/[_-]/).map(toKey);
  const ways = listWordings((one) => one === tool);
  return {
    description: `calling ${tool}`,
    cues: [TOOL_CUE, ...[pattern, name, ...parts].filter(Boolean).map(toCue), ...ways.flat()],
    judge(step) {
      const called = step.tool?.toLowerCase() ?? "";
      return matchesGlob(called, pattern) || matchesGlob(called, `${pattern}__*`) ? "breaks" : undefined;
    },
    findConsent(order) {
      const keys = order.words.flatMap(({ text }) => text.split(/[_-]/).map(toKey));
      return consentIf(parts.every((part) => keys.includes(part)) || ways.some((way) => isOrdered(way, order)));
    },
  };
}
