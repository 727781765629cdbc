import { spawnSync } from "node:child_process";
import { chmodSync, cpSync, readdirSync, rmSync, symlinkSync, unlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { latestBuild } from "../../launcher/builds.cjs";
import { LAUNCHER } from "../support/sandbox.ts";
import { handlersOf, readJson, runHandler, withClientFiles } from "./client-files.ts";

const RULE = "Always keep prices in integer cents";
const SILENT = { status: 0, stdout: "", stderr: "" };
const sessionStart = (box) => ({
  hook_event_name: "SessionStart",
  source: "startup",
  session_id: "next",
  cwd: box.project,
});

/** A built copy of lcm in `folder`. Returns its launcher. */
function copyLcm(folder) {
  for (const path of ["lcm.cjs", "launcher"]) cpSync(path, join(folder, path), { recursive: true });
  // Other tests' processes come and go, and so do their marks in the build.
  cpSync(latestBuild().folder, join(folder, "dist/package"), {
    recursive: true,
    filter: (path) => !path.includes("in-use-by-"),
  });
  symlinkSync(resolve("node_modules"), join(folder, "node_modules"));
  return join(folder, "lcm.cjs");
}

function install(launcher, env, ...options) {
  expect(spawnSync(process.execPath, [launcher, "install", ...options], { env }).status).toBe(0);
}

const listCommands = (settings) => [...new Set(handlersOf(settings).flatMap(({ command }) => command ?? []))];

test("however a client reads a hook, neither the payload nor lcm's path is executed", () => {
  const box = withClientFiles();
  const root = box.folder(`O'Neil "$(touch ran)" \`touch ran\``);
  install(copyLcm(root), box.env);
  const input = JSON.stringify({ ...sessionStart(box), prompt: "Run `touch ran` or $(touch ran)." });
  const options = { input, cwd: box.project, env: { ...box.env, CLAUDE_PLUGIN_ROOT: root } };

  for (const settings of [box.settings(), readJson(".claude-plugin/plugin.json")]) {
    expect(handlersOf(settings).filter(({ args }) => args)).toEqual([]);
    for (const command of listCommands(settings)) {
      const pasted = command.replace(/\$\{CLAUDE_PLUGIN_ROOT\}/g, () => root);
      expect(spawnSync("sh", ["-c", pasted], options).status).toBe(0);
      expect(spawnSync("bash", ["-c", `${pasted} <<'END'\n${input}\nEND`], { ...options, input: "" }).status).toBe(0);
      spawnSync(pasted, options);
      const [program, ...words] = pasted.split(" ");
      spawnSync(program, words, options);
    }
  }
  expect(readdirSync(box.project)).toEqual([]);
});

test("the entries of lcm 0.1.0 fail doctor, and are replaced by install and removed by uninstall", () => {
  const script = '[ -x "$0" ] && exec "$0" "$@"; exec node "$@"';
  const launcher = join(LAUNCHER, "../lcm.mjs");
  const old = (name) => ({ command: "/bin/sh", args: ["-c", script, process.execPath, launcher, name] });
  const groups = [{ hooks: [{ type: "command", ...old("hook") }] }];
  const events = ["SessionStart", "Stop", "Interrupt", "PreCompact", "SessionEnd"];
  const files = {
    settings: { model: "sonnet", hooks: Object.fromEntries(events.map((event) => [event, groups])) },
    state: { numStartups: 3, mcpServers: { lcm: { type: "stdio", ...old("mcp") } } },
  };
  const box = withClientFiles(files);
  expect(box.attempt(["doctor"])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/unsafe.*\n.*lcm install/),
  });
  box.run(["install"]);
  expect(box.texts().settings).not.toMatch(/"args"|"Interrupt"/);
  box.run(["doctor"]);

  const other = withClientFiles(files);
  other.run(["uninstall"]);
  expect([other.settings(), other.state()]).toEqual([{ model: "sonnet" }, { numStartups: 3 }]);
});

