import { parse } from "node:path";
import { fileURLToPath } from "node:url";
import { version } from "../../package.json";
import type { Home } from "./home.ts";

export const VERSION: string = version;

/** The name under which agents know `lcm mcp`. */
export const SERVER_NAME = "lcm";
/** The tool by which the model proposes a rule. */
export const LEARN_TOOL = "lcm_learn";
/** The MCP server's unlisted tool, which takes a hook's payload. */
export const HOOK_TOOL = "lcm_hook";

/** The absolute path of `lcm.cjs`. Bundles lie two folders below it, as this file does. */
export function launcherPath(): string {
  return fileURLToPath(new URL("../../lcm.cjs", import.meta.url));
}

/** A file of the running build: a worker thread, the tools' listing, or the dashboard's script or styles. */
export function bundlePath(name: "worker.mjs" | "reader.mjs" | "tools.json" | "ui.js" | "ui.css"): string {
  return fileURLToPath(new URL(name, import.meta.url));
}

/** Starts a command that outlives this process. If it cannot start, the next session tries again. */
export function startDetached({ root }: Home, args: string[]): void {
  // Loaded here because few runs get this far, and the module costs every hook 2 ms.
  const { spawn }: typeof import("node:child_process") = require("node:child_process");
  const child = spawn(process.execPath, [launcherPath(), ...args], {
    cwd: parse(root).root,
    env: { ...process.env, LCM_HOME: root },
    detached: true,
    windowsHide: true,
    stdio: "ignore",
  });
  child.on("error", () => {}).unref();
}
