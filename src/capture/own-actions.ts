import type { Action } from "../domain/activity.ts";
import { parseShell } from "../lib/shell/parse.ts";

const LAUNCHER = /(^|[\\/])lcm(\.mjs|-memory)?$/;

/** True for a use of lcm itself. Learning from those would feed its memories back into it. */
export function isOwnAction(action: Action): boolean {
  if (action.type === "mcp") return /__lcm_\w+$/.test(action.name);
  if (action.type === "skill") return action.name.startsWith("lcm:");
  if (action.type !== "command" || !action.command.includes("lcm")) return false;
  return parseShell(action.command).invocations.some(({ program, args }) =>
    LAUNCHER.test(program === "node" ? (args[0] ?? "") : program),
  );
}
