import { fileURLToPath } from "node:url";
import { version } from "../../package.json";

export const VERSION: string = version;

/** The name under which agents know `lcm mcp`. */
export const SERVER_NAME = "lcm";
/** The tool by which the model proposes a rule. */
export const LEARN_TOOL = "lcm_learn";
/** The MCP server's unlisted tool, which takes a hook's payload. */
export const HOOK_TOOL = "lcm_hook";

/** The absolute path of `lcm.mjs`. Bundles lie two folders below it, as this file does. */
export function launcherPath(): string {
  return fileURLToPath(new URL("../../lcm.mjs", import.meta.url));
}

/** A file of the running build: the tools' worker thread or their listing, or the dashboard's script or styles. */
export function bundlePath(name: "worker.mjs" | "tools.json" | "ui.js" | "ui.css"): string {
  return fileURLToPath(new URL(name, import.meta.url));
}
