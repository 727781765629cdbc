// Paths and programs as Windows and Git Bash spell them. They are judged as text, so this runs on any system.
import { expect, test } from "vitest";
import { capture } from "../../src/capture/capture.ts";
import { renderBody } from "../../src/domain/memory.ts";
import { findFix } from "../../src/fixes/find-fix.ts";

const worktree = "C:\\Users\\ana\\shop";

function eventOf(action, outcome = { status: "succeeded" }) {
  const call = { kind: "tool", id: "1", sessionId: "s", at: 0, hook: "", cwd: worktree, actions: [action], outcome };
  return capture(call, { project: worktree, worktree }, (text) => text)[0];
}

const ran = (command, outcome = undefined) => eventOf({ type: "command", command }, outcome);

test.each([
  ["C:\\Users\\ana\\shop\\src\\Cart.ts", "src/Cart.ts"],
  ["c:/users/Ana/shop/src/Cart.ts", "src/Cart.ts"],
  ["/c/Users/ana/shop/src/Cart.ts", "src/Cart.ts"],
  ["src\\Cart.ts", "src/Cart.ts"],
  ["C:\\Users\\ana\\shopping\\list.md", "C:/Users/ana/shopping/list.md"],
])("the file %s is %s", (path, seen) => {
  expect(eventOf({ type: "file", operation: "read", path }).observation.path).toBe(seen);
});

test.each([
  ["cd /c/Users/ana/shop/api && git commit -m Tax", "git"],
  ["git.exe -C 'C:\\Users\\ana\\shop' commit -m Tax", "git"],
  ["cd /c/Temp/try && git commit -m Tax", "command"],
  ["cd D:/try && git commit -m Tax", "command"],
  ["npm.cmd install zod", "env"],
])("%s is an event of type %s", (command, type) => {
  expect(ran(command).observation.type).toBe(type);
});

test.each([
  ["cd /c/Users/ana/shop/web && npm test", "`cd <project>/web && npm test` worked"],
  ["cd C:/Users/ana/shop/web && npm test", "`cd <project>/web && npm test` worked"],
  ["cd 'C:\\Users\\ana\\shop\\web' && npm test", "`cd <project>\\web && npm test` worked"],
])("a lesson from %s names no worktree", (command, lesson) => {
  const failure = ran("npm test", { status: "failed", exitCode: 1, output: "Could not read package.json" });
  expect(renderBody(findFix(failure, [ran(command)], []).body)).toContain(lesson);
});
