// The mod that lends reflection the session's login. The client loads any plugin that lies in its `skills` folder.
import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { readText, writePrivateFile } from "../../../lib/files.ts";
import type { Home } from "../../../lib/home.ts";
import { IDLE_MS, locateProgramFile, REQUEST_TIMEOUT_MS } from "../../../reflect/schedule.ts";
import type { ModSetup, Plan } from "../../setup.ts";
import { AGENT_ID, configFolder } from "../client.ts";

const NAME = "lcm-reflection";
const SCRIPT = "hooks/mod.js";

/** It only carries text between lcm and the model. What is sent, when, and what is believed is decided by lcm. */
function renderScript(home: Home): string {
  return `// Written by lcm. Remove it with: lcm reflect --off
const HOME = ${JSON.stringify(home.root)};
const PROGRAM_FILE = ${JSON.stringify(locateProgramFile(home))};
let idleTimer;

async function runLcm($, step, stdin) {
  const program = JSON.parse(await $.fs.read(PROGRAM_FILE));
  const init = { cwd: await $.session.root(), env: { LCM_HOME: HOME }, stdin };
  const { stdout } = await $.process.run([...program, "reflect", step, "--agent", "${AGENT_ID}"], init);
  return stdout.trim();
}

async function reflect($) {
  const next = await runLcm($, "--next", "");
  if (!next) return;
  const { ticket, model, system, prompt, maxTokens } = JSON.parse(next);
  const reply = await $.model
    .complete({ model: model || "haiku", effort: "low", system, prompt, maxTokens, timeoutMs: ${REQUEST_TIMEOUT_MS} })
    .catch(() => ({ reason: "the model is not allowed, see reflection.sessionModel" }));
  const { input_tokens = 0, output_tokens = 0, cache_read_input_tokens = 0, cache_creation_input_tokens = 0 } = reply.usage ?? {};
  const tokens = input_tokens + output_tokens + cache_read_input_tokens + cache_creation_input_tokens;
  const isDown = !reply.isAnswered && reply.reason !== "empty-reply";
  const failure = isDown ? ("The session's model gave no answer (" + reply.reason + " " + (reply.status ?? "")).trim() + ")." : undefined;
  const receipt = await runLcm($, "--answer", JSON.stringify({ ticket, text: reply.text, tokens, failure }));
  if (receipt) $.ui.log(receipt);
}

export function register(on) {
  on("session.start", ($, e, next) => {
    reflect($).catch(() => {});
    return next(e);
  });
  on("turn.complete", ($, e, next) => {
    if (e.agentId) return next(e);
    $.session.waitUntil(reflect($).catch(() => {}));
    idleTimer?.cancel();
    idleTimer = $.clock.after(${IDLE_MS + 5000}, () => reflect($).catch(() => {}));
    return next(e);
  });
}
`;
}

function listFiles(home: Home): [name: string, content: string][] {
  return [
    [SCRIPT, renderScript(home)],
    ["hooks/hooks.json", JSON.stringify({ modules: ["./mod.js"] })],
    [".claude-plugin/plugin.json", JSON.stringify({ name: NAME, description: "Lets lcm reflect on finished turns" })],
  ];
}

function locateFolder(): string {
  return join(configFolder(), "skills", NAME);
}

function findInstallTime(home: Home): number | undefined {
  const isCurrent = listFiles(home).every(([name, content]) => readText(join(locateFolder(), name)) === content);
  return isCurrent ? statSync(join(locateFolder(), SCRIPT)).mtimeMs : undefined;
}

function toPlan(isNeeded: boolean, change: () => void): Plan {
  const changes = isNeeded ? [{ what: "the reflection mod", file: locateFolder() }] : [];
  return { changes, notes: [], apply: () => isNeeded && change() };
}

export const mod: ModSetup = {
  install: (home) =>
    toPlan(findInstallTime(home) === undefined, () => {
      for (const [name, content] of listFiles(home)) writePrivateFile(join(locateFolder(), name), content);
    }),
  uninstall: () =>
    toPlan(statSync(locateFolder(), { throwIfNoEntry: false }) !== undefined, () =>
      rmSync(locateFolder(), { recursive: true }),
    ),
  findInstallTime,
  advice: "Mods need Claude Code 2.1.287 or later and a restart, and an organisation or Anthropic can switch them off.",
};
