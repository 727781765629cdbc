// Most tests rely on the shared host behaving as a new process does.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { expect, inject, test } from "vitest";
import { session } from "./payloads.ts";
import { sandbox } from "./sandbox.ts";

test.each([
  [["--version"]],
  [["hook", "--help"]],
  [["list", "--no-such-option"]],
  [["why", "no-such-memory"]],
  [["list", "--json"]],
  [["sensitive", "test", "-"], "Nothing secret here.\n"],
])("%j gives what a real process gives", (args, input = "") => {
  const box = sandbox();
  box.hook(session().prompt("Always use tabs."));
  const { status, stdout, stderr } = box.attempt(args, { input, realProcess: true });
  expect(stdout + stderr).not.toBe("");
  expect(box.attempt(args, { input })).toMatchObject({ status, stdout, stderr });
});

test("a call's environment and exit code end with it", () => {
  const box = sandbox();
  const elsewhere = { env: { LCM_HOME: join(box.home, "elsewhere") } };
  box.hook(session().prompt("Always use tabs."), elsewhere);
  expect(box.attempt(["why", "no-such-memory"]).status).toBe(1);
  expect([box.memories().length, box.memories("active", elsewhere).length]).toEqual([0, 1]);
});

test.each([false, true])("`now` sets the clock of one call (real process: %s)", (realProcess) => {
  const box = sandbox();
  box.hook(session().prompt("Always use tabs."));
  const exportedAt = (now) => JSON.parse(box.run(["export"], { now, realProcess })).exportedAt;
  expect(exportedAt(Date.UTC(2040, 5, 1))).toMatch(/^2040-06-01T/);
  expect(exportedAt(undefined)).not.toMatch(/^2040/);
});

test("neither lcm nor a test can find the user's home", () => {
  const box = sandbox();
  box.hook(session().prompt("Always use tabs."));
  expect(existsSync(box.sidecarFile())).toBe(true);
  expect(homedir()).toBe(join(inject("scratch"), "home"));
  expect(() => box.attempt(["--version"], { env: { HOME: undefined } })).toThrow("scratch HOME");
});
