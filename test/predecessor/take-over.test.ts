import { once } from "node:events";
import { copyFileSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { DatabaseSync } from "@photostructure/sqlite";
import { expect, test, vi } from "vitest";
import { takeOver } from "../../src/app/take-over/take-over.ts";
import { openMemory } from "../../src/entry/library.ts";
import { prune } from "../../src/store/sidecar/retention.ts";
import { hooksInProcess } from "../support/in-process.ts";
import { session } from "../support/payloads.ts";
import { contextOf, query, sandbox } from "../support/sandbox.ts";
import { edit, oldProject, projectOf, SESSIONS, saidIn, textsOf } from "./support.ts";

const SECRET = "hunter2hunter2";
const ACTIVE = [
  "Committed: fix cart total rounding",
  "Coupons apply before tax, because the payment provider computes VAT on the net amount.",
  "I'm a backend engineer",
  "Installed zod with npm",
  "always run the database migrations before deploying to staging so the schema matches",
  "always 使用中文写注释",
  "never commit directly to main",
  "use pnpm instead of npm",
];

test("the first SessionStart takes over the sample, and injects only what is worth it", () => {
  const box = sandbox();
  const old = oldProject(box);
  const bytes = readFileSync(old.database);
  // The hook's allowance is real time, which a busy machine would use up.
  const clock = vi.spyOn(process, "uptime").mockReturnValue(process.uptime());
  const block = contextOf(hooksInProcess(box)(session().start()));
  clock.mockRestore();

  const project = projectOf(box);
  expect(textsOf(project, "active")).toEqual(ACTIVE);
  expect(textsOf(project, "superseded")).toEqual(["always use npm"]);
  expect(textsOf(project, "candidate")).toEqual([
    "[Mock Summary 450618] [2026-12-31 13:06 UTC]",
    "`npm install sharp` failed; `npm install sharp --build-from-source` worked.",
    "don't run the tests yet",
  ]);
  for (const text of ACTIVE.filter((each) => !/^(Committed|Installed)/.test(each))) expect(block).toContain(text);
  expect(block).not.toMatch(/object Object|plan mode|Plan exited|cat <<|tests yet|always use npm|Mock Summary/);

  // It was queued 40 days ago, which is past retention.
  const queued = project.memories.find.all({ statuses: ["active"] }).find(({ text }) => text.includes("to main"));
  expect(project.memories.facts.sources(queued.id)).toMatchObject([{ session: SESSIONS[2] }]);
  expect((Date.now() - queued.lastAt) / 86_400_000).toBeCloseTo(40, 1);

  expect(project.sidecar.events.counts().unprocessed).toBe(0);
  expect(project.archive.counts()).toMatchObject({ sessions: 3, messages: 40 });
  expect(readFileSync(old.database).equals(bytes)).toBe(true);
  expect(readdirSync(dirname(old.database)).filter((name) => name.startsWith("db."))).toEqual(["db.sqlite"]);
});

test.each(["install", "import", "import --all", "promote --all"])(
  "`lcm %s` takes over, and an old summary expands to its messages",
  (command) => {
    const box = sandbox();
    oldProject(box);
    box.run(command.split(" "));
    const memory = openMemory(box.project, { home: box.data });
    const { sources } = memory.expand("sum_5aa9575af38ad429");
    const { promoted } = memory.search("coupons");
    memory.close();
    expect(sources.map(({ text }) => text.slice(0, 7))).toEqual(
      query(oldProject(sandbox()).database, "SELECT substr(content, 1, 7) AS t FROM messages LIMIT 18").map(
        ({ t }) => t,
      ),
    );
    expect(promoted).toMatchObject([{ kind: "note", status: "active", confidence: 1 }]);
  },
);

test("a second run adds nothing, and what the predecessor writes later is picked up", () => {
  const box = sandbox();
  const old = oldProject(box);
  const project = projectOf(box);
  const state = () => [project.memories.find.all({ statuses: ["active", "candidate"] }), project.archive.counts()];
  takeOver(project);
  const before = state();
  edit(old.database, (db) => db.exec("UPDATE conversations SET title = 'touched'"));
  takeOver(project);
  expect(state()).toEqual(before);

  old.remember(["Always use tabs.", "Never use tabs.", "Always use tabs."]);
  old.queue("user_decision", `Never force-push. The password is ${SECRET}`);
  old.converse(SESSIONS[2], [["user", "thanks, that works"]]);
  takeOver(project);
  expect(textsOf(project, "active")).toEqual(["Always use tabs.", ...ACTIVE, "Never force-push."].sort());
  expect(saidIn(project, SESSIONS[2]).slice(2)).toEqual([
    ["assistant", "Added GET /health."],
    ["user", "thanks, that works"],
  ]);
  project.close();
  expect(box.filesHolding(SECRET)).toEqual([]);
});

test("a sidecar that lost its version row is migrated all the same", () => {
  const box = sandbox();
  edit(oldProject(box).sidecar, (db) => db.exec("DELETE FROM schema_version"));
  const project = projectOf(box);
  expect(takeOver(project).problems).toEqual([]);
  expect(textsOf(project, "active")).toEqual(ACTIVE);
});

test.each([2, 3])("a sidecar of version %i keeps its queue until it is taken over, and no secret after", (version) => {
  const box = sandbox();
  const old = oldProject(box);
  edit(old.sidecar, (db) => db.exec(`UPDATE schema_version SET version = ${version}`));
  old.queue("env_install", `NPM_TOKEN=${SECRET} npm install left-pad`);
  old.queue("decision", `Q: What is the admin password?\nA: ${SECRET}`);
  old.queue("file_read", `/srv/${SECRET}/.env (config)`);
  box.hook(session().ran("ls"));
  expect(box.filesHolding("Coupons apply")).toEqual([old.database]);
  const project = projectOf(box);
  prune(project.sidecar.db);
  project.close();
  expect(query(old.sidecar, "SELECT 1 FROM events WHERE key IS NULL AND processed_at IS NULL")).toHaveLength(9);

  box.run(["promote"]);
  expect(textsOf(project, "active")).toContain("never commit directly to main");
  expect(box.filesHolding(SECRET)).toEqual([]);
  expect(statSync(old.sidecar).mode & 0o777).toBe(0o600);
});

test("what is committed to the WAL is read, with no byte changed and no file added", () => {
  const box = sandbox();
  const [old, running] = [oldProject(box, { empty: true }), oldProject(sandbox(), { empty: true })];
  edit(running.database, (open) => {
    running.remember([`Always use tabs. API_KEY=${SECRET}`], { open });
    for (const suffix of ["", "-wal"]) copyFileSync(running.database + suffix, old.database + suffix);
  });
  const files = [old.database, `${old.database}-wal`];
  const bytes = files.map((file) => readFileSync(file));
  const project = projectOf(box);
  expect(takeOver(project).problems).toEqual([]);
  expect(textsOf(project, "active")).toEqual(["Always use tabs."]);
  expect(files.map((file, index) => readFileSync(file).equals(bytes[index]))).toEqual([true, true]);
  expect(existsSync(`${old.database}-shm`)).toBe(false);
  project.close();
  expect(box.filesHolding(SECRET)).toEqual([files[1]]);
});

test("a damaged or locked database is reported and left alone, and read once it is mended", () => {
  const box = sandbox();
  const old = oldProject(box);
  const bytes = readFileSync(old.database);
  writeFileSync(old.database, "not a database, ".repeat(500));
  const send = hooksInProcess(box);
  const reply = send(session().start(), session().start());
  expect(reply.systemMessage).toContain(old.database);
  expect(contextOf(reply)).toContain("never commit directly to main");

  writeFileSync(old.database, bytes);
  const holder = new DatabaseSync(old.database);
  holder.exec("PRAGMA locking_mode = EXCLUSIVE; UPDATE conversations SET title = 'held'");
  const { status, stderr } = box.attempt(["import"]);
  holder.close();
  expect([status, stderr]).toEqual([0, expect.stringMatching(/db\.sqlite.*locked.*tries again/)]);
  expect(contextOf(send(session().start()))).toContain("use pnpm instead of npm");
});

test("subfolders and worktrees join their repository, with or without meta.json, and bring their patterns", () => {
  const box = sandbox();
  box.git(box.project, "init");
  box.git(box.project, "commit", "--allow-empty", "-m", "First");
  const [api, web, tree, other] = [
    box.folder("shop/api"),
    box.folder("shop/web"),
    join(box.home, "tree"),
    box.folder("blog"),
  ];
  box.git(box.project, "worktree", "add", tree);
  const inApi = oldProject(box, { folder: api, empty: true });
  inApi.remember(["Never deploy to falcon-77."]);
  box.write(inApi.patterns, "\ufeff# hosts\r\nfalcon-\\d+\r\n");
  oldProject(box, { folder: tree, empty: true }).queue("user_decision", "Never force-push.");
  oldProject(box, { folder: other, empty: true }).remember(["Always write in French."]);
  const inWeb = oldProject(box, { folder: web, empty: true, meta: false });
  inWeb.queue("user_decision", "Always use tabs.");
  inWeb.queue("file_read", `${web}/src/app.ts (source)`);
  rmSync(api, { recursive: true });

  hooksInProcess(box)(session().prompt("Never restart falcon-78."));
  expect(box.json(["promote", "--all"])).toMatchObject({ promoted: 2, errors: 0 });
  expect(textsOf(projectOf(box), "active")).toEqual([
    "Always use tabs.",
    "Never deploy to [REDACTED].",
    "Never force-push.",
    "Never restart [REDACTED].",
  ]);
  expect(textsOf(projectOf(box, other), "active")).toEqual(["Always write in French."]);
});

test("a subfolder's pattern that cannot run holds up capture and takeover, and loses nothing", () => {
  const box = sandbox();
  box.git(box.project, "init");
  const old = oldProject(box);
  old.queue("user_decision", "Never restart falcon-78.");
  box.write(oldProject(box, { folder: box.folder("shop/api"), empty: true }).patterns, "falcon-(?!0)\\d+\n");
  const send = hooksInProcess(box);
  const reply = send(session().prompt("Always use tabs."), session().start());
  expect([reply.systemMessage, contextOf(reply)]).toEqual([expect.stringMatching(/lookahead.*lcm sensitive/), ""]);

  box.run(["sensitive", "add", "falcon-[1-9]\\d*"]);
  box.run(["sensitive", "remove", "2"]);
  box.run(["promote"]);
  expect(
    box
      .memories()
      .map(({ text }) => text)
      .sort(),
  ).toEqual([...ACTIVE, "Never restart [REDACTED]."].sort());
  expect(box.filesHolding("falcon-78")).toEqual([]);
});

test("nothing is taken over during a pause, nor afterwards what dates from it", () => {
  const box = sandbox();
  const old = oldProject(box);
  const project = projectOf(box);
  box.write(project.files.pauses, [{ from: Date.now() - 60_000 }]);
  old.remember(["Always use tabs."], { at: Date.now() - 30_000 });
  takeOver(project);
  expect(project.exists).toBe(false);
  box.write(project.files.pauses, [{ from: Date.now() - 60_000, to: Date.now() - 1 }]);
  takeOver(project);
  expect(textsOf(project, "active")).toEqual(ACTIVE);
});

test("a large archive comes after the memories, in slices, whole and once despite kills and rivals", async () => {
  const box = sandbox();
  const old = oldProject(box);
  const long = Array.from({ length: 3000 }, (_, n) => [
    n % 2 ? "assistant" : "user",
    `This is remark number ${n} of many.`,
  ]);
  old.converse("long", long);
  const project = projectOf(box);
  takeOver(project, () => true);
  expect([textsOf(project, "active"), project.archive.counts().messages]).toEqual([ACTIVE, 0]);

  const killed = box.spawn(["promote"]);
  const exited = once(killed, "exit");
  while (project.archive.counts().messages === 0) await sleep(2);
  killed.kill("SIGKILL");
  await exited;
  const rivals = [1, 2].map(() => once(box.spawn(["promote"]), "exit"));
  expect((await Promise.all(rivals)).map(([code]) => code)).toEqual([0, 0]);
  expect(saidIn(project, "long")).toEqual(long);
  expect(project.archive.counts().messages).toBe(3040);
});
