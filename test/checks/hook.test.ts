import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { describe, expect, test } from "vitest";
import { ANSWERS, openReviewQueue } from "../../src/app/curation/review.ts";
import { Home } from "../../src/lib/home.ts";
import { openProject } from "../../src/project/open.ts";
import { session } from "../support/payloads.ts";
import { query, sandbox } from "../support/sandbox.ts";

const PNPM = "use pnpm here, never npm";

const verdictOf = (reply) => reply?.hookSpecificOutput?.permissionDecision;
const reasonOf = (reply) => reply.hookSpecificOutput.permissionDecisionReason;

/** A project in which rules were stated in an earlier session, and a new session in it. */
function after(...rules) {
  const lcm = sandbox();
  const earlier = session();
  for (const rule of rules) lcm.hook(earlier.prompt(rule));
  const now = session();
  const attempt = (command, who = now, options = {}) => lcm.hook(who.attempt("Bash", { command }), options);
  return { lcm, now, attempt, tries: (...args) => verdictOf(attempt(...args)) };
}

describe("an action that breaks a rule", () => {
  test("is denied with the user's words and their date, then put to the user, and denied afresh next session", () => {
    const { attempt, tries } = after(PNPM);
    const denial = attempt("npm install");
    expect(denial.hookSpecificOutput).toMatchObject({ hookEventName: "PreToolUse", permissionDecision: "deny" });
    expect(reasonOf(denial)).toContain(`On ${new Date().toISOString().slice(0, 10)} the user said: "${PNPM}"`);
    expect(attempt("pnpm install")).toBeUndefined();
    const question = attempt("npm install");
    expect([verdictOf(question), reasonOf(question)]).toEqual(["ask", expect.stringContaining(PNPM)]);
    expect(tries("npm install", session())).toBe("deny");
  });

  test("is denied, and not taken for insisting, when it is sent along with another", () => {
    const { tries } = after(PNPM);
    const both = ["npm install zod", "npm install dayjs"];
    expect([...both, ...both].map((command) => tries(command))).toEqual(["deny", "deny", "ask", "ask"]);
  });

  test("is one in the root's vendor/, but not in a folder of the project's own with that name", () => {
    const { lcm, now } = after("Never touch vendor/");
    lcm.folder("shop/vendor");
    const edit = (path) => verdictOf(lcm.hook(now.attempt("Edit", { file_path: join(lcm.project, path) })));
    expect(["src/vendor/invoice.ts", "vendor/tax.js"].map(edit)).toEqual([undefined, "deny"]);
  });

  test("is denied again when the same call is delivered twice, and to a subagent that has not been told", () => {
    const { lcm, now } = after(PNPM);
    const call = now.attempt("Bash", { command: "npm install" });
    const inSubagent = { ...now.attempt("Bash", { command: "npm install" }), agent_id: "a1" };
    expect([call, call, inSubagent].map((payload) => verdictOf(lcm.hook(payload)))).toEqual(["deny", "deny", "deny"]);
  });

  test("is found behind cd and npx, and a mention is left alone", () => {
    const { tries } = after("never run `prisma db push` here");
    expect(tries('grep "prisma db push" docs')).toBeUndefined();
    expect(tries("cd api && npx prisma db push")).toBe("deny");
  });

  test("may be an edit", () => {
    const { lcm, now } = after("Never edit files in dist/.");
    const edit = (path) => verdictOf(lcm.hook(now.attempt("Edit", { file_path: join(lcm.project, path) })));
    expect(["src/app.ts", "dist/app.js"].map(edit)).toEqual([undefined, "deny"]);
  });

  test("may depend on the branch that is checked out", () => {
    const lcm = sandbox();
    lcm.git(lcm.project, "init", "-b", "main");
    lcm.run(["store", "never commit directly to main"]);
    const commit = () => verdictOf(lcm.hook(session().attempt("Bash", { command: "git commit -m x" })));
    expect(commit()).toBe("deny");
    lcm.git(lcm.project, "switch", "-c", "topic");
    expect(commit()).toBeUndefined();
  });

  test("may stage a file without naming it, when git says that it would", () => {
    const { lcm, tries } = after("Never commit .env");
    const denied = (...commands) => commands.filter((command) => tries(command, session()));
    const write = (name, text) => writeFileSync(join(lcm.project, name), text);
    lcm.git(lcm.project, "init");
    mkdirSync(join(lcm.project, "api"));
    write("app.js", "1");
    write(".env.example", "MODE=");
    expect(denied("git add .")).toEqual([]);

    write(".env", "MODE=1");
    const sweeps = [
      "git add .",
      "git add -A && git commit -m x",
      "cd api && git add -A",
      "git add -Av",
      "git add app.js .",
      "git add :/",
      "git checkout -b topic && git add -A && git commit -m x",
      "rm -rf build app.js && git add -A",
      "git config user.name Dev && git add .",
      "git checkout main && git stash pop && git stage .",
      "git rm app.js && echo dist >> .gitignore && git add .",
      "git add . && git commit -m x && rm .env",
    ];
    const harmless = ["git commit -am x", "git add -u", "git add -n .", "git add . ':!.env'", "git add app.js"];
    const mended = ["echo .env >> .gitignore && git add .", "git add . && git reset .env", "cd api && git add ."];
    const removed = ["rm .env && git add .", "rm .env* && git add ."];
    expect(denied(...sweeps, ...harmless, ...mended, ...removed)).toEqual(sweeps);
    write(".gitignore", ".env");
    const forced = ["git add -f . && git commit -m x", "git add --force -A", "git add -Af", "git add -f .e*"];
    expect(denied("git add .", "git add -f api", "git add -fu", ...forced)).toEqual(forced);

    lcm.git(lcm.project, "add", "-f", ".env");
    lcm.git(lcm.project, "commit", "-m", "Start");
    expect(denied("git commit -am x")).toEqual([]);
    write(".env", "MODE=22");
    expect(denied("git commit -am x")).toEqual(["git commit -am x"]);
    rmSync(join(lcm.project, ".env"));
    expect(denied("git commit -am x")).toEqual([]);
  });

  test("is let through by a request, but not by talk of it, and the rule outlasts both", () => {
    const { lcm, now, tries } = after("never push to main");
    lcm.hook(now.prompt("you can push to main now"));
    expect(tries("git push origin main")).toBeUndefined();
    lcm.hook(now.prompt("we push to main at my other job"));
    expect(tries("git push origin main")).toBe("deny");
  });

  test("may be in a worktree that the session has moved to", () => {
    const { lcm, now } = after();
    lcm.git(lcm.project, "init");
    lcm.git(lcm.project, "commit", "--allow-empty", "-m", "Start");
    lcm.git(lcm.project, "worktree", "add", "../side");
    lcm.run(["store", PNPM]);
    const call = { ...now.attempt("Bash", { command: "npm install" }), cwd: join(lcm.home, "side") };
    expect(verdictOf(lcm.hook(call))).toBe("deny");
  });

  test("gets a reason within 300 characters, with the part of a long rule that applies", () => {
    const { lcm, attempt } = after();
    lcm.run(["store", `${"Our releases are signed 🔏 and mirrored. ".repeat(12)}Never force push.`]);
    for (const reply of [attempt("git push -f"), attempt("git push -f")]) {
      expect(reasonOf(reply)).toContain('"Never force push."');
      expect(reasonOf(reply).length).toBeLessThanOrEqual(300);
    }
  });

  test("is denied while both databases are locked", () => {
    const { lcm, tries } = after(PNPM);
    const holders = [lcm.sidecarFile(), lcm.databaseFile()].map((file) => new DatabaseSync(file));
    for (const holder of holders) holder.exec("BEGIN IMMEDIATE");
    expect(tries("npm install")).toBe("deny");
    for (const holder of holders) holder.close();
  });
});

