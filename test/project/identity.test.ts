import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { normalizeRemote } from "../../src/lib/repository.ts";
import { session } from "../support/payloads.ts";
import { contextOf, query, sandbox } from "../support/sandbox.ts";
import { transcript } from "../support/transcripts.ts";

const RULE = "Always use tabs.";

function repository(box, name) {
  const root = box.folder(name);
  box.git(root, "init");
  box.git(root, "commit", "--allow-empty", "-m", `Start ${name}`);
  return root;
}

const teach = (box, cwd) => box.hook(session().prompt(RULE), { cwd });
const knows = (box, cwd) => contextOf(box.hook(session().start(), { cwd })).includes(RULE);

test("subfolders, worktrees and symlinks share one memory, and the repository stays clean", () => {
  const box = sandbox();
  const root = repository(box, "shop");
  box.git(root, "worktree", "add", join(box.home, "feature"));
  symlinkSync(root, join(box.home, "link"));
  teach(box, box.folder("shop/packages/web"));
  expect([root, join(box.home, "feature"), join(box.home, "link")].map((cwd) => knows(box, cwd))).toEqual([
    true,
    true,
    true,
  ]);
  expect(box.git(root, "status", "--porcelain", "--ignored")).toBe("");
});

test("the folder that a session starts in decides, wherever its shell goes", () => {
  const box = sandbox();
  box.hook({ ...session().prompt(RULE), cwd: box.folder("elsewhere") });
  expect([knows(box, box.project), knows(box, box.folder("elsewhere"))]).toEqual([true, false]);
});

test("two repositories with one name, and two clones, stay apart", () => {
  const box = sandbox();
  teach(box, repository(box, "north/api"));
  box.git(box.home, "clone", "north/api", "clone");
  expect([knows(box, repository(box, "south/api")), knows(box, join(box.home, "clone"))]).toEqual([false, false]);
});

test("a moved repository keeps its memory, and gets the transcripts of its old path", () => {
  const box = sandbox();
  const [before, after] = [repository(box, "before"), join(box.home, "after")];
  teach(box, before);
  renameSync(before, after);
  expect(knows(box, after)).toBe(true);
  box.run(["import", transcript(box.folder("inbox"), { cwd: join(before, "src") }).user("Never push to main.").file]);
  expect(box.json(["list", "--all-projects"]).map(({ project }) => project)).toEqual([after, after]);
});

test("a store is not adopted when two could be meant", () => {
  const box = sandbox();
  const first = repository(box, "first");
  for (const clone of ["second", "third"]) box.git(box.home, "clone", "first", clone);
  const gone = [first, join(box.home, "second")];
  for (const folder of gone) teach(box, folder);
  for (const folder of gone) rmSync(folder, { recursive: true });
  expect(knows(box, join(box.home, "third"))).toBe(false);
});

test("a folder that is gone belongs to its recorded project, else its git ancestor, else itself", () => {
  const box = sandbox();
  const root = repository(box, "shop");
  const worktree = join(box.home, "feature");
  box.git(root, "worktree", "add", worktree);
  box.hook(session().start(), { cwd: worktree });
  rmSync(worktree, { recursive: true });

  const gone = join(box.home, "gone");
  const folders = [worktree, join(root, "removed/deep"), join(gone, ".claude/worktrees/fix"), "D:\\code\\shop"];
  for (const [n, cwd] of folders.entries()) transcript(box.folder("inbox"), { cwd }).user(`Never touch part${n}.txt.`);
  box.run(["import", box.folder("inbox")]);
  const projects = box.json(["list", "--all-projects"]).sort((a, b) => a.text.localeCompare(b.text));
  expect(projects.map(({ project }) => project)).toEqual([root, root, gone, "D:\\code\\shop"]);
  expect(box.json(["list", "--project", gone])).toHaveLength(1);
});

const noticeAt = (box, cwd) => box.hook(session().start(), { cwd })?.systemMessage ?? "";
const listed = (box, cwd) => box.memories("active", { cwd }).map(({ text }) => text);
const layout = (box) =>
  readdirSync(box.data, { recursive: true })
    .filter((name) => !/-(wal|shm)$/.test(name))
    .map((name) => [name, name.endsWith("project.json") && readFileSync(join(box.data, name), "utf8")]);

function clone(box, name, remote?) {
  box.git(box.home, "clone", "starter", name);
  if (remote) box.git(join(box.home, name), "remote", "set-url", "origin", remote);
  return join(box.home, name);
}

/** Leaves only what release 2f889c7 recorded. */
function ageRecord(box, root) {
  const file = join(box.databaseFile(root), "../project.json");
  const { path, rootCommit } = JSON.parse(readFileSync(file, "utf8"));
  box.write(file, { path, rootCommit });
}

