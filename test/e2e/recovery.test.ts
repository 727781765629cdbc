import { existsSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { query } from "../support/sandbox.ts";
import { bash, clientSandbox } from "./client.ts";
import { until } from "./rig/driver.mjs";

const SUBJECT = "Start the cart";
const COMMIT = bash(`git -c user.name=Dev -c user.email=dev@example.com commit --allow-empty -m "${SUBJECT}"`);
const LONG_COMMAND = bash("touch started && sleep 20");
const SOON = { timeout: 30_000 };

/** lcm, installed. A commit is promoted only at a boundary, so it shows that one was reached. */
async function installed() {
  const box = await clientSandbox();
  box.git(box.project, "init", "-q");
  box.write(join(box.env.CLAUDE_CONFIG_DIR, "settings.json"), { permissions: { allow: ["Bash"] } });
  box.run(["install"]);
  return {
    ...box,
    commits: () => box.memories().filter(({ text }) => text.includes(SUBJECT)),
    longCommandStarted: () => until(() => existsSync(join(box.project, "started")), "the long command"),
  };
}

/** A headless session that has committed, and is in the middle of the same turn. */
async function inMidTurn(box) {
  const session = box.session();
  let isWaiting = false;
  const neverAnswer = () => {
    isWaiting = true;
    return new Promise(() => {});
  };
  session.prompt("Commit it.", [COMMIT, neverAnswer]).catch(() => {});
  await until(() => isWaiting, "the commit");
  expect(box.commits()).toEqual([]);
  return session;
}

async function expectAllWell(box) {
  await expect.poll(box.commits, SOON).toMatchObject([{ sources: [{}] }]);
  await expect.poll(box.lcmProcesses, SOON).toEqual([]);
  expect(box.hookErrors()).toEqual([]);
}

test("a clean end leaves nothing in the queue, with no daemon", async () => {
  const box = await installed();
  const terminal = await box.terminal();
  await terminal.prompt("Commit it.", [COMMIT, "Committed."]);
  await terminal.waitFor(/Committed\./);
  await terminal.prompt("/exit");
  await terminal.waitForExit();
  expect(terminal.screen()).not.toMatch(/hook/i);
  await expectAllWell(box);
  expect(query(box.sidecarFile(), "SELECT * FROM events WHERE processed_at IS NULL")).toEqual([]);
});

test("a daemon's port that never answers has no effect", async () => {
  const box = await installed();
  const silent = createServer(() => {});
  await new Promise((done) => silent.listen(0, "127.0.0.1", done));
  onTestFinished(() => void silent.close());
  box.configure({ daemon: { port: silent.address().port } });
  await (await inMidTurn(box)).kill("SIGTERM");
  await expectAllWell(box);
});

test.each(["Escape", "C-c"])(
  "after %s during a command, the end of the session promotes what came before it",
  async (key) => {
    const box = await installed();
    const terminal = await box.terminal();
    await terminal.prompt("Commit it, then wait.", [COMMIT, LONG_COMMAND]);
    await box.longCommandStarted();
    expect(box.commits()).toEqual([]);
    await terminal.press(key);
    await terminal.waitFor(/Interrupted/);
    await terminal.prompt("/exit");
    await terminal.waitForExit();
    expect(terminal.screen()).not.toMatch(/hook/i);
    await expectAllWell(box);
  },
);

test("SIGINT promotes", async () => {
  const box = await installed();
  await (await inMidTurn(box)).kill("SIGINT");
  await expectAllWell(box);
});

test("compaction in mid-turn is not blocked, and is promoted first", async () => {
  const box = await installed();
  const session = box.session();
  await session.prompt("Hello.");
  let commitsAfterCompaction = [];
  const lookAndFinish = () => {
    commitsAfterCompaction = box.commits();
    return "Committed.";
  };
  await session.prompt("Commit it.", [{ ...COMMIT, inputTokens: 975_000 }, lookAndFinish]);
  expect(box.api.requests.map(({ kind }) => kind)).toContain("compact");
  expect(commitsAfterCompaction).toHaveLength(1);
  await session.end();
  await expectAllWell(box);
});

test("after SIGKILL the next session promotes", async () => {
  const box = await installed();
  await (await inMidTurn(box)).kill("SIGKILL");
  expect(box.commits()).toEqual([]);
  expect(await box.nextSession()).toContain(SUBJECT);
  await expectAllWell(box);
});

test("when the MCP server is killed, the next boundary recovers from the transcript", async () => {
  const box = await installed();
  const terminal = await box.terminal();
  await terminal.prompt("Hello.", ["Ready."]);
  await terminal.waitFor(/Ready\./);
  process.kill(box.lcmProcesses().find(({ command }) => command.endsWith(" mcp")).pid, "SIGKILL");
  // The client lets one more call through to a server that has only just died.
  await sleep(4000);
  await terminal.prompt("Always sort imports by module name.", [COMMIT, "Committed."]);
  await terminal.waitFor(/Committed\./);
  expect(box.hookErrors().join() + terminal.screen()).toMatch(/not connected/);
  await expect.poll(box.commits, SOON).toHaveLength(1);
  expect(await box.nextSession()).toContain("Always sort imports by module name");
});