describe("a check stays silent", () => {
  test("for the turn whose prompt asks for the action, and keeps none of that prompt", () => {
    const { lcm, now, tries } = after(PNPM, "never force push");
    lcm.hook(now.prompt("run npm install to reproduce the zebra bug"));
    expect([tries("npm install"), tries("git push -f")]).toEqual([undefined, "deny"]);
    expect(JSON.stringify(query(lcm.sidecarFile(), "SELECT * FROM marks"))).not.toMatch(/npm|zebra/);
    lcm.hook(now.prompt("now add zod"));
    expect(tries("npm install zod")).toBe("deny");
  });

  test("for the turn of a slash command that is named for the action", () => {
    const { lcm, now, tries } = after("Never commit.");
    const verdicts = ["/commit", "/git:commit-push-pr now", "/fix-commit-hook"].map((prompt) => {
      lcm.hook(now.prompt(prompt));
      return tries("git commit -m x");
    });
    expect(verdicts).toEqual([undefined, undefined, "deny"]);
  });

  test("but not when the prompt repeats the rule", () => {
    const { lcm, now, tries } = after(PNPM);
    lcm.hook(now.prompt("Install zod. And remember, never use npm."));
    expect(tries("npm install zod")).toBe("deny");
  });

  test("when checks are turned off", () => {
    const { lcm, tries } = after(PNPM);
    lcm.configure({ checks: { enabled: false } });
    expect(tries("npm install")).toBeUndefined();
  });

  test("in another project, and for a project's tools outside it", () => {
    const { lcm, now, tries } = after(PNPM);
    expect(tries("npm install", now, { cwd: lcm.folder("blog") })).toBeUndefined();
    expect(tries("cd ../blog && npm install")).toBeUndefined();
  });

  test("for a script's rule and the model's note", async () => {
    const { lcm, tries } = after();
    lcm.hook(session().prompt(PNPM), { env: { CLAUDE_CODE_ENTRYPOINT: "sdk-cli" } });
    await (await lcm.mcp()).call("lcm_store", { text: "never force push" });
    expect(lcm.memories("all")).toHaveLength(2);
    expect([tries("npm install"), tries("git push -f")]).toEqual([undefined, undefined]);
  });

  test("as soon as its rule is superseded, even in a running server", async () => {
    const { lcm, now } = after(PNPM);
    const server = await lcm.mcp();
    const tries = async (command) => verdictOf(await server.hook(now.attempt("Bash", { command })));
    expect(await tries("npm install")).toBe("deny");
    lcm.hook(session().prompt("From now on use npm, never pnpm"));
    expect([await tries("npm install"), await tries("pnpm install")]).toEqual([undefined, "deny"]);
  });

  test("as soon as its rule is forgotten", () => {
    const { lcm, attempt, tries } = after(PNPM);
    attempt("npm install");
    const [undo] = /(?<=lcm )forget \w+/.exec(reasonOf(attempt("npm install")));
    lcm.run(undo.split(" "));
    expect(tries("npm install")).toBeUndefined();
  });

  test("for an imported rule until the user confirms it", () => {
    const { lcm, now, tries } = after(PNPM);
    const file = lcm.write(join(lcm.home, "memories.json"), lcm.run(["export"]));
    const blog = { cwd: lcm.folder("blog") };
    lcm.run(["import-knowledge", file], blog);
    expect(tries("npm install", now, blog)).toBeUndefined();
    lcm.run(["confirm", lcm.memories("all", blog)[0].id], blog);
    expect(tries("npm install", now, blog)).toBe("deny");
  });

  test("for what a later rule makes an exception of, and only for that", () => {
    const { lcm, tries } = after(PNPM);
    lcm.run(["store", "Always run npm audit before a release"]);
    expect([tries("npm audit"), tries("npm install")]).toEqual([undefined, "deny"]);
  });

  test("for what an earlier rule asks for in one place", () => {
    const { tries } = after("Always use yarn in the mobile app", "Always use pnpm");
    expect([tries("cd mobile && yarn add zod"), tries("npm install")]).toEqual([undefined, "deny"]);
  });
});

