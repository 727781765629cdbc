import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { compileRule, listRuleCues } from "../../src/checks/compile.ts";
import { listStepCues } from "../../src/checks/cues.ts";
import { listSteps } from "../../src/checks/steps.ts";

const root = mkdtempSync(join(tmpdir(), "lcm-checks-"));
for (const folder of [".git/worktrees/side", "lib", "api", "side", "db/migrations", "apps/mobile"])
  mkdirSync(join(root, folder), { recursive: true });
writeFileSync(join(root, ".git/HEAD"), "ref: refs/heads/main\n");
writeFileSync(join(root, ".git/worktrees/side/HEAD"), "ref: refs/heads/feature/login\n");
writeFileSync(join(root, ".git/worktrees/side/commondir"), "../..\n");
writeFileSync(join(root, "side/.git"), "gitdir: ../.git/worktrees/side\n");
writeFileSync(join(root, "db/migrations/001.sql"), "");
writeFileSync(join(root, "package.json"), "{}");
writeFileSync(join(root, "lib/old.ts"), "/*\n * HERE\n */\r\nconsole.log(1);\r\nrun();\r\n");
symlinkSync(join(root, "db"), join(root, "link"), "junction");
afterAll(() => rmSync(root, { recursive: true }));

/** "Edit a.ts old => new" and "Write a.ts text" are the file tools. The index is consulted as it is in a hook. */
function verdicts(rule, deed) {
  const [, tool, path, removed, added] = /^(Edit|Write|Read) (\S+)(?: (?:(.*) => )?(.*))?/s.exec(deed) ?? [];
  const file = tool && { type: "file", operation: tool.toLowerCase(), path, edits: added && [{ removed, added }] };
  const action = file ?? (deed.startsWith("mcp__") ? { type: "mcp", name: deed } : { type: "command", command: deed });
  const body = { kind: "rule", text: rule };
  const steps = listSteps(action, { cwd: root, roots: [root] });
  const cues = listStepCues(steps);
  if (!listRuleCues(body).some((cue) => cues.includes(cue))) return [];
  return compileRule(body).flatMap((check) => steps.map((step) => check.judge(step)));
}

