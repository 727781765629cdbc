import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { sandbox } from "../support/sandbox.ts";

/** A sandbox whose client has these files, given as text or as values. */
export function withClientFiles(files = {}) {
  const box = sandbox();
  const settingsFile = join(box.env.CLAUDE_CONFIG_DIR, "settings.json");
  const stateFile = join(box.env.CLAUDE_CONFIG_DIR, ".claude.json");
  if (files.settings !== undefined) box.write(settingsFile, files.settings);
  if (files.state !== undefined) box.write(stateFile, files.state);
  const textOf = (file) => (existsSync(file) ? readFileSync(file, "utf8") : undefined);
  return {
    ...box,
    settingsFile,
    stateFile,
    texts: () => ({ settings: textOf(settingsFile), state: textOf(stateFile) }),
    settings: () => readJson(settingsFile),
    state: () => readJson(stateFile),
  };
}

export const readJson = (file) => JSON.parse(new TextDecoder().decode(readFileSync(file)));

export const handlersOf = (settings) =>
  Object.values(settings.hooks)
    .flat()
    .flatMap(({ hooks }) => hooks);

/** Runs a written hook as the client does: through a shell, unless it has `args`. */
export function runHandler({ command, args }, payload, env) {
  const { status, stdout, stderr } = spawnSync(command, args ?? [], {
    shell: !args,
    input: JSON.stringify(payload),
    env,
    encoding: "utf8",
  });
  return { status, stdout, stderr };
}