test.each([
  ["client-b", "git@example.com:b/app.git"],
  ["client-b", undefined],
  ["client-a", "git@example.com:b/app.git"],
])("a starter cloned again as %s, with the remote %s, gets nothing of a deleted clone's", (name, remote) => {
  const box = sandbox();
  repository(box, "starter");
  const first = clone(box, "client-a", remote && "git@example.com:a/app.git");
  teach(box, first);
  box.run(["sensitive", "add", "falcon"], { cwd: first });
  transcript(box.folder("inbox"), { cwd: first }).user("Never push to main.");
  rmSync(first, { recursive: true });
  const second = clone(box, name, remote);
  expect([listed(box, second), knows(box, second)]).toEqual([[], false]);
  box.run(["import", box.folder("inbox")]);
  expect([listed(box, second), box.json(["sensitive", "list"], { cwd: second })]).toEqual([[], []]);
  expect(query(box.sidecarFile(second), "SELECT * FROM events")).toEqual([]);
  expect(box.json(["list", "--all-projects"]).map(({ text }) => text)).toContain(RULE);
});

test("the same repository cloned again at its path keeps its memory, and the user is told once", () => {
  const box = sandbox();
  repository(box, "starter");
  teach(box, clone(box, "app", "https://dev:hunter2@Example.com/a/app"));
  rmSync(join(box.home, "app"), { recursive: true });
  const cwd = clone(box, "app", "git@example.com:a/app.git");
  const [first, second] = [1, 2].map(() => box.hook(session().start(), { cwd }));
  expect(contextOf(first)).toContain(RULE);
  expect(first.systemMessage).toContain("the one that was here before");
  expect(second.systemMessage).toBeUndefined();
  expect(box.filesHolding("hunter2")).toEqual([]);
});

test("a starter cloned where a renamed clone was gets nothing of that one's", () => {
  const box = sandbox();
  repository(box, "starter");
  const [app, renamed] = [clone(box, "app"), join(box.home, "client-a")];
  teach(box, app);
  renameSync(app, renamed);
  expect([knows(box, clone(box, "app")), knows(box, renamed)]).toEqual([false, true]);
});

test("another clone takes nothing from a repository whose drive is unplugged", () => {
  const box = sandbox();
  repository(box, "starter");
  const [away, other] = [clone(box, "drive/app"), clone(box, "app")];
  teach(box, away);
  renameSync(join(box.home, "drive"), join(box.home, "unplugged"));
  const before = layout(box);
  expect(listed(box, other)).toEqual([]);
  expect(layout(box)).toEqual(before);
  expect(noticeAt(box, other)).toMatch(/drive.app is kept apart.*lcm projects merge/);
  expect(noticeAt(box, other)).toBe("");
  renameSync(join(box.home, "unplugged"), join(box.home, "drive"));
  expect([knows(box, away), knows(box, other)]).toEqual([true, false]);
});

test.each([
  ["shop", "new"],
  ["shop-old", "new"],
  ["shop", "old"],
  ["shop-old", "old"],
])("the memory goes with shop-old, when %s is opened first and the record is %s", (first, age) => {
  const box = sandbox();
  const [shop, old] = [repository(box, "shop"), join(box.home, "shop-old")];
  teach(box, shop);
  if (age === "old") ageRecord(box, shop);
  renameSync(shop, old);
  box.git(box.folder("shop"), "init");
  knows(box, join(box.home, first));
  expect([knows(box, shop), knows(box, old)]).toEqual([false, true]);
  expect([shop, old].map((root) => query(box.sidecarFile(root), "SELECT * FROM events").length > 0)).toEqual([
    false,
    true,
  ]);
});

test.each(["a symlink left behind", "a second clone", "another disk"])(
  "a move with %s is read in place, announced once, and takes the pause and patterns along",
  (circumstance) => {
    const box = sandbox();
    repository(box, "starter");
    const [before, after] = [clone(box, "before"), join(box.home, "after")];
    if (circumstance === "a second clone") box.hook(session().start(), { cwd: clone(box, "second") });
    box.run(["store", RULE], { cwd: before });
    box.run(["sensitive", "add", "falcon"], { cwd: before });
    box.run(["pause"], { cwd: before });
    if (circumstance === "another disk") cpSync(before, after, { recursive: true, preserveTimestamps: true });
    else renameSync(before, after);
    rmSync(before, { recursive: true, force: true });
    if (circumstance === "a symlink left behind") symlinkSync(after, before);

    const unread = layout(box);
    expect(listed(box, after)).toEqual([RULE]);
    expect(layout(box)).toEqual(unread);
    expect(box.hook(session().start(), { cwd: after })).toBeUndefined();
    expect(box.attempt(["resume"], { cwd: after }).stderr).toContain(`was at ${before}`);
    expect(noticeAt(box, after)).toBe("");
    expect(box.run(["sensitive", "test", "a falcon"], { cwd: after })).not.toContain("falcon");
  },
);

test("a server that was running before a move writes to the same store", async () => {
  const box = sandbox();
  const [before, after] = [repository(box, "before"), join(box.home, "after")];
  const server = await box.mcp({ cwd: before });
  await server.hook(session().prompt(RULE));
  renameSync(before, after);
  expect(noticeAt(box, after)).toContain(`was at ${before}`);
  await server.hook(session().prompt("Never push to main."));
  expect(listed(box, after)).toHaveLength(2);
  expect(existsSync(box.sidecarFile(before))).toBe(false);
});

