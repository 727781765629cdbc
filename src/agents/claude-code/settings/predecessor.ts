// The entries that @lossless-claude/lcm leaves in the client's settings.
import { PLUGIN_ID } from "../wiring.ts";
import { enabledPlugins, toCommandLine } from "./entries.ts";

export const PREDECESSOR = "@lossless-claude/lcm";
export const PREDECESSOR_SERVER_NAMES = ["lcm", "lossless-claude"];

const PROGRAM = String.raw`(?:^|[\s"'/\\])(?:lcm|lossless-claude)(?:\.m?js)?["']?`;
const HOOK_COMMANDS = "restore|post-tool|user-prompt|compact --hook|session-end|session-snapshot";
const HOOK = new RegExp(String.raw`${PROGRAM} (?:${HOOK_COMMANDS})(?:\s|$)`);
/** Its early releases ran a bare `lcm compact` before compaction. */
const EARLY_COMPACT_HOOK = new RegExp(`${PROGRAM} compact$`);
const SERVER = new RegExp(`${PROGRAM} mcp$|lossless-claude`);

export function isPredecessorHandler(handler: unknown): boolean {
  return [HOOK, EARLY_COMPACT_HOOK].some((pattern) => pattern.test(toCommandLine(handler)));
}

export function isPredecessorServer(entry: unknown): boolean {
  return SERVER.test(toCommandLine(entry));
}

export function predecessorPlugins(settings: unknown): string[] {
  return ["lcm", "lossless-claude"].flatMap((name) => enabledPlugins(settings, name)).filter((id) => id !== PLUGIN_ID);
}
