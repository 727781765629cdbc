import { settingsFile } from "../../../agents/claude-code/settings/files.ts";
import type { Wired } from "../../../agents/claude-code/settings/wired.ts";
import { pluginWiring } from "../../../agents/claude-code/wiring.ts";
import { readJsonObject, readText } from "../../../lib/files.ts";
import { parseJson } from "../../../lib/json.ts";
import { type Check, checksOf, type Finding, fail, pass, warn } from "../check.ts";
import { rehearseHook, rehearseServer } from "../rehearsal.ts";

/** Whether lcm is wired into Claude Code, and whether what is wired there works. */
export async function clientChecks(wired: Wired | undefined, hooksRanLately: boolean): Promise<Check[]> {
  if (!wired) return checksOf("Claude Code", { hooks: notWired(hooksRanLately) });
  const cure =
    wired.source === "plugin" ? "Reinstall the plugin, or run `lcm install`." : "Run `lcm install` to write it anew.";
  const [hook, server] = await Promise.all([hookCommand(wired, cure), mcpServer(wired, cure)]);
  return checksOf("Claude Code", { hooks: wiring(wired, cure), "hook-command": hook, "mcp-server": server });
}

function notWired(hooksRanLately: boolean): Finding {
  const file = settingsFile();
  const text = readText(file)?.trim();
  if (text && parseJson(text) === undefined) {
    return fail(`${file} is not valid JSON, so Claude Code ignores its hooks.`, "Mend it, then run `lcm install`.");
  }
  if (!hooksRanLately) return fail(`lcm is not installed: ${file} has none of its hooks.`, "Run `lcm install`.");
  const message = `lcm is not installed in ${file}, though its hooks ran in the last day. They cannot be tested.`;
  return warn(message, "Run `lcm install`, unless you wire them in another way.");
}

function wiring({ events, hooks, source }: Wired, cure: string): Finding {
  if (readJsonObject(settingsFile()).disableAllHooks === true) {
    return fail("Claude Code runs no hooks, because disableAllHooks is set.", `Remove it from ${settingsFile()}.`);
  }
  if (hooks.some(({ args }) => args) && process.platform !== "win32") {
    const danger = "A client that drops their `args` can execute text from the conversation";
    return fail(`The hooks were written by an earlier lcm, and are unsafe. ${danger}.`, cure);
  }
  const missing = Object.keys(pluginWiring().hooks).filter((event) => !events.includes(event));
  if (missing.length) return fail(`The wiring lacks hooks for ${missing.join(", ")}.`, cure);
  return pass(`Installed ${source === "plugin" ? "by the plugin" : `in ${settingsFile()}`}.`);
}

async function hookCommand({ hooks, env }: Wired, cure: string): Promise<Finding> {
  const trouble = hooks.length
    ? (await Promise.all(hooks.map((hook) => rehearseHook(hook, env)))).find(Boolean)
    : "it is missing";
  if (trouble) return fail(`The hook command is broken: ${trouble}.`, cure);
  return pass("It learned a rule and recalled it, in a temporary store.");
}

async function mcpServer({ server, transport }: Wired, cure: string): Promise<Finding> {
  const trouble = server ? await rehearseServer(server) : "it is not registered";
  if (!trouble) return pass("It learned, recalled and found a rule, in a temporary store.");
  // With the command transport, only the model's tools depend on it.
  return (transport === "mcp" ? fail : warn)(`The MCP server is broken: ${trouble}.`, cure);
}
