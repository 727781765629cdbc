import { chmodSync, existsSync, lstatSync, mkdirSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { transcript } from "../support/transcripts.ts";
import { handlersOf, readJson, withClientFiles } from "./client-files.ts";

const command = (line) => ({ type: "command", command: line });
const THEIRS = {
  model: "sonnet",
  hooks: {
    Stop: [{ hooks: [command("notify-send done")] }],
    PreToolUse: [{ matcher: "Bash", hooks: [command("guard"), command("calcm restore")] }],
    Notification: [],
  },
};
const STATE = { numStartups: 3, mcpServers: { docs: { command: "docs-server" } } };
const pretty = (value, indent = 2) => `${JSON.stringify(value, null, indent)}\n`;

describe("install twice, then uninstall", () => {
  test.each(
    Object.entries({
      "no files": {},
      "other tools' entries": { settings: pretty(THEIRS), state: pretty(STATE) },
      "one line": { settings: JSON.stringify(THEIRS), state: JSON.stringify(STATE) },
      "a BOM, tabs and CRLF": { settings: `\ufeff${pretty(THEIRS, "\t").replaceAll("\n", "\r\n")}` },
      "empty objects": { settings: "{}", state: "{ }\n" },
      "empty files": { settings: "", state: "\n" },
      "empty containers": { settings: '{"hooks": {"Stop": [ ]}}', state: '{\n  "mcpServers": {}\n}' },
    }),
  )("with %s ends as it began", (_name, files) => {
    const box = withClientFiles(files);
    box.run(["install", "--transport", "command"]);
    box.run(["install"]);
    const once = box.texts();
    expect(box.run(["install"])).toContain("already installed");
    expect(box.texts()).toEqual(once);
    expect(box.settings().hooks.SessionStart).toHaveLength(1);
    expect(box.state().mcpServers.lcm.args.at(-1)).toBe("mcp");
    if (files.settings?.includes("\r\n")) expect(once.settings).not.toMatch(/[^\r]\n/);

    expect(box.run(["uninstall"])).not.toContain("Nothing was changed");
    expect(box.texts()).toEqual(files);
    expect(box.run(["uninstall"])).toContain("Nothing was changed");
  });

  test("keeps other tools' entries, and those added meanwhile", () => {
    const box = withClientFiles({ settings: THEIRS, state: STATE });
    box.run(["install"]);
    const settings = box.settings();
    expect(handlersOf(settings)).toEqual(expect.arrayContaining(handlersOf(THEIRS)));
    expect(box.state()).toMatchObject(STATE);

    settings.hooks.SessionStart[0].hooks.push(command("greet"));
    box.write(box.settingsFile, `// Mine.\n${pretty(settings).replace(/\n}\n$/, ", // Last.\n}\n")}`);
    box.run(["uninstall"]);
    const expected = { ...THEIRS, hooks: { ...THEIRS.hooks, SessionStart: [{ hooks: [command("greet")] }] } };
    expect(box.texts().settings).toBe(`// Mine.\n${pretty(expected).replace(/\n}\n$/, ", // Last.\n}\n")}`);
  });

  test("keeps a symbolic link, and its target's mode", () => {
    const box = withClientFiles();
    const target = box.write(join(box.home, "dotfiles/settings.json"), pretty(THEIRS));
    chmodSync(target, 0o640);
    mkdirSync(box.env.CLAUDE_CONFIG_DIR);
    symlinkSync(target, box.settingsFile);
    box.run(["install"]);
    expect(readJson(target).hooks.SessionEnd).toHaveLength(1);
    box.run(["uninstall"]);
    expect(lstatSync(box.settingsFile).isSymbolicLink()).toBe(true);
    expect(statSync(target).mode & 0o777).toBe(0o640);
    expect(box.texts().settings).toBe(pretty(THEIRS));
  });
});

test.each([
  [{ settings: "model = sonnet", state: "{}" }, /settings\.json is not valid JSON \(line 1\)/],
  [{ settings: "{}", state: '{\n"a": ' }, /\.claude\.json is not valid JSON \(line 2\)/],
  [{ settings: "[]" }, /does not hold a JSON object/],
  [{ settings: '{"hooks": {"Stop": "beep"}}' }, /"hooks\.Stop" that is not an array/],
  [{ settings: '{\n// Mine.\n"model": "sonnet"}' }, /comment or a trailing comma.*ignore the whole file \(line 2\)/],
  [{ settings: '{"model": "sonnet",}' }, /comment or a trailing comma/],
  [{ state: '{"mcpServers": {"lcm": {"command": "least-common-multiple"}}}' }, /another MCP server named "lcm"/],
])("%j is refused, and neither file changes", (files, cause) => {
  const box = withClientFiles(files);
  const { status, stderr } = box.attempt(["install"]);
  expect(status).toBe(1);
  expect(stderr).toMatch(cause);
  expect(box.texts()).toEqual(files);
});

test("when the settings cannot be written, the server's entry is taken back", () => {
  const box = withClientFiles({ state: "{}" });
  symlinkSync(join(box.home, "gone/settings.json"), box.settingsFile);
  expect(box.attempt(["install"])).toMatchObject({ status: 1, stderr: expect.stringContaining("cannot be written") });
  expect(box.texts()).toEqual({ state: "{}" });
});

test("--dry-run names the files and writes nothing", () => {
  const box = withClientFiles();
  expect(box.run(["install", "--dry-run"])).toContain(`Would write the hooks to ${box.settingsFile}`);
  expect(readdirSync(box.home)).toEqual(["shop"]);
  box.run(["install"]);
  const installed = box.texts();
  expect(box.run(["uninstall", "--dry-run"])).toContain(`from ${box.stateFile}`);
  expect(box.texts()).toEqual(installed);
});

test("without CLAUDE_CONFIG_DIR, the server goes in the file beside the default folder", () => {
  const box = withClientFiles();
  box.run(["install"], { env: { CLAUDE_CONFIG_DIR: "" } });
  expect(readJson(join(box.home, ".claude.json")).mcpServers).toHaveProperty("lcm");
  expect([existsSync(box.settingsFile), existsSync(box.stateFile)]).toEqual([true, false]);
});

test("--transport command needs no server for any hook", () => {
  const box = withClientFiles();
  box.run(["install", "--transport", "command"]);
  expect(new Set(handlersOf(box.settings()).map(({ type }) => type))).toEqual(new Set(["command"]));
});

test("the predecessor's hooks, server and plugin are replaced, and install says so", () => {
  const old = [
    "lcm restore",
    "lossless-claude compact",
    "lcm compact --hook",
    '"/bin/node" "/opt/lcm/lcm.mjs" post-tool',
  ];
  const kept = ["lcm export > backup.json", "calcm restore"].map(command);
  const box = withClientFiles({
    settings: {
      hooks: { Notification: [{ hooks: [...old.map(command), ...kept] }] },
      mcpServers: { lcm: { command: "lcm", args: ["mcp"] } },
      enabledPlugins: { "lcm@lossless-claude": true, "other@market": true },
    },
    state: { mcpServers: { lcm: { command: "/usr/local/bin/lcm", args: ["mcp"] } } },
  });
  expect(box.run(["install"])).toContain(
    "Replaced @lossless-claude/lcm: 4 hooks removed, 2 MCP servers removed, plugin lcm@lossless-claude disabled.",
  );
  const { hooks, ...rest } = box.settings();
  expect(hooks.Notification).toEqual([{ hooks: kept }]);
  expect(rest).toEqual({ enabledPlugins: { "lcm@lossless-claude": false, "other@market": true } });
  expect(box.state().mcpServers.lcm.args.at(-2)).toMatch(/lcm\.cjs$/);
});

test("install ends with the past sessions, and how to import them", () => {
  const box = withClientFiles();
  const folder = join(box.env.CLAUDE_CONFIG_DIR, "projects", "any");
  for (const cwd of [box.project, box.project, box.folder("blog")]) transcript(folder, { cwd }).user("Hello.");
  expect(box.run(["install"])).toMatch(/Found 3 past sessions in 2 projects\.\n.*`lcm import --all`.*\n$/);
});
