import { wordSet } from "../text.ts";
import type { Invocation } from "./script.ts";

const FILTERS =
  wordSet(`tail head grep egrep fgrep rg sed awk tee cat sort uniq wc cut tr jq yq less more column fold nl tac strings
   xcpretty xcbeautify`);
const FILLERS = new Set(["", ":", "true", "echo", "printf", "sleep", "cd", "pushd", "popd", "set", "exit", "wait"]);

/** It only trims another command's output, or pads the line: `| tail -5`, `echo done`. */
export function isIncidental(invocation: Invocation): boolean {
  return invocation.substituted || FILLERS.has(invocation.program) || isFilter(invocation);
}

export function isFilter({ program, pipedFrom }: Invocation): boolean {
  return pipedFrom !== undefined && FILTERS.has(program);
}

export function hidesStatus(invocations: Invocation[]): boolean {
  const main = invocations.findLast((invocation) => !isIncidental(invocation));
  return main !== undefined && !main.vouched;
}