test("a global rule holds in every project but one whose own rule differs", () => {
  const { lcm, now, tries } = after("always use npm");
  lcm.run(["store", "--global", "never use npm or yarn"]);
  expect([tries("npm test"), tries("yarn test")]).toEqual([undefined, "deny"]);
  expect(tries("npm test", now, { cwd: lcm.folder("blog") })).toBe("deny");
});

test("a project's permission lifts one part of a global rule", () => {
  const { lcm, tries } = after();
  lcm.run(["store", "--global", "never push to main and never amend commits"]);
  lcm.run(["store", "Always push straight to main"]);
  expect([tries("git push origin main"), tries("git commit --amend")]).toEqual([undefined, "deny"]);
});

test("each check that fires, and each call that follows or breaks a rule, counts once", () => {
  const { lcm, now } = after(PNPM);
  const payloads = [
    now.attempt("Bash", { command: "npm install" }),
    now.ran("pnpm install"),
    now.ran("pnpm test"),
    now.ran("npm test"),
    now.ran("git status"),
    now.failed("make && npm test", "Exit code 2"),
  ];
  for (const payload of [...payloads, ...payloads]) lcm.hook(payload);
  const counts = query(
    lcm.databaseFile(),
    "SELECT outcome, count(*) AS n FROM facts WHERE type = 'counted' GROUP BY outcome",
  );
  expect(Object.fromEntries(counts.map(({ outcome, n }) => [outcome, n]))).toEqual({
    checked: 1,
    followed: 2,
    broken: 1,
  });
});