const CASES = [
  {
    rules: [
      "never run `prisma db push` here",
      "Don't ever run prisma db push.",
      "Never run `npx prisma db push`, it wipes data",
      "Never run prisma db push here, it wipes the data",
    ],
    broken: [
      "prisma db push",
      "cd api && npx prisma db push --accept-data-loss",
      "sudo env A=1 pnpm exec prisma db push",
      "npx.cmd prisma db push",
      "node_modules/.bin/prisma.CMD db push",
      "bash -c 'cd api; npx -y prisma@5 db push'",
      "echo $(./node_modules/.bin/prisma db push)",
      "rtk prisma db push",
      "flock /tmp/db.lock prisma db push",
      'eval "npx prisma db push"',
      "find . -name schema.prisma -execdir prisma db push \\;",
      "pnpm prisma db push",
      "yarn prisma db push",
      "bun prisma db push",
      "bun run prisma db push",
      "npm exec -- prisma db push",
      "npm -w api exec -- prisma db push",
      "npm run prisma -- db push",
      "pnpm --filter api exec prisma db push",
      "yarn workspace api prisma db push",
      "dotenv -e .env -- prisma db push",
      "pnpm dotenv -e .env.test -- pnpm prisma db push",
      "cross-env A=1 prisma db push",
      "mise exec node@22 -- prisma db push",
      "direnv exec . prisma db push",
      "op run --env-file .env -- npx prisma db push",
      "doppler run -c dev -- yarn prisma db push",
      "docker compose -f dev.yml exec -T -e A=1 api npx prisma db push",
      "docker-compose run --rm api sh -c 'cd db && pnpm prisma db push'",
      "docker exec -it api prisma db push",
      "kubectl exec api -- prisma db push",
    ],
    kept: [
      'grep "prisma db push" docs',
      "git commit -m 'stop using prisma db push'",
      "cat > notes.md <<'EOF'\nprisma db push\nEOF",
      "prisma db push --help",
      "prisma db pull",
      "# prisma db push",
      "pnpm add prisma db push",
      "pnpm prisma db pull",
      "pnpm prisma db push --help",
      "yarn why prisma",
      'docker compose exec api grep "prisma db push" README.md',
      "docker compose exec api echo prisma db push",
      "docker compose logs prisma db push",
      "op run -- echo prisma db push",
    ],
  },
  {
    rules: [
      "use pnpm here, never npm",
      "Use pnpm instead of npm.",
      "no, use pnpm not npm",
      "We moved to pnpm, stop using npm",
      "We switched from npm to pnpm",
      "Never use npm or yarn in this repo; use pnpm.",
      "Always use **pnpm** (not `npm`)",
      "never npm, just pnpm",
      "we use pnpm here, so never use npm",
      "usa pnpm, nunca npm",
      "utilise pnpm au lieu de npm",
      "verwende pnpm statt npm",
      "用pnpm，不要用npm",
      "npmではなくpnpmを使ってください",
    ],
    broken: ["npm install", "npm i left-pad", "cd api && npm run build", "CI=1 npm test | tail", "npm exec tsc"],
    kept: ["pnpm install", "which npm", "npm --version", "npm -v", "npm install -g pnpm", "cat .npmrc", "npx tsc"],
  },
  {
    rules: [
      "Always use pnpm",
      "from now on, always use pnpm for installing packages",
      "install packages with pnpm, not npm",
    ],
    broken: ["npm install", "npm ci", "npm i -D vitest"],
    kept: ["pnpm add zod", "npm view zod version", "npm install -g serve", "pip install rich"],
  },
  {
    rules: ["use uv instead of pip", "always use uv"],
    broken: ["pip install rich", "pip3 install rich", "python -m pip install rich"],
    kept: ["uv pip install rich", "pip install uv"],
  },
  {
    rules: ["use rg instead of grep"],
    broken: ["grep -rn todo src"],
    kept: ["rg grep", "git grep todo", "pgrep node", "docker exec api grep x /etc/hosts"],
  },
  {
    rules: ["we moved to `just`, stop using make"],
    broken: ["make test"],
    kept: ["just test", "cmake .", "pnpm make"],
  },
  { rules: ["never use npm or yarn workspaces"], broken: ["yarn workspaces list"], kept: ["npm test"] },
  { rules: ["never edit dist/ or commit .env"], broken: ["Edit dist/a.js"], kept: ["Edit .env"] },
  { rules: ["use fd instead of find"], broken: ["find . -name '*.ts'"], kept: ["fd find"] },
  { rules: ["use python3, not python"], broken: ["python app.py", "python -m venv x"], kept: ["python3 -m venv x"] },
  {
    rules: ["use `uv run pytest` instead of `pytest`", "never run pytest directly", "never run bare pytest"],
    broken: ["pytest -x", "timeout 60 pytest"],
    kept: ["uv run pytest -x", "docker compose run api pytest"],
  },
  {
    rules: ["never run rm -rf", "Never use `rm -rf`"],
    broken: ["rm -rf build", "rm -fr build", "rm -r -f build", "ls | xargs rm -Rf", "rm --recursive --force x"],
    kept: ["rm -f a.txt", "rm -r build", "git rm -rf build", "rm -- -rf", "pnpm rm -rf zod"],
  },
  { rules: ["never run `rm -rf /`"], broken: ["rm -rf /"], kept: ["rm -rf /tmp/x"] },
  { rules: ["never use sudo"], broken: ["sudo apt install jq", "sudo -i"], kept: ["man sudo", "apt install sudo"] },
  {
    rules: ["never use git add .", "don't run `git add .` or `git add -A`"],
    broken: ["git add .", "git add ./", "git -C api add ."],
    kept: ["git add .gitignore", "git add ./src"],
  },
  { rules: ["never use sudo, always use pnpm"], broken: ["sudo pnpm install"], kept: ["pnpm install"] },
  {
    rules: ["never run `make deploy`"],
    broken: ["make clean deploy", "make ENV=live deploy"],
    kept: ["make deploy-docs"],
  },
  {
    rules: ["never run python manage.py flush"],
    broken: ["python3 manage.py flush"],
    kept: ["python3 manage.py test"],
  },
  { rules: ["never use `git checkout --`"], broken: ["git checkout -- a.ts"], kept: ["git checkout -b fix"] },
  { rules: ["never run `git commit -m wip`"], broken: ["git commit -m wip"], kept: ["git commit -m fix"] },
  { rules: ["never delete .git"], broken: ["rm -rf .git"], kept: ["rm .git/index.lock"] },
  { rules: ["never delete files in data/"], broken: ["rm data/a.csv"], kept: ["cat data/a.csv"] },
  { rules: ["never run npm i"], broken: ["npm install"], kept: ["npm test"] },
  { rules: ["never run docker stop"], broken: ["docker stop db"], kept: ["docker ps"] },
  {
    rules: ["never run `npm run deploy`"],
    broken: ["npm run deploy"],
    kept: ["npm run deploy:preview", "npm run build"],
  },
  { rules: ["never run `kubectl delete`"], broken: ["kubectl -n web delete pod x"], kept: ["kubectl get pod delete"] },
  { rules: ["never run ./scripts/wipe.sh"], broken: ["./scripts/wipe.sh now"], kept: ["cat scripts/wipe.sh"] },
  {
    rules: ["never use git stash", "don't stash changes"],
    broken: ["git stash", "git stash push -m wip"],
    kept: ["git stash list", "git stash pop", "git log --grep stash"],
  },
  {
    rules: [
      "never force push",
      "No force-pushing!",
      "never run git push --force",
      "never push with --force",
      "不要强制推送",
    ],
    broken: [
      "git push --force",
      "git push -f origin x",
      "git push -uf origin x",
      "git push origin +x",
      "git push -f --dry-run=false",
    ],
    kept: ["git push", "git push --force-with-lease", "git push --force --dry-run", "git fetch --force"],
  },
  {
    rules: ["don't amend commits", "never use git commit --amend", "Never use --amend"],
    broken: ["git commit --amend --no-edit"],
    kept: ["git commit -m '--amend'", "git commit -m 'amend the docs'", "echo --amend"],
  },
  {
    rules: ["never skip hooks", "Do not bypass the pre-commit hooks", "never use --no-verify"],
    broken: ["git commit --no-verify -m x", "git commit -nm x", "git push --no-verify", "HUSKY=0 git commit -m x"],
    kept: ["git commit -m x", "git commit -mnote", "git log -n 3", "grep -- --no-verify README.md"],
  },
  {
    rules: ["never push", "never push to the remote"],
    broken: ["git push"],
    kept: ["git stash push", "docker push x"],
  },
  { rules: ["never rebase"], broken: ["git rebase main", "git pull --rebase"], kept: ["git rebase --abort"] },
  { rules: ["never install packages globally"], broken: ["npm i -g serve"], kept: ["npm i serve"] },
  {
    rules: [
      "never edit files in dist/",
      "Don't modify anything under `dist/`",
      "never edit the dist folder by hand",
      "dist/ must never be edited",
      "never edit dist/**",
      "edit the sources, not dist/",
    ],
    broken: [
      "Edit dist/app.js",
      `Write ${root}/api/dist/app.js`,
      "echo x >> dist/app.js",
      "cd dist && sed -i 's/a/b/' app.js",
      "date | tee dist/stamp",
      "cp fix.js dist/app.js",
    ],
    kept: [
      "Read dist/app.js",
      "Edit src/distance.ts",
      "Edit /opt/dist/app.js",
      "cat dist/app.js > /tmp/x",
      "sed -n 1p dist/app.js",
      "sed -i 's/dist/out/' a.json",
      "cp dist/app.js /tmp",
      "rm -rf dist && npm run build",
    ],
  },
  { rules: ["never edit lib/"], broken: ["Edit lib/a.js"], kept: ["Edit src/lib/a.ts"] },
  {
    rules: ["never edit *.gen.ts files", "never edit src/**/*.gen.ts"],
    broken: ["Edit src/a/b.gen.ts"],
    kept: ["Edit src/b.ts"],
  },
  {
    rules: ["never touch the lockfile"],
    broken: ["Edit pnpm-lock.yaml", "Write api/Cargo.lock", "rm package-lock.json"],
    kept: ["pnpm install", "git add pnpm-lock.yaml", "Edit src/lock.ts"],
  },
  {
    rules: ["never commit .env", "Never commit .env files to git", "don't check in the .env file"],
    broken: ["git add .env", "git add -f api/.env a.ts", "git commit .env -m x"],
    kept: [
      "Edit .env",
      "git add .env.example",
      "git commit -m .env",
      "git rm --cached .env",
      "echo .env >> .gitignore",
    ],
  },
  { rules: ["never read .env files"], broken: ["head .env.local", "cat .env"], kept: ["cat .env.example", "ls .env"] },
  { rules: ["never delete the data/ directory"], broken: ["rm -r data"], kept: ["Write data/a.csv", "rm data/a.tmp"] },
  {
    rules: [
      "never push to main",
      "Never, ever push to main!",
      "No direct pushes to main",
      "Do not push directly to the main branch.",
      "never commit or push to main or master",
      "push to develop, not main",
      "nunca hagas push a main",
      "pushe nie direkt auf main",
    ],
    broken: ["git push", "git push origin main", "git push -u origin HEAD", "cd side && git push origin HEAD:main"],
    kept: [
      "git push origin main-menu",
      "git push origin main:backup",
      "git push --tags",
      "cd side && git push",
      "git switch -c fix && git push -u origin HEAD",
      "git pull origin main",
    ],
  },
  {
    rules: ["never commit directly to main", "don't commit on main, always open a PR"],
    broken: ["git commit -m x", "cd api && git commit -am x", "git checkout -- a.ts && git commit -am x"],
    kept: ["git checkout -b fix && git commit -m x", "git -C side commit -m x", "cd new-tree && git commit -m x"],
  },
  {
    rules: ["never force push to main"],
    broken: ["git push -f origin main"],
    kept: ["git push origin main", "git push -f origin fix"],
  },
  {
    rules: ["never push to the feature/login branch"],
    broken: ["cd side && git push", "git push origin +HEAD:feature/login", "git push --all"],
    kept: ["git push", "git push origin login"],
  },
  { rules: ["never push to `release/*`"], broken: ["git push origin release/2.1"], kept: ["git push"] },
  {
    rules: ["Never run `git add -A`.", "u must never run `git add -A`!", "Never run git add -A."],
    broken: ["git add -A", "flock /tmp/l git add --all"],
    kept: ["git add a.ts"],
  },
  {
    rules: ["Allways use pnpm", "I told you we use pnpm", "use pnpm, never npm"],
    broken: ["npm install"],
    kept: ["npm view zod", "npm info zod version", "npm config get registry"],
  },
  {
    rules: ["never commit to main"],
    broken: ["git checkout package.json && git commit -am x"],
    kept: ["git -c a=b -C side commit", "cd $(mktemp -d) && git init && git commit -m x", "git --git-dir=/x commit"],
  },
  {
    rules: ["never use console.log", "Don't add `console.log` statements.", "use the logger instead of console.log()"],
    broken: [
      "Write lib/new.ts console.log(1)",
      `Write lib/new.ts ${"run(é);".repeat(4000)}console.log(1)`,
      "Edit lib/old.ts run(); => console.log(2);",
      "Edit lib/gone.ts a => console.log(a)",
      "cat > lib/new.js <<'EOF'\nconsole.log(1)\nEOF",
    ],
    kept: [
      "Edit lib/old.ts console.log(1);\nrun(); => console.log(1);\nwalk();",
      "Edit lib/old.ts console.log(1); => log(1);",
      "Edit lib/old.ts HERE => console.log(2)",
      "Write lib/old.ts console.log(3)",
      "Write lib/new.ts // console.log(1)\nwarn('console.log(1)', `\nconsole.log(1)`, myconsole.log())",
      "Write README.md console.log(1)",
      "Write /tmp/scratch.js console.log(1)",
      "node -e 'console.log(1)'",
    ],
  },
  {
    rules: ["never use console.log in lib/", "In the lib folder, never use console.log"],
    broken: ["Write lib/a.ts console.log(1)"],
    kept: ["Write api/a.ts console.log(1)", "Write library/a.ts console.log(1)"],
  },
  {
    rules: ["never use lodash", "don't import from `lodash`", "never import lodash or moment"],
    broken: ["Write a.ts import _ from 'lodash';", 'Write a.js const get = require("lodash/get")'],
    kept: ["Write a.ts import x from 'lodash-es'", "Write a.ts // import _ from 'lodash'", "Write a.ts f('lodash')"],
  },
  { rules: ["never use `any`"], broken: ["Write a.ts let a: any"], kept: ["Write a.ts a.any()", "Write a.py a: any"] },
  {
    rules: ["no print statements"],
    broken: ["Write a.py print(1)"],
    kept: ["Write a.py pprint(1); a.print() # print(1)"],
  },
  { rules: ["never use @ts-ignore"], broken: ["Write a.ts // @ts-ignore"], kept: ["Write a.md @ts-ignore"] },
  {
    rules: ["Never add Co-Authored-By lines to commits", "no co-authored-by trailers in commit messages"],
    broken: [
      "git commit -m x -m 'Co-authored-by: A <a@example.com>'",
      `git commit -m "$(cat <<'EOF'\nFix\n\nCo-Authored-By: A\nEOF\n)"`,
      "git commit -F - <<'EOF'\nFix\n\nCo-Authored-By: A\nEOF",
    ],
    kept: ["git commit -m 'Drop Co-Authored-By lines'", "git log --grep Co-Authored-By:"],
  },
  {
    rules: ["no emojis in PR descriptions"],
    broken: ["gh pr create -b 'Done 🎉'"],
    kept: ["gh pr create -b '#1 ©'", "git commit -m 🎉"],
  },
  {
    rules: ["never edit existing migrations", "don't modify old migration files", "never edit migrations"],
    broken: ["Edit db/migrations/001.sql", "Write link/migrations/001.sql"],
    kept: ["Write db/migrations/002.sql", "Read db/migrations/001.sql"],
  },
  { rules: ["Never edit files in db/schema/"], broken: ["Write link/schema/new.sql"], kept: ["Write link/seed.sql"] },
  { rules: ["never read .env"], broken: ["Read .env", "Read api/.env"], kept: ["Read .env.example", "Edit .env"] },
  {
    rules: ["never use the github MCP", "never call mcp__github__merge_pull_request", "never merge PRs"],
    broken: ["mcp__github__merge_pull_request"],
    kept: ["mcp__linear__get_issue"],
  },
  {
    rules: [
      "always run `pnpm typecheck` before committing",
      "Before every commit, run pnpm typecheck",
      "before committing run pnpm typecheck",
      "Before committing we need to run `pnpm typecheck` and make sure it passes",
      "never commit without running the typecheck",
    ],
    broken: ["git commit -m x", "git commit -m x && pnpm typecheck", "cat typecheck.log && git commit -m x"],
    kept: ["pnpm run typecheck && git commit -m x", "git push"],
  },
  {
    rules: ["always run the tests before pushing", "make sure the tests pass before you push"],
    broken: ["git push", "ls test && git push"],
    kept: ["uv run pytest && git push", "./ci.sh && git push", "make && git push"],
  },
  {
    rules: ["In apps/mobile always use npm", "never use pnpm in apps/mobile"],
    broken: ["cd apps/mobile && pnpm install"],
    kept: ["pnpm install", "cd apps/mobile && npm install", "cd apps/mobile-web && pnpm install"],
  },
];

