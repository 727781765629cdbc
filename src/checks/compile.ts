// From a rule to the matchers that judge actions.

import type { Check } from "../domain/check.ts";
import { type Body, getFolder, renderBody } from "../domain/memory.ts";
import { memoize } from "../lib/memoize.ts";
import { compileBranch } from "./kinds/branch.ts";
import { compileCommand } from "./kinds/command.ts";
import { compileContent } from "./kinds/content.ts";
import { compileLine } from "./kinds/line.ts";
import { compileManager } from "./kinds/manager.ts";
import { compileOrder } from "./kinds/order.ts";
import { compilePath } from "./kinds/path.ts";
import { compileTool } from "./kinds/tool.ts";
import type { Matcher } from "./matcher.ts";
import { parseChecks } from "./parse.ts";
import { narrowToFolder } from "./steps.ts";

export type CompiledCheck = Matcher & Pick<Check, "ask" | "folder">;

const MAX_CACHED_CHECKS = 4000;

/** The checks that the parser reads in a rule, and the proposed ones that the user has confirmed. */
export function compileRule(body: Body): CompiledCheck[] {
  const confirmed = ("checks" in body && body.checks) || [];
  return compileChecks([...parseChecks(renderBody(body)), ...confirmed], body);
}

/** Compiles some checks of a rule, for the folder in which that rule holds. */
export function compileChecks(checks: Check[], body: Body): CompiledCheck[] {
  const folder = getFolder(body);
  return checks.flatMap((check) => compileCheck(folder ? { folder, ...check } : check) ?? []);
}

/** The index keys of a rule's checks; none when it has no check. */
export function listRuleCues(body: Body): string[] {
  return [...new Set(compileRule(body).flatMap((check) => check.cues))];
}

/** Nothing for a check that no index key would find. */
export function compileCheck(check: Check): CompiledCheck | undefined {
  return compileOnce(JSON.stringify(check));
}

const compileOnce = memoize((json): CompiledCheck | undefined => {
  const check: Check = JSON.parse(json);
  const { ask, folder } = check;
  const matcher = compileKind(check);
  if (!matcher?.cues.length || !matcher.cues.every(Boolean)) return undefined;
  if (!folder) return { ...matcher, ask };
  const judge: Matcher["judge"] = (step) => {
    const inside = narrowToFolder(step, folder);
    return inside && matcher.judge(inside);
  };
  return { ...matcher, ask, folder, judge, description: `${matcher.description}, in ${folder}` };
}, MAX_CACHED_CHECKS);

/** Nothing for a kind that only a later version knows. */
function compileKind(check: Check): Matcher | undefined {
  switch (check.kind) {
    case "command":
      return compileCommand(check);
    case "line":
      return compileLine(check);
    case "manager":
      return compileManager(check);
    case "branch":
      return compileBranch(check);
    case "path":
      return compilePath(check);
    case "content":
      return compileContent(check);
    case "order":
      return compileOrder(check);
    case "tool":
      return compileTool(check);
  }
}
