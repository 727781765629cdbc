import { chmodSync, existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { session } from "../support/payloads.ts";
import { LAUNCHER, query, sandbox } from "../support/sandbox.ts";
import { doctor, holdLock, onFullDisk, snapshot, texts } from "./support.ts";

function installed() {
  const box = sandbox();
  box.run(["install"]);
  const file = join(box.env.CLAUDE_CONFIG_DIR, "settings.json");
  return { ...box, editSettings: (edit) => box.write(file, edit(readFileSync(file, "utf8"))) };
}

test("without the hooks, doctor fails, has no Passive Learning and creates nothing", () => {
  const box = sandbox();
  const { status, stdout } = box.attempt(["doctor"]);
  expect(status).toBe(1);
  expect(stdout).toContain("Run `lcm install`");
  expect(stdout).not.toContain("Passive Learning");
  expect(existsSync(box.data)).toBe(false);
});

test("the hooks have never run; then all is well, and not a byte has changed", async () => {
  const box = installed();
  expect(doctor(box).check("events-capture")).toMatchObject({
    category: "Passive Learning",
    status: "warn",
    message: expect.stringContaining("never run"),
    next: expect.stringContaining("Start a new Claude Code, Codex or OpenCode session"),
  });

  box.hook(session().prompt("Always use tabs."));
  const before = snapshot(box.home);
  const text = box.run(["doctor"]);
  expect(snapshot(box.home)).toEqual(before);
  expect(text).toMatch(
    /Passive Learning\n.*events-capture.*\n.*shop: 1 captured.*\n.*events-errors.*\n.*events-staleness/,
  );
  expect(text).toContain("All is well.");

  const server = await box.mcp();
  await server.hook(session().prompt("Never commit to main."));
  const { structuredContent, content } = await server.call("lcm_doctor");
  expect(structuredContent.ok).toBe(true);
  expect(content[0].text).toContain("All is well.");
});

test.each([
  ["is gone", undefined, "moved or deleted"],
  ["runs and learns nothing", "", "not recalled"],
])("a hook command that %s is broken", (_, content, cause) => {
  const box = installed();
  const other = join(box.home, "other", "lcm.cjs");
  if (content !== undefined) box.write(other, content);
  box.editSettings((text) => text.replace(LAUNCHER, other));
  const { status, check } = doctor(box);
  expect(status).toBe(1);
  expect(check("hook-command")).toMatchObject({ status: "fail", message: expect.stringContaining(cause) });
  expect(check("mcp-server").status).toBe("pass");
});

test("a missing hook and a missing server are named, and so are hooks that are switched off", () => {
  const box = installed();
  box.editSettings((text) => text.replace('"Stop"', '"Notification"'));
  box.write(join(box.env.CLAUDE_CONFIG_DIR, ".claude.json"), {});
  expect(doctor(box).troubles).toMatch(/lacks hooks for Stop.*not registered/);
  box.editSettings((text) => ({ ...JSON.parse(text), disableAllHooks: true }));
  expect(doctor(box).troubles).toContain("disableAllHooks");
});

test("events that are never promoted are a failure, which --fix clears", () => {
  const box = installed();
  box.hook(session().ran("npm install left-pad"));
  query(box.sidecarFile(), "UPDATE events SET created_at = datetime('now', '-10 days')");
  expect(doctor(box).check("events-staleness")).toMatchObject({
    status: "warn",
    message: "The last capture was 10 days ago.",
  });
  box.hook(session().prompt("thanks"));
  const { status, check } = doctor(box);
  expect(status).toBe(1);
  expect(check("events-capture").message).toContain("not being promoted");
  expect(check("events-capture").next).toContain("lcm promote");
  expect(doctor(box, "--fix").status).toBe(0);
  expect(texts(box)).toEqual([expect.stringContaining("left-pad")]);
});

test("the latest errors are shown, and many recent ones are a failure", () => {
  const box = installed();
  box.hook("not a payload");
  expect(doctor(box).check("events-errors")).toMatchObject({
    status: "warn",
    details: [expect.stringContaining("not a JSON object")],
  });
  const fifty = "WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 50)";
  query(box.sidecarFile(), `${fifty} INSERT INTO error_log (hook, error) SELECT 'Stop', 'trouble' FROM n`);
  expect(doctor(box).check("events-errors")).toMatchObject({
    status: "fail",
    message: "51 errors in the last 30 days.",
  });
});

test("bad values, broken patterns, an unparsable file and a pause are named", () => {
  const box = sandbox();
  box.run(["pause"]);
  box.configure({ daemon: { port: "high" }, security: { sensitivePatterns: ["(open"] } });
  box.write(join(dirname(box.databaseFile()), "sensitive-patterns.txt"), "[bracket\n");
  expect(doctor(box).troubles).toMatch(/daemon\.port must be.*config\.json.*sensitive-patterns\.txt.*paused/);
  box.configure('{\n"daemon": nonsense }');
  expect(doctor(box).check("config")).toMatchObject({ status: "fail", message: expect.stringContaining("line 2") });
});

test("wrong modes are named, and mended only with --fix", () => {
  const box = sandbox();
  box.hook(session().prompt("Always use tabs."));
  chmodSync(box.databaseFile(), 0o644);
  expect(doctor(box).check("file-modes").details).toEqual([`${box.databaseFile()} has mode 0644, not 0600`]);
  expect(statSync(box.databaseFile()).mode & 0o777).toBe(0o644);
  expect(doctor(box, "--fix").check("file-modes").status).toBe("pass");
});

test.each(["sync/setup.json", "redacted/key", "disowned.json", "reflection", "tmp"])(
  "the mode of %s is checked",
  (name) => {
    const box = sandbox();
    box.hook(session().prompt("Always use tabs."));
    const path = join(box.data, name);
    box.write(/[./]/.test(name) ? path : join(path, "file"), "{}");
    chmodSync(path, 0o755);
    expect(doctor(box).check("file-modes").details.join()).toContain(`${path} has mode 0755`);
  },
);

test("a lock and a full disk are named", () => {
  const box = sandbox();
  box.hook(session().prompt("Always use tabs."));
  const release = holdLock(box.databaseFile());
  expect(doctor(box).check("databases").message).toContain(`${box.databaseFile()} is locked`);
  release();
  const { status, stdout } = onFullDisk(box, ["doctor"]);
  expect({ status, stdout }).toEqual({ status: 1, stdout: expect.stringContaining("cannot be written") });
});

test("stats has the Events line once events have been captured, for people and for the model", async () => {
  const box = sandbox();
  expect(box.run(["stats"])).not.toContain("Events");
  expect(existsSync(box.data)).toBe(false);
  const server = await box.mcp();
  const one = session();
  for (let index = 0; index < 1192; index++) await server.hook(one.used("Read", { file_path: `src/${index}.ts` }));
  await server.hook(one.stop());
  for (let index = 0; index < 42; index++) await server.hook(one.used("Read", { file_path: `lib/${index}.ts` }));
  for (let index = 0; index < 3; index++) await server.hook({});

  const line = "\nEvents          1,234 captured (42 unprocessed, 3 errors (30d))\n";
  expect(box.run(["stats"])).toContain(line);
  expect((await server.call("lcm_stats")).content[0].text).toContain(line);
  expect(box.json(["stats", "--all"]).events).toEqual({ captured: 1234, unprocessed: 42, errors: 3 });
});