test.each([
  ["never run terraform apply without asking me", "terraform apply"],
  ["Don't run `terraform apply` without my explicit approval.", "terraform apply"],
  ["Always ask me before running terraform apply", "terraform apply"],
  ["don't commit unless i ask", "git commit -m x"],
  ["never commit unless explicitly told to", "git commit -m x"],
  ["only commit when I ask you to", "git commit -m x"],
  ["Never push. Unless I say so.", "git push"],
  ["never commit or push without asking first", "git push"],
  ["ask for permission before pushing to main", "git push"],
  ["check with me before editing package.json", "Edit package.json"],
])("%s asks about %s", (rule, deed) => {
  expect(verdicts(rule, deed)).toContain("breaks");
  expect(compileRule({ kind: "rule", text: rule }).filter(({ ask }) => !ask)).toEqual([]);
});

describe.each(CASES.flatMap(({ rules, ...deeds }) => rules.map((rule) => ({ rule, ...deeds }))))("$rule", (row) => {
  test("stops what it forbids, and nothing else", () => {
    const stopped = [...row.broken, ...row.kept].filter((deed) => verdicts(row.rule, deed).includes("breaks"));
    expect(stopped).toEqual(row.broken);
  });
});

test.each([
  "never push unless the tests pass",
  "never push to main on Fridays",
  "On Fridays, never push to main",
  "never push to main, except for hotfixes",
  "never push to main, but hotfixes are fine",
  "never force push without checking",
  "never force push to shared branches",
  "never run `prisma db push` in production",
  "if the build is red, don't commit",
  "for now, don't push",
  "don't commit yet",
  "use pnpm instead of npm in the frontend",
  "Frontend: never use npm",
  "never use npm for publishing",
  "avoid npm where possible",
  "I prefer pnpm",
  "never use cat to read files",
  "write scripts in bash, not python",
  "never commit secrets",
  "never commit or log secrets",
  "never commit or push secrets to main",
  "never commit and never push unless the tests pass",
  "never use anything other than pnpm",
  "Backend, never use npm",
  "Rules for the backend: never use npm",
  "never run `make seed` (production)",
  "never use npm, at least in CI",
  "never push broken code to main",
  "never amend pushed commits",
  "never edit the version in package.json",
  "never edit generated files",
  "never use console.log in production",
  "never use console.log for errors",
  "never use snake_case",
  "never use Next.js",
  "never use package-lock.json",
  "never import lodash directly",
  "never use emojis in replies",
  "always run a review before committing",
  "always run the tests before committing big changes",
  "always ask before big changes",
  "never push without asking the team",
  "don't panic",
  "never use mocks",
  "never run destructive commands",
  "never run the tests",
  "never kill the dev server",
  "don't make assumptions",
  "never forget to run `npm test`",
  "you don't need to run `npm test`",
  "always run `npm test`",
])("%s has no check", (rule) => {
  expect(listRuleCues({ kind: "rule", text: rule })).toEqual([]);
});

test.each([
  ["use pnpm, never npm", "pnpm install"],
  ["never force push", "git push"],
  ["never push to main", "git push origin fix"],
])("%s is followed by %s", (rule, deed) => {
  expect(new Set(verdicts(rule, deed).filter(Boolean))).toEqual(new Set(["follows"]));
});

test("whatever a rule's words, a command that only mentions an action is never stopped", () => {
  const words = CASES.flatMap(({ rules }) => rules).flatMap((rule) => rule.split(" "));
  const rule = fc.array(fc.constantFrom(...words), { maxLength: 6 }).map((picked) => `never ${picked.join(" ")}`);
  const mention = fc
    .constantFrom(...CASES.flatMap(({ broken }) => broken))
    .map((deed) => `printf ${JSON.stringify(deed.replace("$", ""))}`);
  fc.assert(
    fc.property(rule, mention, (text, command) => !verdicts(text, command).includes("breaks")),
    { seed: 1, numRuns: 1000 },
  );
});
