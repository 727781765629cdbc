// Tells lcm's entries in the client's settings from everyone else's.
import { asArray, asObject, asText } from "../../../lib/json.ts";
import type { Program } from "../../program.ts";
import { HOOK_TOOL } from "../wiring.ts";

const LCM_COMMAND = /[\s\\/]lcm\.mjs["']? (hook|mcp)(?:\s|$)/;

/** A hook handler, and the keys that lead to it from the top of its file. */
interface PlacedHandler {
  path: (string | number)[];
  handler: unknown;
}

/** Every hook handler in a settings file or a plugin's manifest. */
export function handlersIn(settings: unknown): PlacedHandler[] {
  return Object.entries(asObject(asObject(settings).hooks)).flatMap(([event, groups]) =>
    asArray(groups).flatMap((group, groupIndex) =>
      asArray(asObject(group).hooks).map((handler, index) => ({
        path: ["hooks", event, groupIndex, "hooks", index],
        handler,
      })),
    ),
  );
}

/** The program of a hook or server entry, when it runs that subcommand of some copy of lcm. */
export function lcmProgram(entry: unknown, subcommand: "hook" | "mcp"): Program | undefined {
  const command = asText(asObject(entry).command);
  if (!command || LCM_COMMAND.exec(toCommandLine(entry))?.[1] !== subcommand) return undefined;
  const { args } = asObject(entry);
  return { command, args: Array.isArray(args) ? args.map(String) : undefined };
}

/** An entry's command and arguments as one text, to match against. It is not fit to run. */
export function toCommandLine(entry: unknown): string {
  const { command, args } = asObject(entry);
  return [command, ...asArray(args)].join(" ");
}

export function isWarmHandler(handler: unknown): boolean {
  return asObject(handler).tool === HOOK_TOOL;
}

export function isLcmHandler(handler: unknown): boolean {
  return isWarmHandler(handler) || lcmProgram(handler, "hook") !== undefined;
}

/** The ids, such as `name@marketplace`, under which the plugin with this name is enabled. */
export function enabledPlugins(settings: unknown, name: string): string[] {
  const plugins = asObject(asObject(settings).enabledPlugins);
  return Object.keys(plugins).filter((id) => id.startsWith(`${name}@`) && plugins[id] === true);
}
