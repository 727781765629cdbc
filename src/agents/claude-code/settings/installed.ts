import { readJsonObject } from "../../../lib/files.ts";
import { handlersIn, isLcmHandler } from "./entries.ts";
import { settingsFile } from "./files.ts";

/** Whether the hooks of `lcm install` are active, so that the plugin should stay silent. Never throws. */
export function isInstalledInSettings(): boolean {
  try {
    return handlersIn(readJsonObject(settingsFile())).some(({ handler }) => isLcmHandler(handler));
  } catch {
    return false;
  }
}