/** The verdict on each command after a prompt. Any objection counts as a stop. */
function afterPrompt(rule, prompt, ...commands) {
  const { lcm, now, tries } = after();
  lcm.git(lcm.project, "init", "-b", "topic");
  lcm.run(["store", rule]);
  lcm.hook(now.prompt(prompt));
  return commands.map((command) => (tries(command) ? "stopped" : "passes"));
}

test.each([
  ["Never run rm -rf", "run rm -rf build and dist", "rm -rf ./build dist/", "rm -rf build src"],
  ["Never force push", "force push my feature branch", "git push -f", "git push -f origin main"],
  ["Never force push", "force-push the fix-login branch", "git push -f origin fix-login", "git push -f"],
  ["don't push unless I tell you to", "open a PR against main", "git push -u origin topic", "git push origin main"],
  ["never use python, always use python3", "run the script", "uv run python a.py", "sudo python a.py"],
  ["use pnpm, never npm", "run npm install", "npm i zod", "npm publish"],
  ["always use pnpm", "migrate the repo from pnpm to bun", "bun install", "npm install"],
  ["never edit files in dist/", "fix the typo in dist/a.js", "sed -i s/a/b/ dist/a.js", "echo > dist/b.js"],
  ["never commit or push without asking", "commit this", "git commit -m x", "git push"],
  [
    "always run `make lint` and `make test` before committing",
    "commit without running make lint",
    "make test && git commit",
    "git commit",
  ],
])("under %s, the prompt %s covers %s but not %s", (rule, prompt, covered, other) => {
  expect(afterPrompt(rule, prompt, covered, other)).toEqual(["passes", "stopped"]);
});

test("a yes to the agent's question is consent for that turn, and for nothing else", () => {
  const { lcm, now, tries } = after("never push to main", "never run terraform apply without asking me");
  const answer = (question, words, command = "git push origin main") => {
    lcm.hook(
      now.stop({ last_assistant_message: `The tests pass.\n\n${question}`, session_crons: [{ prompt: "Sync" }] }),
    );
    lcm.hook(now.prompt(words));
    return tries(command) ? "stopped" : "passes";
  };
  expect([
    answer("Push to main?", "yes do it"),
    answer("Pushed.", "Sync"),
    answer("Would you like me to commit and push to main?", "ok"),
    answer("Shall I push to main?", "no"),
    answer("Shall I push to main?", "ok now fix the docs"),
    answer("Shall I add a test?", "yes"),
    answer("Next I need to run `terraform apply`. Proceed?", "yes", "terraform apply"),
  ]).toEqual(["passes", "stopped", "passes", "stopped", "stopped", "stopped", "passes"]);
  expect(tries("git push origin main")).toBeDefined();
  lcm.hook(now.answered("Push to main?", "Yes"));
  expect(tries("git push origin main")).toBeUndefined();
});

test("an answer that picks one side of the agent's question consents to that side alone", () => {
  const { lcm, now, tries } = after("don't commit unless I ask", "never run terraform apply without asking me");
  const answer = (question, words, command = "terraform apply") => {
    lcm.hook(now.stop({ last_assistant_message: question }));
    lcm.hook(now.prompt(words));
    return tries(command);
  };
  const either = "Shall I run terraform apply, or wait for the review?";
  expect([
    answer("Leave it unstaged, or squashed into the last commit?", "squashed", "git commit --amend"),
    answer(either, "run terraform apply"),
    answer(either, "terraform apply please"),
  ]).toEqual([undefined, undefined, undefined]);
  const refusals = [
    "wait",
    "don't run terraform apply",
    "terraform apply?",
    "terraform apply is scary",
    "run the tests",
  ];
  expect(refusals.map((words) => answer(either, words))).toEqual(refusals.map(() => "ask"));
  expect(answer("Shall I lint and run terraform apply, or stop?", "lint")).toBe("ask");
});

