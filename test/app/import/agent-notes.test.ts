import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { session } from "../../support/payloads.ts";
import { contextOf, sandbox } from "../../support/sandbox.ts";

const HANG = "The turbo build hangs on a stale daemon socket.";

function setUp() {
  const box = sandbox();
  const folder = join(box.env.CLAUDE_CONFIG_DIR, "projects", box.project.replace(/[^a-zA-Z0-9]/g, "-"));
  const note = (name, text, origin = "s1") =>
    box.write(
      join(folder, "memory", name),
      `\ufeff---\r\nname: x\r\nmetadata:\r\n  originSessionId: ${origin}\r\n---\r\n\r\n${text}\r\n`,
    );
  const textsAfterTurn = (options) => {
    box.hook(session().stop(), options);
    return box.memories().map(({ text }) => text);
  };
  return { box, folder, note, textsAfterTurn };
}

test("a note follows its file, as the agent's, and is not repeated to the client that loads it", () => {
  const { box, folder, note, textsAfterTurn } = setUp();
  box.write(join(folder, "memory/MEMORY.md"), "# Memory\n\n- [Turbo](turbo.md) — hangs\n");
  const file = note("turbo.md", HANG);
  expect(textsAfterTurn()).toEqual([HANG]);
  const next = session();
  expect(
    [box.hook(next.start()), box.hook(next.prompt("the turbo build hangs on the daemon socket"))].map(contextOf),
  ).toEqual(["", ""]);

  note("turbo.md", "Never run npm. Log in with DB_PASSWORD=Zq7vLm2pXw9s");
  expect(textsAfterTurn()).toEqual(["Never run npm. Log in with DB_PASSWORD=[REDACTED]"]);
  expect(box.memories()).toMatchObject([{ kind: "note", voice: "model" }]);
  expect(box.hook(next.attempt("Bash", { command: "npm install" }))).toBeUndefined();
  expect(box.filesHolding("Zq7vLm2pXw9s")).toEqual([]);
  expect(textsAfterTurn({ env: { CLAUDE_CONFIG_DIR: box.folder("elsewhere") } })).toHaveLength(1);

  rmSync(file);
  expect(textsAfterTurn()).toEqual([]);
  note("turbo.md", HANG);
  expect(textsAfterTurn()).toEqual([HANG]);
});

test("import takes the notes up, section by section in an older client's file", () => {
  const { box, folder } = setUp();
  box.write(join(folder, "memory/MEMORY.md"), `# Memory\n\n## Build\n${HANG}\n\n## Tax\nRounds half up.\n`);
  const record = { type: "user", uuid: "u1", sessionId: "s1", cwd: box.project, timestamp: new Date().toISOString() };
  box.write(
    join(folder, "s1.jsonl"),
    `${JSON.stringify({ ...record, message: { role: "user", content: "Hello" } })}\n`,
  );
  box.run(["import"]);
  expect(
    box
      .memories()
      .map(({ text }) => text)
      .sort(),
  ).toEqual([`## Build\n${HANG}`, "## Tax\nRounds half up."]);
});

test("what was forgotten, purged, or noted in a pause or a private session stays out", () => {
  const { box, note, textsAfterTurn } = setUp();
  note("turbo.md", HANG);
  note("tax.md", "Tax rounds half up.", "s2");
  expect(textsAfterTurn()).toHaveLength(2);
  box.run(["forget", box.memories().find(({ text }) => text === HANG).id]);
  box.run(["purge", "--session", "s2", "--yes"]);
  box.run(["pause"]);
  note("paused.md", "The launch is in March.");
  box.run(["resume"]);
  const [hidden, env] = [session(), { CLAUDE_CODE_SKIP_PROMPT_HISTORY: "1" }];
  box.hook(hidden.prompt("Hello"), { env, now: Date.now() - 60_000 });
  note("private.md", "The buyer is from Lisbon.");
  box.hook(hidden.stop(), { env });
  expect(textsAfterTurn()).toEqual([]);
});
