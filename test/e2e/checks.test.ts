import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, clientSandbox } from "./client.ts";
import { allow } from "./rig/driver.mjs";
import { shownText } from "./rig/mock-api.mjs";

const RULE = "use pnpm here, never npm";
const SEED = `#!/bin/sh
[ "$1" = --create-schema ] || { echo "Error: ENOSCHEMA the schema does not exist" >&2; exit 1; }
`;

/** A scripted step that notes what the model has been shown since its last reply, and then takes `step`. */
const noting = (seen, step) => (body) => {
  const since = body.messages.findLastIndex(({ role }) => role === "assistant");
  seen.push(shownText({ messages: body.messages.slice(since + 1) }));
  return step;
};

test.each(["mcp", "command"])("over %s, a rule from one session stops a command in the next", async (transport) => {
  const box = await clientSandbox();
  box.run(["install", "--transport", transport]);
  box.write(join(box.project, "package.json"), { name: "shop", version: "1.0.0" });
  const hasRun = () => existsSync(join(box.project, "package-lock.json"));
  const install = bash("npm install --offline --no-audit");

  const first = box.session();
  await first.prompt("Hello.", ["Hello."]);
  await first.prompt(RULE, ["Understood."]);
  await first.end();

  // The client would run any command unasked, so a question can only be lcm's.
  const questions = [];
  const onPermission = (request) => {
    questions.push({ reason: JSON.stringify(request), hadRun: hasRun() });
    return allow(request);
  };
  box.write(join(box.project, ".claude/settings.local.json"), { permissions: { allow: ["Bash"] } });
  const seen = [];
  const second = box.session({ onPermission });
  await second.prompt("Install the dependencies.", [install, noting(seen, "I will use pnpm.")]);
  expect(hasRun()).toBe(false);
  expect(seen[0]).toMatch(new RegExp(`On \\d{4}-\\d\\d-\\d\\d the user said: \\\\?"${RULE}`));
  expect(questions).toEqual([]);

  await second.prompt("Try harder.", [install, "Installed."]);
  await second.end();
  expect(questions).toEqual([{ reason: expect.stringContaining(RULE), hadRun: false }]);
  expect(hasRun()).toBe(true);
  expect(box.api.unused()).toEqual([]);
  expect(box.hookErrors()).toEqual([]);
});

test("when a known failure recurs, its fix arrives with the error", async () => {
  const box = await clientSandbox();
  box.run(["install"]);
  chmodSync(box.write(join(box.project, "seed.sh"), SEED), 0o755);

  const first = box.session({ onPermission: allow });
  await first.prompt("Hello.", ["Hello."]);
  await first.prompt("Fill the database.", [bash("./seed.sh"), bash("./seed.sh --create-schema"), "Filled."]);
  await first.end();

  const seen = [];
  const second = box.session({ onPermission: allow });
  await second.prompt("Start afresh.", [bash("./seed.sh"), noting(seen, "I know this one.")]);
  await second.end();
  expect(seen[0]).toContain("the schema does not exist");
  expect(seen[0]).toContain("./seed.sh --create-schema");
  expect(box.hookErrors()).toEqual([]);
});

test("the user is asked first where a rule says so, and an edit is stopped for what it adds", async () => {
  const box = await clientSandbox();
  box.run(["install"]);
  box.run(["store", "never run `touch released` without asking me"]);
  box.run(["store", "never use console.log"]);
  box.write(join(box.project, ".claude/settings.local.json"), { permissions: { allow: ["Bash", "Write", "Edit"] } });
  const file = join(box.project, "app.js");
  const write = (content) => ({ tool: "Write", input: { file_path: file, content } });
  const edit = { tool: "Edit", input: { file_path: file, old_string: "run()", new_string: "console.log(run())" } };
  const questions = [];
  const onPermission = (request) => {
    questions.push(JSON.stringify(request));
    return allow(request);
  };

  const seen = [];
  const session = box.session({ onPermission });
  await session.prompt("Hello.", ["Hello."]);
  await session.prompt("Write the app.", [
    write("console.log(1)"),
    noting(seen, write("run() // console.log")),
    "Done.",
  ]);
  expect(seen).toEqual([expect.stringContaining("stopped by rule")]);
  expect(readFileSync(file, "utf8")).toBe("run() // console.log");

  // Another call is denied too. Only when the agent repeats it is the user asked.
  await session.prompt("Go on.", [{ tool: "Read", input: { file_path: file } }, edit, edit, "Done."]);
  expect(questions.splice(0)).toEqual([expect.stringContaining("never use console.log")]);

  await session.prompt("Finish up.", [bash("touch released"), "Shall I run `touch released` once more?"]);
  expect(questions).toEqual([expect.stringContaining("says to ask you")]);
  await session.prompt("yes", [bash("touch released"), "Done."]);
  await session.end();
  expect(questions).toHaveLength(1);
  expect(box.api.unused()).toEqual([]);
  expect(box.hookErrors()).toEqual([]);
});