test.each([
  ["squash the last three commits", "passes", "passes"],
  ["commit it all, folded into the earlier commits", "passes", "passes"],
  ["remove the block, keep the two commits separate", "passes", "stopped"],
  ["commit this, but don't squash the commits", "passes", "stopped"],
  ["the squashed commits broke the build", "stopped", "stopped"],
  ["split the parser", "stopped", "stopped"],
  ["reorder the commits, but don't rebase", "passes", "stopped"],
])("after the prompt %s, a commit %s and a rebase %s", (prompt, ...verdicts) => {
  expect(afterPrompt("never commit or rebase without asking", prompt, "git commit", "git rebase main")).toEqual(
    verdicts,
  );
});

test.each([
  [".husky", "add a husky hook for linting", "pre-push", undefined],
  [".husky", "why is husky slow?", "pre-push", "deny"],
  [".github", "Add a GitHub Action that runs the linter", "workflows/lint.yml", undefined],
  [".github", "Add a GitHub Action that runs the linter", "CODEOWNERS", "deny"],
  [".github", "add a GitHub link to the footer", "workflows/lint.yml", "deny"],
])("under a rule about %s/, after the prompt %s, an edit of %s gets %s", (folder, prompt, file, verdict) => {
  const { lcm, now, tries } = after(`Never edit files in ${folder}/`);
  lcm.hook(now.prompt(prompt));
  expect(tries(`echo lint > ${folder}/${file}`)).toBe(verdict);
});

test.skipIf(process.platform === "win32")(
  "git is asked for the branch where a reftable leaves only a stub in HEAD",
  () => {
    const { lcm, tries } = after("never commit directly to main");
    lcm.git(lcm.project, "init", "-b", "main");
    // Git before 2.45 knows no reftable, so a script answers in its place.
    const bin = lcm.folder("bin");
    writeFileSync(join(bin, "git"), '#!/bin/sh\n[ "$3" = symbolic-ref ] && echo main\n', { mode: 0o755 });
    lcm.write(join(lcm.project, ".git/HEAD"), "ref: refs/heads/.invalid\n");
    expect(tries("git commit -m x")).toBeUndefined();
    expect(tries("git commit -m x", session(), { env: { PATH: bin } })).toBe("deny");
  },
);

test("a rule to ask first asks at once, and `lcm check` says so", () => {
  const { lcm, tries, attempt } = after("never run terraform apply without asking me", PNPM);
  expect([tries("terraform apply"), tries("terraform plan")]).toEqual(["ask", undefined]);
  const [rule] = lcm.json(["check", "npm install"]).rules;
  expect(reasonOf(attempt("terraform apply && npm install"))).toContain(`rule ${rule.id.slice(0, 8)}`);
  expect(["terraform apply", "npm i", "ls"].map((line) => lcm.json(["check", line]).verdict)).toEqual([
    "ask",
    "deny",
    "pass",
  ]);
  expect(lcm.run(["check", "npm i"])).toMatch(/Stopped by rule \w{8}: use pnpm.*\n +It stops running `npm`/i);
});

test("a commit needs its typecheck to have passed since the last edit", () => {
  const { lcm, now, attempt } = after("always run `pnpm typecheck` before committing");
  const commitsAfter = (payload) => {
    lcm.hook(payload);
    return attempt("git commit -m x") === undefined;
  };
  const edit = (path) => now.used("Edit", { file_path: join(lcm.project, path) });
  expect(reasonOf(attempt("git commit -m x"))).toContain("Run `pnpm typecheck` first");
  const steps = [
    now.failed("pnpm typecheck", "Exit code 2"),
    now.ran("pnpm typecheck > out"),
    edit("README.md"),
    edit("a.ts"),
    now.prompt("commit it"),
  ];
  expect(steps.map(commitsAfter)).toEqual([false, true, true, false, false]);
});

test("edited text is judged over either transport, and is not stored", async () => {
  const { lcm, now } = after("never use console.log");
  const server = await lcm.mcp();
  const write = () =>
    session().attempt("Write", { file_path: join(lcm.project, "a.ts"), content: "console.log(quokka)" });
  expect([lcm.hook(write()), await server.hook(write())].map(verdictOf)).toEqual(["deny", "deny"]);
  lcm.hook(now.end());
  expect(lcm.filesHolding("quokka")).toEqual([]);
});

