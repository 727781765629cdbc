import type { Action } from "../domain/activity.ts";
import { parseShell } from "../lib/shell/parse.ts";

const LAUNCHER = /(^|[\\/])lcm(\.[cm]js|-memory)?$/;

/** True for a use of lcm itself. Learning from those would feed its memories back into it. */
export function isOwnAction(action: Action): boolean {
  if (action.type === "mcp") return /__lcm_\w+$/.test(action.name);
  if (action.type === "skill") return action.name.startsWith("lcm:");
  return listOwnCommands(action).length > 0;
}

/** The arguments of each run of `lcm` in a shell command. */
export function listOwnCommands(action: Action): string[][] {
  if (action.type !== "command" || !action.command.includes("lcm")) return [];
  return parseShell(action.command).invocations.flatMap(({ program, args }) => {
    const [launcher = "", ...rest] = program === "node" ? args : [program, ...args];
    return LAUNCHER.test(launcher) ? [rest] : [];
  });
}
