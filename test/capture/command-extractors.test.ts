import { describe, expect, test } from "vitest";
import { makeErrorSignature } from "../../src/capture/error-signature.ts";
import { extract as environment } from "../../src/capture/extractors/environment.ts";
import { extract as error } from "../../src/capture/extractors/error.ts";
import { extract as git } from "../../src/capture/extractors/git.ts";
import { fingerprint } from "../../src/lib/text.ts";

const place = { project: "/home/dev/shop", worktree: "/home/dev/shop" };
const failed = { status: "failed", exitCode: 1, output: "boom" };

function ran(command, outcome = { status: "succeeded" }) {
  return { kind: "tool", id: "1", sessionId: "s", at: 0, hook: "", actions: [{ type: "command", command }], outcome };
}

describe("git", () => {
  test.each([
    [`cd api && A=1 git commit -m "$(cat <<'EOF'\nAdd carts\n\nWhy.\nEOF\n)"`, { subject: "Add carts" }],
    ["git commit -qam 'Add carts'", { operation: "commit", subject: "Add carts" }],
    ["git commit --message='Add carts'", { subject: "Add carts" }],
    ["git commit -F - <<EOF\nAdd carts\nEOF", { subject: "Add carts" }],
    ['git commit -m "$MESSAGE"', { subject: undefined }],
    ["git merge --no-ff -m done topic", { operation: "merge", branch: "topic" }],
    ["git rebase origin/main", { operation: "rebase", branch: "origin/main" }],
    ["git checkout -b fix/tax origin/main", { operation: "switch", branch: "fix/tax" }],
    ["git switch release-1.2", { operation: "switch", branch: "release-1.2" }],
  ])("%j", (command, work) => expect(git(ran(command), place)).toMatchObject([work]));

  test.each([
    'echo "git commit"',
    "git checkout -- src",
    "git checkout src/cart.ts",
    "git checkout main src",
    "git checkout .",
    "git rebase --abort",
    "git merge topic | tail",
    "git commit --dry-run",
    "cd /tmp/try && git commit -m x",
    "git -C /home/dev/shop2 commit -m x",
  ])("%j is no git work here", (command) => expect(git(ran(command), place)).toEqual([]));
});

describe("environment", () => {
  test.each([
    ["npm i -D @types/node@20 zod 2>&1 | tail -3", "npm", ["@types/node", "zod"]],
    ["pnpm --filter web add -w dayjs", "pnpm", ["dayjs"]],
    ["python3 -m pip install -i https://me:pw@host.test/simple 'rich[all]>=13'", "pip", ["rich"]],
    ["pip3 install -r requirements.txt", "pip", []],
    ["uv pip install httpx==0.27", "uv", ["httpx"]],
    ["sudo apt-get install -y g++", "apt-get", ["g++"]],
    ["go get example.test/a/b@v1.2.0", "go", ["example.test/a/b"]],
  ])("%j", (command, manager, packages) => {
    expect(environment(ran(command), place)).toEqual([{ type: "env", manager, packages }]);
  });

  test("of a removal and an install in one line, the last counts", () => {
    expect(environment(ran("npm rm zod dayjs && npm i zod@4"), place)).toEqual([
      { type: "env", manager: "npm", packages: ["dayjs"], removed: true },
      { type: "env", manager: "npm", packages: ["zod"] },
    ]);
  });

  test.each([
    "pip install git+https://me:pw@host.test/a.git",
    "npm i token@host.test:a/b.git",
    "go install ./cmd/shop",
    "npm run install",
    "which fd || brew install fd",
    "npm install --dry-run zod",
    "grep 'npm install' docs",
  ])("%j names no package", (command) => expect(environment(ran(command), place)).toEqual([]));
});

test("only a failure is an error, and it is neither git work nor an install", () => {
  const command = "npm i zod && git commit -m x";
  expect([...git(ran(command, failed), place), ...environment(ran(command, failed), place)]).toEqual([]);
  expect(error(ran(command, failed), place)).toMatchObject([{ type: "error", exitCode: 1 }]);
  expect(error(ran(command, { status: "refused" }), place)).toEqual([]);
});

describe("error signature", () => {
  test.each([
    ["/bin/bash: line 1: pytest: command not found", "command not found"],
    ["sh: 1: vite: not found", "command not found"],
    ["npm error code ERESOLVE", "ERESOLVE"],
    ["Traceback:\r\nModuleNotFoundError: No module named 'rich'\r\n", "ModuleNotFoundError"],
    ["a.ts(3,1): \u001b[31merror\u001b[0m TS2345: Argument of type", "TS2345"],
    ["error: unknown option '--quick'", "unknown option"],
    ["open x: no such file or directory\n--- FAIL: TestCart", "test failed"],
    ["json.decoder.JSONDecodeError: Expecting value", "JSONDecodeError"],
    ["npm error code EINTEGRITY", "EINTEGRITY"],
    ["the vault code is swordfish", "exit code 1"],
    ["x9Kq2LmZ8pR4Error: no", "exit code 1"],
  ])("%j is %s", (output, name) => expect(makeErrorSignature(output, 1).name).toBe(name));

  test("paths, positions and timings leave the hash alone; the subject changes it", () => {
    const hash = (output) => makeErrorSignature(output, 1).hash;
    expect(hash("Error at /a/b.js:3:1 after 12ms")).toBe(hash("Error at /c/d.js:40:2 after 1.5s"));
    expect(hash("No module named 'rich'")).not.toBe(hash("No module named 'httpx'"));
  });

  test.each([
    ["make && pytest -q", "bash: pytest: command not found", "pytest"],
    ["cd web && make", "bash: line 1: cd: web: No such file or directory", "web"],
    ["git log --short", "git log: unknown option --short", "--short"],
  ])("%j blames its own word", (command, output, word) => {
    expect(makeErrorSignature(output, 1, command).blamed).toBe(fingerprint(word));
  });

  test("a megabyte of one character is no trouble", () => {
    for (const unit of ["A", "Aa", "1", " ", "/", "\n"])
      expect(makeErrorSignature(unit.repeat(1e6), 1).name).toBe("exit code 1");
  });
});