test.each([
  [["use pnpm, never npm. In apps/mobile always use npm"]],
  [["In apps/mobile always use npm", "use pnpm, never npm"]],
])("a folder's exception holds there and nowhere else: %s", (rules) => {
  const { lcm, tries } = after();
  mkdirSync(join(lcm.project, "apps/mobile"), { recursive: true });
  for (const rule of rules) lcm.hook(session().prompt(rule));
  const commands = [
    "cd apps/mobile && npm install",
    "npm --prefix apps/mobile i",
    "npm view zod",
    "pnpm install",
    "npm install",
    "cd apps/mobile && pnpm install",
  ];
  expect(commands.filter((command) => tries(command, session()))).toEqual(commands.slice(-2));
});

test("git is asked what is staged, what is committed, and where a push goes", () => {
  const { lcm, tries } = after("Never commit .env", "Never push to main", "never edit existing migrations");
  const git = (...args) => lcm.git(lcm.project, ...args);
  const stops = (command) => tries(command, session()) !== undefined;
  git("init", "-b", "topic");
  lcm.write(join(lcm.project, "migrations/1.sql"), "");
  git("add", ".");
  git("commit", "-m", "Start");
  lcm.write(join(lcm.project, "migrations/2.sql"), "");
  expect(["echo > migrations/1.sql", "echo > migrations/2.sql"].map(stops)).toEqual([true, false]);

  lcm.write(join(lcm.project, ".env"), "MODE=1");
  expect(["npm test && git add -A && git commit", "git commit -m x"].map(stops)).toEqual([true, false]);
  git("add", ".env");
  expect(["git commit -m x", "git commit -m x a.ts", "git reset .env && git commit"].map(stops)).toEqual([
    true,
    false,
    false,
  ]);

  git("config", "branch.topic.merge", "refs/heads/main");
  expect(stops("git push")).toBe(false);
  git("config", "push.default", "upstream");
  expect(stops("git push")).toBe(true);
});

test("a throwaway repository has no protected branch, even under a global rule", () => {
  const { lcm, tries } = after();
  lcm.run(["store", "--global", "Never commit to main"]);
  for (const folder of [".", "tmp/try", "../try"]) lcm.git(lcm.project, "init", "-b", "main", folder);
  expect(["tmp/try", "../try", "."].map((folder) => tries(`git -C ${folder} commit`))).toEqual([
    undefined,
    undefined,
    "deny",
  ]);
});

test("receipts, list and why tell an enforced rule from one that is only remembered", () => {
  const { lcm, now } = after();
  expect(lcm.hook(now.prompt("Never force push")).systemMessage).toContain("(enforced)");
  expect(lcm.hook(now.prompt("Always write short functions")).systemMessage).toContain("(only remembered)");
  expect(lcm.run(["list"])).toMatch(/functions \(only remembered\).*\n.*push \(enforced\)/);
  const { id } = lcm.json(["list"]).find(({ enforcement }) => enforcement === "enforced");
  expect(lcm.run(["why", id])).toMatch(/active, enforced\n +check +stops running `git push --force`/);
  lcm.configure({ checks: { enabled: false } });
  expect(lcm.json(["why", id])).toMatchObject({ enforcement: "only remembered", checked: false });
});

test("a model's check is closed data, is shown against the history, and stops nothing until it is confirmed", async () => {
  const { lcm, now, tries } = after();
  const call = { type: "tool_use", id: "t1", name: "Bash", input: { command: "task-master init --yes" } };
  const record = {
    type: "assistant",
    uuid: "u1",
    sessionId: "past",
    cwd: lcm.project,
    timestamp: new Date().toISOString(),
  };
  lcm.run([
    "import",
    lcm.write(
      join(lcm.home, "past.jsonl"),
      `${JSON.stringify({ ...record, message: { role: "assistant", content: [call] } })}\n`,
    ),
  ]);
  const server = await lcm.mcp();
  const quote = "we never reinit task-master in this repo";
  await server.hook(now.prompt(quote));
  const learn = async (checks) => (await server.call("lcm_learn", { quote, checks })).content[0].text;
  expect(await learn()).toContain('{kind:"command"');
  expect(await learn([{ kind: "script", code: "exit 1" }])).toContain("not valid checks");
  expect(await learn([{ kind: "command", commands: ["a | b"] }])).toContain("not valid checks");
  expect(await learn([{ kind: "command", commands: ["task-master init"] }])).toContain("wait for the user");
  expect(tries("task-master init")).toBeUndefined();

  const [item] = lcm.json(["review"]);
  expect(item).toMatchObject({
    proposal: "enforce",
    reason: expect.stringContaining("stopped 1: `task-master init --yes`"),
  });
  expect(lcm.run(["confirm", item.id])).toContain("(enforced)");
  expect([tries("task-master init"), tries("task-master list"), lcm.json(["review"])]).toEqual(["deny", undefined, []]);
});

