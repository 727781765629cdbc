import { existsSync, realpathSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { launcherPath } from "../../../lib/installation.ts";
import type { Program } from "../wiring.ts";

/** Version managers delete old Nodes, and the client's PATH may have none, so either one will do. */
const THIS_NODE_OR_ANY = '[ -x "$0" ] && exec "$0" "$@"; exec node "$@"';

/** How the client runs one of this installation's doors. */
export function programFor(door: "hook" | "mcp"): Program {
  const args = [launcherPath(), door];
  if (process.platform === "win32") return { command: nodeAsInvoked(), args };
  return { command: "/bin/sh", args: ["-c", THIS_NODE_OR_ANY, nodeAsInvoked(), ...args] };
}

/** The running Node by the name that the user reached it through: a link outlives the version behind it. */
function nodeAsInvoked(): string {
  const folders = process.argv0.includes("/") ? ["."] : (process.env.PATH ?? "").split(delimiter);
  const isRunningNode = (file: string): boolean => existsSync(file) && realpathSync(file) === process.execPath;
  return folders.map((folder) => resolve(folder, process.argv0)).find(isRunningNode) ?? process.execPath;
}