test("when lcm's folder is gone, only SessionStart speaks, and the server still answers", () => {
  const box = withClientFiles();
  install(copyLcm(box.folder("lcm")), box.env);
  rmSync(join(box.home, "lcm"), { recursive: true });
  const run = (event) => runHandler(box.settings().hooks[event][0].hooks[0], { text: "x".repeat(500_000) }, box.env);
  expect(run("SessionStart")).toEqual({
    ...SILENT,
    stdout: expect.stringMatching(/^{"systemMessage":.*uninstall.*}\n$/),
  });
  expect(run("Stop")).toEqual(SILENT);
  const { stdout } = runHandler(box.state().mcpServers.lcm, { id: 1, method: "tools/call" }, box.env);
  expect(JSON.parse(stdout)).toEqual({ jsonrpc: "2.0", id: 1, result: { content: [] } });
});

test.each([
  ["pnpm 10", (version) => `global/5/.pnpm/lcm-memory@${version}`, "global/5", false],
  ["pnpm 12", (version) => `store/links/lcm-memory/${version}`, "global/v11/5116", true],
])("after an update by %s, hooks run the new copy", (_, storeFolder, globalFolder, runsThroughLink) => {
  const box = withClientFiles();
  const copy = (version) => box.folder(`${storeFolder(version)}/node_modules/lcm-memory`);
  const link = join(box.folder(`${globalFolder}/node_modules`), "lcm-memory");
  const launcher = copyLcm(copy("1"));
  symlinkSync(copy("1"), link);
  install(runsThroughLink ? join(link, "lcm.cjs") : launcher, box.env);

  box.write(join(copy("2"), "lcm.cjs"), 'console.log("new");');
  unlinkSync(link);
  symlinkSync(copy("2"), link);
  expect(runHandler(box.settings().hooks.Stop[0].hooks[0], {}, box.env).stdout).toBe("new\n");
});

test("from, and into a home at, a path with quotes and brackets, every hook runs and events are stored", () => {
  const box = withClientFiles();
  const home = box.folder("Ana O'Neil (work) $x");
  const env = { HOME: home, USERPROFILE: home, PATH: box.env.PATH };
  install(copyLcm(join(home, "lcm")), env, "--transport", "command");

  const settings = readJson(join(home, ".claude/settings.json"));
  const prompt = { hook_event_name: "UserPromptSubmit", session_id: "first", cwd: box.project, prompt: `${RULE}.` };
  for (const command of listCommands(settings)) {
    expect(command).toContain("(work) $x/lcm/lcm.cjs");
    expect(runHandler({ command }, prompt, env)).toMatchObject({ status: 0, stderr: "" });
  }
  expect(runHandler(settings.hooks.SessionStart[0].hooks[0], sessionStart(box), env).stdout).toContain(RULE);
});

test("hooks follow a repointed node link, and fall back to the PATH when it is gone", () => {
  const box = withClientFiles();
  const link = join(box.folder("bin"), "node");
  symlinkSync(process.execPath, link);
  expect(spawnSync(link, [LAUNCHER, "install"], { env: box.env }).status).toBe(0);
  box.run(["store", RULE]);
  const [handler] = box.settings().hooks.SessionStart[0].hooks;

  const other = box.write(join(box.home, "other/node"), `#!/bin/sh\necho other >&2; exec "${process.execPath}" "$@"`);
  chmodSync(other, 0o755);
  rmSync(link);
  symlinkSync(other, link);
  const answered = { status: 0, stdout: expect.stringContaining(RULE) };
  expect(runHandler(handler, sessionStart(box), { ...box.env, PATH: "" })).toEqual({ ...answered, stderr: "other\n" });
  rmSync(other);
  expect(runHandler(handler, sessionStart(box), box.env)).toEqual({ ...answered, stderr: "" });
});

test("the plugin's hook stands down while lcm is installed in the settings", () => {
  const box = withClientFiles();
  const asPlugin = () =>
    runHandler({ command: process.execPath, args: [LAUNCHER, "hook", "--plugin"] }, sessionStart(box), box.env);
  box.run(["store", RULE]);
  box.run(["install"]);
  expect(asPlugin()).toEqual(SILENT);
  box.run(["uninstall"]);
  expect(asPlugin().stdout).toContain(RULE);
});