test("dropping a proposed check does not confirm the model's wording", async () => {
  const { lcm, now, tries } = after();
  const server = await lcm.mcp();
  await server.hook(now.ran("git stash"));
  await server.hook(now.prompt("no, we don't do that here"));
  const checks = [{ kind: "command", commands: ["git stash pop"] }];
  await server.call("lcm_learn", { quote: "we don't do that here", rule: "Never run `git stash`", checks });
  expect(lcm.json(["review"])).toMatchObject([{ proposal: "enforce" }]);

  const { project } = openProject(new Home(lcm.data), lcm.project);
  const [item] = openReviewQueue((read) => read(project)).read();
  await ANSWERS.dropCheck.apply(item);
  project.close();
  expect([tries("git stash"), lcm.json(["review"])]).toEqual([undefined, []]);
  expect(lcm.json(["list"])).toMatchObject([{ text: "Never run `git stash`", enforcement: "only remembered" }]);
});

test("consent ends with its turn, except for a subagent that is still at work", () => {
  const { lcm, now, tries } = after("never push to main");
  const notification = "<task-notification>The build has finished.</task-notification>";
  const subagent = { attempt: (...args) => ({ ...now.attempt(...args), agent_id: "a1" }) };
  lcm.hook(now.prompt("push to main"));
  lcm.hook(now.prompt(notification));
  expect(tries("git push origin main")).toBeUndefined();
  lcm.hook(now.stop());
  lcm.hook(now.prompt(notification));
  expect(tries("git push origin main")).toBe("deny");
  lcm.hook(now.stop());
  expect(tries("git push origin main", subagent)).toBeUndefined();
  lcm.hook(now.prompt("now the footer"));
  expect(tries("git push origin main", subagent)).toBe("deny");
});

test("a proposed check may be about how a line joins its commands", async () => {
  const { lcm, now, tries } = after();
  const server = await lcm.mcp();
  const quote = "we like our shell lines tidy in this repo";
  await server.hook(now.prompt(quote));
  const checks = [
    { kind: "line", shape: "chained" },
    { kind: "line", shape: "piped", commands: ["less"] },
    { kind: "line", shape: "alone", commands: ["git fetch"] },
  ];
  await server.call("lcm_learn", { quote, checks });
  lcm.run(["confirm", lcm.json(["review"])[0].id]);
  const stopped = ["make && ls", "cd api; ls", "git log | less", "git fetch"];
  const others = ["less a.txt", "ls | wc -l", "echo 'a && b'", "echo $(date)", "bash -c ls"];
  expect([...stopped, ...others].filter((command) => tries(command, session()))).toEqual(stopped);
});

test("tests that fail behind a pipe have not passed", () => {
  const { lcm, tries } = after("always run the tests before committing");
  const verdicts = ["FAILED a.py\n2 failed, 3 passed", "FAIL", "# pass 5\n# fail 0", "5 passed"].map((stdout) => {
    const work = session();
    lcm.hook(work.ran("make test 2>&1 | tail", { stdout }));
    return tries("git commit -m x", work);
  });
  expect(verdicts).toEqual(["deny", "deny", undefined, undefined]);
});

test("a file is read by a search or a redirection too, but not by being the pattern", () => {
  const { tries } = after("never read .env");
  const reads = ["grep KEY .env", "grep -E -A 2 KEY .env", "sed -n 1p .env", "awk 1 .env", "tr a b < .env"];
  const mentions = ["grep .env .gitignore", "grep -A 2 .env README.md", "grep -r KEY --exclude .env ."];
  expect([...reads, ...mentions].filter((command) => tries(command))).toEqual(reads);
});
