// Finds lcm's entries in the layout that several agents use for hooks: events, then groups, then handlers.
import { HOOK_TOOL } from "../lib/installation.ts";
import { asArray, asObject, asText, type JsonObject } from "../lib/json.ts";
import type { Program } from "./program.ts";
import type { SettingsFile } from "./settings-file.ts";

const LCM_COMMAND = /[\s\\/]lcm\.[cm]js["']? (hook|mcp)(?:\s|$)/;

export type HandlerPath = ["hooks", event: string, group: number, "hooks", index: number];

/** A hook handler, and the keys that lead to it from the top of its file. */
interface PlacedHandler {
  path: HandlerPath;
  handler: unknown;
}

export function hasLcmHooks(hookFile: JsonObject): boolean {
  return listHandlers(hookFile).some(({ handler }) => isLcmHandler(handler));
}

/** Every hook handler in a settings file or a plugin's manifest. */
export function listHandlers(settings: unknown): PlacedHandler[] {
  return Object.entries(asObject(asObject(settings).hooks)).flatMap(([event, groups]) =>
    asArray(groups).flatMap((group, groupIndex) =>
      asArray(asObject(group).hooks).map(
        (handler, index): PlacedHandler => ({
          path: ["hooks", event, groupIndex, "hooks", index],
          handler,
        }),
      ),
    ),
  );
}

/** The program of a hook or server entry, when it runs that subcommand of some copy of lcm. */
export function findLcmProgram(entry: unknown, subcommand: "hook" | "mcp"): Program | undefined {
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
  return isWarmHandler(handler) || findLcmProgram(handler, "hook") !== undefined;
}

/** Returns how many were removed. A group is removed with its last handler. */
export function removeHandlers(
  settings: SettingsFile,
  shouldGo: (handler: unknown, path: HandlerPath) => boolean,
): number {
  const leaving = listHandlers(settings.value).filter(({ handler, path }) => shouldGo(handler, path));
  // Last first, so that the paths of the others stay true.
  for (const { path } of leaving.toReversed()) {
    const [, event, groupIndex] = path;
    const group = asArray(asObject(settings.value.hooks)[event])[groupIndex];
    settings.remove(asArray(asObject(group).hooks).length > 1 ? path : path.slice(0, 3));
  }
  return leaving.length;
}
