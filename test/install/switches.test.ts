// Settings that switch lcm off although it is installed.
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { diagnose } from "../../src/agents/claude-code/setup/diagnose.ts";
import { withClientFiles } from "./client-files.ts";

/** The problems that are found with these files, by their paths under the scratch home. */
function findProblems(files) {
  const box = withClientFiles();
  for (const [path, content] of Object.entries(files)) box.write(join(box.home, path), content);
  box.run(["install"]);
  vi.stubEnv("CLAUDE_CONFIG_DIR", box.env.CLAUDE_CONFIG_DIR);
  onTestFinished(() => void vi.unstubAllEnvs());
  return diagnose([box.project], join(box.home, "managed")).problems.map(({ message }) => message);
}

test.each([
  ".claude/settings.json",
  ".claude/remote-settings.json",
  "shop/.claude/settings.json",
  "shop/.claude/settings.local.json",
  "managed/managed-settings.json",
  "managed/managed-settings.d/10-hooks.json",
])("each setting in %s is named, with the file", (file) => {
  const settings = {
    disableAllHooks: true,
    allowManagedHooksOnly: true,
    disabledMcpServers: ["docs", "lcm"],
    deniedMcpServers: [{ serverName: "lcm" }],
  };
  expect(findProblems({ [file]: `\ufeff${JSON.stringify(settings)}` })).toEqual(
    Object.keys(settings).map((key) => expect.stringMatching(`^${key} .*/${file}`)),
  );
});

test("a flag that a stronger scope turns off, and a list of other servers, are no problem", () => {
  const files = {
    "shop/.claude/settings.json": { disableAllHooks: true, disabledMcpServers: ["docs"] },
    "shop/.claude/settings.local.json": { disableAllHooks: false },
  };
  expect(findProblems(files)).toEqual([]);
});

test("doctor fails in the project whose server was switched off in /mcp, and under a subfolder's settings", () => {
  const box = withClientFiles();
  box.git(box.project, "init", "-q");
  box.write(box.stateFile, { projects: { [box.project]: { disabledMcpServers: ["lcm"] } } });
  box.write(join(box.project, "web/.claude/settings.json"), { disableAllHooks: true });
  box.run(["install"]);
  expect(box.attempt(["doctor"], { cwd: join(box.project, "web") })).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/✗ hooks +disableAllHooks .*✗ hooks +disabledMcpServers /s),
  });
});
