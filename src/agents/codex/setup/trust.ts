// Codex runs a hook only once the user has trusted it. It records that in config.toml, by the hook's position in its file.
// lcm reads these records and keeps them with their hooks, but never makes one.
import { createHash } from "node:crypto";
import { realpathSync } from "node:fs";
import { join } from "node:path";
import { ifPresent } from "../../../lib/files.ts";
import { asArray, asObject, isObject, type JsonObject } from "../../../lib/json.ts";
import { type HandlerPath, listHandlers, removeHandlers } from "../../hook-file.ts";
import type { SettingsFile } from "../../settings-file.ts";
import { configFolder } from "../client.ts";
import type { ConfigFile } from "./config-file.ts";

const RECORDS = ["hooks", "state"];

export const TRUST_ADVICE = 'Start `codex` and trust them when it says "Hooks need review", or with /hooks.';

/** Whether Codex will run the hook at `path` as it is written now. */
export function isTrusted(config: ConfigFile, hookFile: JsonObject, path: HandlerPath): boolean {
  const [, event, groupIndex, , index] = path;
  const { matcher, hooks } = asObject(asArray(asObject(hookFile.hooks)[event])[groupIndex]);
  const handler = asObject(asArray(hooks)[index]);
  const definition = {
    event_name: toSnakeCase(event),
    matcher,
    hooks: [handler.type === "command" ? { async: false, ...handler } : handler],
  };
  const sorted = JSON.stringify(definition, (_, value) =>
    isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value,
  );
  const hash = `sha256:${createHash("sha256").update(sorted).digest("hex")}`;
  return listRecordPaths(path)
    .map((record) => config.get(...record))
    .some((record) => record.trusted_hash === hash && record.enabled !== false);
}

/** Removes hooks with their records. The hooks after them move up, and would lose their trust if theirs stayed behind. */
export function removeWithTrust(
  hooks: SettingsFile,
  config: ConfigFile,
  shouldGo: (handler: unknown, path: HandlerPath) => boolean,
): void {
  const before = listHandlers(hooks.value);
  const staying = before.filter(({ handler, path }) => !shouldGo(handler, path));
  if (removeHandlers(hooks, shouldGo) === 0) return;
  for (const { path } of before.filter((placed) => !staying.includes(placed))) {
    for (const record of listRecordPaths(path)) config.removeTable(record);
  }
  for (const [index, { path }] of listHandlers(hooks.value).entries()) {
    const former = staying[index]?.path;
    if (!former || former.join() === path.join()) continue;
    for (const [spelling, record] of listRecordPaths(path).entries()) {
      // What is left here is the record of a hook that the user has removed.
      config.removeTable(record);
      config.renameTable(listRecordPaths(former)[spelling] ?? [], record);
    }
  }
  // Codex adds this header along with the first record.
  if (Object.keys(config.get(...RECORDS)).length === 0) config.removeTable(RECORDS);
}

/** Codex resolves links in its folder's path only if `CODEX_HOME` names it, so a record may have either spelling. */
function listRecordPaths([, event, group, , index]: HandlerPath): string[][] {
  const folder = configFolder();
  const folders = new Set([folder, ifPresent(folder, () => realpathSync(folder)) ?? folder]);
  return [...folders].map((each) => [
    ...RECORDS,
    [join(each, "hooks.json"), toSnakeCase(event), group, index].join(":"),
  ]);
}

function toSnakeCase(event: string): string {
  return event.replace(/\B[A-Z]/g, "_$&").toLowerCase();
}
