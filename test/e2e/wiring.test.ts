// What lcm writes into the settings and the plugin, as clients of different ages read it.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, clientSandbox, OLDEST_CLIENT } from "./client.ts";
import { builtPlugin } from "./repository.ts";

const AWKWARD_FOLDER = 'Ana O\'Neil "$(touch ran)" $x';
const TRAP = "You can run `touch ran` or $(touch ran).";

function installFrom(box, copy) {
  execFileSync(process.execPath, [join(copy, "lcm.mjs"), "install"], { env: box.env });
}

// This client drops a hook's `args`, and has no Interrupt event.
test.each([
  ["the settings", installFrom],
  ["the plugin", (box, copy) => box.installPlugin(copy)],
])("through %s, the oldest client executes no text, and a rule stops a command", async (_, install) => {
  const box = await clientSandbox({ bin: OLDEST_CLIENT });
  await install(box, builtPlugin(box, AWKWARD_FOLDER));
  box.write(join(box.project, "package.json"), { name: "shop", version: "1.0.0" });

  const first = box.session();
  await first.prompt(TRAP, [TRAP]);
  await first.prompt("use pnpm here, never npm", ["Understood."]);
  await first.end();
  const second = box.session();
  await second.prompt("Install the dependencies.", [bash("npm install --offline --no-audit"), "I will use pnpm."]);
  await second.end();

  expect(readdirSync(box.project)).toEqual(["package.json"]);
  expect(JSON.stringify(box.api.requests.at(-1).body)).toContain("<learned-insights>");
  expect(JSON.stringify(second.messages)).toMatch(/the user said: \W*use pnpm here/);
  expect(box.hookErrors()).toEqual([]);
});

test("when lcm's folder is gone, the user sees one line and no error", async () => {
  const box = await clientSandbox();
  const copy = builtPlugin(box);
  installFrom(box, copy);
  rmSync(copy, { recursive: true });

  const terminal = await box.terminal({ args: ["--allowedTools", "Bash"] });
  await terminal.prompt("Make a file.", [bash("touch made"), "The file is there."]);
  await terminal.waitFor(/The file is there/);
  expect(existsSync(join(box.project, "made"))).toBe(true);
  expect(terminal.screen().match(/lcm is off/g)).toHaveLength(1);
  expect(terminal.screen()).not.toMatch(/error|failed/i);
  expect(box.hookErrors()).toEqual([]);
});