test("a plain project outlives `git init`, in it or above it", () => {
  const box = sandbox();
  const [notes, inner] = [box.folder("notes"), box.folder("work/inner")];
  for (const folder of [notes, inner]) teach(box, folder);
  repository(box, "notes");
  const work = repository(box, "work");
  expect([knows(box, notes), knows(box, inner)]).toEqual([true, true]);
  expect(box.attempt(["purge", "--yes"], { cwd: work }).stderr).toContain(`${inner} is kept apart`);
  expect(noticeAt(box, work)).toContain("lcm projects merge");
});

function withSubmodule(box) {
  const outer = repository(box, "outer");
  box.git(outer, "-c", "protocol.file.allow=always", "submodule", "add", join(box.home, "starter"), "libs/part");
  return join(outer, "libs/part");
}

test.each(
  Object.entries({
    "a submodule": withSubmodule,
    "--separate-git-dir": (box) => {
      box.git(box.home, "clone", "--separate-git-dir", "app.git", "starter", "app");
      return join(box.home, "app");
    },
    "a .bare layout": (box) => {
      box.git(box.home, "clone", "--bare", "starter", "app/.bare");
      box.write(join(box.home, "app/.git"), "gitdir: ./.bare\n");
      return join(box.home, "app");
    },
  }),
)("the worktrees of %s are one project", (_, make) => {
  const box = sandbox();
  repository(box, "starter");
  const [root, worktree] = [make(box), join(box.home, "feature")];
  box.git(root, "worktree", "add", worktree);
  teach(box, worktree);
  expect([knows(box, root), knows(box, worktree)]).toEqual([true, true]);
  expect(box.json(["list", "--all-projects"]).map(({ project }) => project)).toEqual([root]);
});

test("a submodule gets the rules and checks of the project around it, and a nested clone does not", () => {
  const box = sandbox();
  repository(box, "starter");
  const [part, outer] = [withSubmodule(box), join(box.home, "outer")];
  teach(box, outer);
  box.run(["store", "Never use npm."], { cwd: outer });
  box.hook(session().prompt("Never push to main."), { cwd: part });
  expect([knows(box, part), knows(box, clone(box, "outer/vendor"))]).toEqual([true, false]);
  const attempt = {
    session_id: "s",
    hook_event_name: "PreToolUse",
    tool_name: "Bash",
    tool_use_id: "t",
    tool_input: { command: "npm install" },
  };
  expect(box.hook(attempt, { cwd: part }).hookSpecificOutput.permissionDecision).toBe("deny");
  expect(listed(box, outer)).toHaveLength(2);
});

test.each([
  "https://dev:p@ss@GitHub.com/Acme/shop.git",
  "https://github.com/acme/shop/?token=abc",
  "git@github.com:acme/shop.git",
  "ssh://git@github.com:22/acme/shop",
  "github.com:/acme/shop",
])("the remote %s has one spelling", (url) => {
  expect(normalizeRemote(url)).toBe("github.com/acme/shop");
});

test.each([
  ["deleted", "elsewhere", true],
  ["removed by git", "shop-login", true],
  ["never a worktree", "shop-admin", false],
])("a sibling folder that was %s before the first import", (fate, name, isJoined) => {
  const box = sandbox();
  const [root, sibling] = [repository(box, "shop"), join(box.home, name)];
  if (isJoined) box.git(root, "worktree", "add", "-b", "login", sibling);
  if (fate === "removed by git") box.git(root, "worktree", "remove", sibling);
  rmSync(sibling, { recursive: true, force: true });
  box.run(["import", transcript(box.folder("inbox"), { cwd: join(sibling, "src") }).user(RULE).file]);
  expect(knows(box, root)).toBe(isJoined);
});

test("a tool call starts no git, even in a project that is new or has moved", () => {
  const box = sandbox();
  const [before, after] = [repository(box, "before"), join(box.home, "after")];
  chmodSync(box.write(join(box.home, "bin/git"), `#!/bin/sh\necho >> "${box.home}/git-ran"\n`), 0o700);
  const use = (payload, cwd) => box.hook(payload, { cwd, env: { PATH: join(box.home, "bin") }, realProcess: true });
  use(session().ran("npm install zod"), before);
  renameSync(before, after);
  use(session().ran("npm install zod"), after);
  expect(existsSync(join(box.home, "git-ran"))).toBe(false);
  use(session().start(), after);
  expect(existsSync(join(box.home, "git-ran"))).toBe(true);
});

test("a branch in the transcript ties a removed worktree to its repository", () => {
  const box = sandbox();
  const [root, sibling] = [repository(box, "shop"), join(box.home, "login")];
  box.git(root, "worktree", "add", "-b", "fix/login", sibling);
  box.git(root, "worktree", "remove", sibling);
  box.run(["import", transcript(box.folder("inbox"), { cwd: sibling, gitBranch: "fix/login" }).user(RULE).file]);
  expect(knows(box, root)).toBe(true);
});
