import { describe, expect, test } from "vitest";
import { makeErrorSignature } from "../../src/capture/error-signature.ts";
import { listFailureCues } from "../../src/fixes/cues.ts";
import { findFix } from "../../src/fixes/find-fix.ts";
import { maskCommand } from "../../src/lib/privacy/mask-command.ts";
import { parseShell } from "../../src/lib/shell/parse.ts";

const worktree = "/home/dev/shop";

function ran(command, outcome = "succeeded", directory = ".") {
  const piped = outcome === "succeeded" && parseShell(command).statusHidden;
  const call = { id: command, command: maskCommand(command), directory, piped, outcome: piped ? "unknown" : outcome };
  return { call, observation: { type: "command" } };
}

function failed(command, output) {
  const observation = { type: "error", signature: makeErrorSignature(output, 1, command), worktree };
  return { ...ran(command, "failed"), observation };
}

const edit = (path = "src/cart.ts") => ({
  call: { id: path, outcome: "succeeded" },
  observation: { type: "file", operation: "edit", path },
});
const inPowerShell = (command) => ({ ...ran(command), call: { ...ran(command).call, powershell: true } });
const events = (steps) => steps.map((step) => (typeof step === "string" ? ran(step) : step));
const fixOf = (command, output, ...steps) => findFix(failed(command, output), events(steps), []);

const missing = (program) => `bash: line 1: ${program}: command not found`;
const NO_MODULE = "ModuleNotFoundError: No module named 'rich'";
const NO_PROJECT = "npm error enoent Could not read package.json";
const TESTS_FAIL = "FAIL cart.test.ts\nTests: 2 failed";
const REJECTED = " ! [rejected] main -> main (fetch first)";
const HOOK = "husky - pre-commit script failed (code 1)";

describe("a reusable lesson", () => {
  // biome-ignore format: one episode a row
  test.each([
    ["pytest", missing("pytest"), ["uv run pytest"], "`pytest` failed (command not found); `uv run pytest` worked."],
    ["gh issue view 7 --json parent", 'Unknown JSON field: "parent"', ["gh api repos/o/r/issues/7/parent"], "`gh api repos/o/r/issues/7/parent` worked"],
    ["git log -- src --all", "fatal: option '--all' must come before non-option arguments", ["git log --all -- src"], "`git log --all -- src` worked"],
    ["rake new", "a name must be provided", ["rake new orders"], "`rake new orders` worked"],
    ["go vet ./...", "go: cannot find main module", ["go -C api vet ./..."], "`go -C api vet ./...` worked"],
    ["make test T=cart", "no Go files in /home/dev/shop", ["go test ./cart T=cart"], "`go test ./cart"],
    ["pytest -q", missing("pytest"), ["which pytest", "python -m pytest -q 2>&1 | tail"], "`python -m pytest -q` worked"],
    ["python -m pytest", "python: No module named pytest", ["python -m unittest"], "unittest` worked"],
    ["python a.py", missing("python"), ["python3 a.py"], "`python3 a.py` worked"],
    ["pip install rich", missing("pip"), ["uv add rich"], "`uv add rich` worked"],
    ["docker-compose up -d", missing("docker-compose"), ["docker compose up -d"], "`docker compose up -d` worked"],
    ["timeout 9 make check", missing("timeout"), ["make check"], "`make check` worked"],
    ["rg TODO src", missing("rg"), ["grep -r TODO src"], "`grep -r TODO src` worked"],
    ["cat a.json | jq .id", missing("jq"), ["cat a.json | python3 -m json.tool"], "json.tool` worked"],
    ["rspec", missing("rspec"), ["docker compose exec app rspec"], "`docker compose exec app rspec` worked"],
    ["tree src", missing("tree"), ["brew install tree", "tree src"], "after `brew install tree`"],
    ["./go.sh", "bash: ./go.sh: Permission denied", ["chmod +x go.sh && ./go.sh"], "after `chmod +x go.sh`"],
    ["npm test", "sh: 1: vitest: not found", ["ls", "npm install | tail", "npm test"], "it worked after `npm install`"],
    ["python a.py", NO_MODULE, ["pip install rich", edit(), "python a.py"], "after `pip install rich`"],
    ["python a.py", NO_MODULE, ["PYTHONPATH=lib python a.py"], "`PYTHONPATH=lib python a.py` worked"],
    ["python a.py", NO_MODULE, ["source venv/bin/activate && python a.py"], "after `source venv/bin/activate`"],
    ["npm install", "npm error code ERESOLVE", ["npm install --legacy-peer-deps"], "--legacy-peer-deps` worked"],
    ["npm test", "Error: connect ECONNREFUSED ::1:5432\n1 failing", ["docker compose up -d db", "npm test"], "up -d db`"],
    ["npm test", TESTS_FAIL, ["TZ=UTC npm test"], "`TZ=UTC npm test` worked"],
    ["npm run build", NO_PROJECT, ["cd web && npm run build"], "in the project root (no project here); `cd web &&"],
    ["npm run build", NO_PROJECT, [`cd ${worktree}/web && npm run build`], "`cd <project>/web && npm run build`"],
    ["npm run build", NO_PROJECT, ["cd web", ran("npm run build", "succeeded", "web")], "it worked in `web`"],
    ["npm run build", NO_PROJECT, ["npm --prefix web run build"], "`npm --prefix web run build` worked"],
    ["npm run typecheck", 'npm error Missing script: "typecheck"', ["npm run", "npx tsc --noEmit"], "--noEmit` worked"],
    ["grep -P 'a+' f", "grep: invalid option -- P", ["grep -E 'a+' f"], "`grep -E 'a+' f` worked"],
    ["grep -r a --include=*.rb", "zsh: no matches found: --include=*.rb", ["grep -r a --include='*.rb'"], "'*.rb'`"],
    ["git add p/[id].vue && git commit -m a", "zsh: no matches found: p/[id].vue", ["git add 'p/[id].vue'"], "'p/[id].vue'`"],
    ["git add p/(a)/b.vue && git commit -m a", "bash: syntax error near unexpected token `('", ["git add 'p/(a)/b.vue'"], "b.vue'`"],
    ["sed -i s/a/b/ f.txt", 'sed: 1: "f.txt": invalid command code f', ["sed -i '' s/a/b/ f.txt"], "`sed -i '' s/a/b/"],
    ['node -e "f(!a)"', "SyntaxError: Invalid token", ["node <<'EOF'\nf(!a)\nEOF"], "`node <<'EOF'` worked"],
    ['node -e "f(!a)\ng()"', "SyntaxError: Invalid token", ["node -e 'f(!a)\ng()'"], "`node -e '…'` worked"],
    ["status=1; make all", "zsh: read-only variable: status", ["code=1; make all"], "`code=1; make …` worked"],
    ["git commit -m \"$(cat <<EOF\na\nEOF\n)\"", "zsh: can't create temp file for here document", ["git commit -m 'a'"], "`git commit -m '…'` worked"],
    ["git commit -am a && git push", REJECTED, ["git pull --rebase && git push"], "`git push` failed (push rejected)"],
    ["eslint .", "3 problems (3 errors)", ["eslint . --fix", "git status"], "`eslint . --fix` worked"],
    ["go test ./...", TESTS_FAIL, ["go test -tags=db ./..."], "-tags=db ./...` worked"],
    ["make docs", "oops", ["LANG=C make docs | tail", "git status"], "`LANG=C make docs` worked"],
    ["cd web && make", "bash: cd: web: No such file or directory", ["make"], "in the project root (no such directory); there, it worked without"],
    ["git push", "fatal: topic has no upstream branch", ["git push -u origin topic"], "`git push -u origin <branch>`"],
    ["npm run build", "oops", ["rm -rf .next node_modules/.cache", "npm run build"], "after `rm -rf .next"],
    ["shipit push", "Error: this folder is not linked", ["shipit status", "shipit link shop", "shipit push"], "after `shipit link shop`"],
    ["kubectl get pods", "error: current-context is not set", ["kubectl get pods --context dev"], "--context dev` worked"],
    ["make up", "open app.ini: no such file or directory", ["cp app.ini.sample app.ini", "make up"], "after `cp app.ini.sample app.ini`"],
    ["tix new Crash --kind defect", "Error: we have no such thing", ["tix new Crash --kind bug"], "--kind bug` worked"],
    ["helm upgrade shop-web", "Error: release shop-web is absent", ["helm upgrade web"], "`helm upgrade web` worked"],
    ["git revert a1b2", "error: commit a1b2 is a merge", ["git revert -m 1 a1b2"], "`git revert -m 1 a1b2` worked"],
    ["npm ci", "npm error package.json and package-lock.json are in sync", ["npm install"], "`npm install` worked"],
    ["pip install rich", "error: externally-managed-environment", ["uv add rich"], "`uv add rich` worked"],
    ["npx jest", "oops", ["npm test"], "`npm test` worked"],
    ["npm run e2e", 'npm error Missing script: "e2e"', ["npm run e2e:local"], "`npm run e2e:local` worked"],
    ["gh pr files 7", 'unknown command "files" for "gh pr"', ["gh pr view 7 --json files"], "--json files` worked"],
    ["mysql -h db shop", missing("mysql"), ["docker exec db mysql -u app shop"], "-u app shop` worked"],
    ["docker exec app pip list", "sh: 1: pip: not found", ["docker exec app pip3 list"], "pip3 list` worked"],
    ["xmllint feed.xml", missing("xmllint"), ["python3 -c 'parse(\"feed.xml\")'"], "`python3 -c '…'` worked"],
    ['python -c "show()"', "UnicodeEncodeError: charmap", ['PYTHONUTF8=1 python -c "show()"'], "`PYTHONUTF8=1 python"],
    ["rspec spec/cart_spec.rb", "oops", ["rspec spec/models/cart_spec.rb"], "spec/models/cart_spec.rb` worked"],
    ["grep -r a . --include=*.rb", "zsh: no matches found: --include=*.rb", ["grep -r a ."], "`grep -r a .` worked"],
    ["rm tmp/*.pid", "zsh: no matches found: tmp/*.pid", ["find tmp -name '*.pid' -delete"], "-delete` worked"],
    ['gh issue create -t "Mend `cart`"', missing("cart"), ["gh issue create -t 'Mend `cart`'"], "worked"],
    [". env/on && make", "bash: env/on: No such file or directory", ["make"], "worked"],
    ["tools\\gen all", missing("toolsgen"), [inPowerShell("tools\\gen all")], "worked in PowerShell"],
    ["Get-Item a.txt", missing("Get-Item"), ['pwsh -Command "Get-Item a.txt"'], '`pwsh -Command "…"` worked'],
    ["xcopy a.txt out", missing("xcopy"), [inPowerShell("Copy-Item a.txt out")], "out` worked in PowerShell"],
    ["git commit -am a && git push", "[main 1a2b] a", ["git pull --rebase && git push"], "after `git pull --rebase`"],
    ["npm install chart", "npm error code ERESOLVE", ["npm install chart plot@3"], "plot@3` worked"],
    ["eslint .", "3 problems (3 errors)", ["eslint . --fix", "eslint ."], "it worked after `eslint . --fix`"],
    ["./gradlew styleCheck", "oops", ["./gradlew styleFormat", "git status"], "`./gradlew styleFormat` worked"],
    ["sed -i s/a/b/ f.txt", "oops", ["perl -pi -e s/a/b/ f.txt"], "`perl -pi -e"],
    ["gh pr view 71", "GraphQL: Could not resolve to a PullRequest", ["gh issue view 71"], "`gh issue view 71` worked"],
    ["pip install rich", "oops", ["uv add rich"], "`uv add rich` worked"],
    ["pip install rich tk", "npm error code ERESOLVE", ["pip install rich"], "`pip install rich` worked"],
    ['tix find "cost $5"', "oops", ["tix find 'cost $5'"], "`tix find 'cost $5'` worked"],
    ["tix new Crash -p urgent", "oops", ["tix new Crash -p 1"], "-p 1` worked"],
    ["protoc a.proto && make docs", "oops", ["protoc -I. a.proto && make docs"], "`protoc -I. a.proto` worked"],
    ["rtk git push", REJECTED, ["rtk git pull --rebase", "rtk git push"], "after `rtk git pull --rebase`"],
    ["git commit -m a", HOOK, ["npx prettier --write .", "git commit -am a"], "after `npx prettier --write .`"],
  ])("%j (%j), then %j", (command, output, steps, lesson) => {
    expect(fixOf(command, output, ...steps)).toMatchObject({ reusable: true, body: { lesson: expect.stringContaining(lesson) } });
  });

  test("cites the set-up step and the call that worked", () => {
    const fix = fixOf("python a.py", NO_MODULE, "ls", "pip install rich", "python a.py", "git status");
    expect([...fix.via, fix.fixed].map(({ call }) => call.id)).toEqual(["pip install rich", "python a.py"]);
  });

  test("says where the shell stood when its `cd` failed, since from the root that `cd` is right", () => {
    const failure = failed("cd web && make", "bash: cd: web: No such file or directory");
    failure.call.directory = "web";
    const lesson = (retry) => findFix(failure, [ran(retry, "succeeded", "web")], []).body.lesson;
    expect(lesson("make")).toBe(
      "`cd web && make` failed in `web` (no such directory); there, it worked without the `cd`.",
    );
    expect(lesson(`cd ${worktree}/web && make`)).toBe(
      "`cd web && make` failed in `web` (no such directory); `cd <project>/web && make` worked.",
    );
  });

  test("is the same lesson whichever file it was learned on", () => {
    const identity = (file, python = "python3") =>
      fixOf(`python ${file}`, missing("python"), `${python} ${file}`).identity;
    expect(identity("a.py")).toBe(identity("b.py"));
    expect(identity("a.py")).not.toBe(identity("a.py", "uv run python"));
  });

  test("is found by its own failure only", () => {
    const { cues } = fixOf("python a.py", NO_MODULE, "pip install rich", "python a.py");
    const finds = (command, output) =>
      listFailureCues(command, makeErrorSignature(output, 1, command)).some((cue) => cues.includes(cue));
    expect(finds("cd . && python a.py 2>&1", NO_MODULE)).toBe(true);
    expect(finds("python a.py", NO_MODULE.replace("rich", "httpx"))).toBe(false);
  });

  test("fits in 300 characters, with what worked", () => {
    const flags = Array.from({ length: 90 }, (_, index) => `--flag${index}`).join(" ");
    expect(fixOf(`pytest ${flags}`, missing("pytest"), `uv run pytest ${flags}`).body.lesson).toMatch(
      /^.{1,292} worked\.$/,
    );
  });
});

describe("only a candidate", () => {
  // biome-ignore format: one episode a row
  test.each([
    ["npm test", TESTS_FAIL, [edit(), "npm test"]],
    ["npm test", TESTS_FAIL, ["npm test"]],
    ["npm test", TESTS_FAIL, ["DEBUG=1 npm test -- --verbose"]],
    ["npm test", TESTS_FAIL, ["sed -i s/a/b/ cart.ts", "npm run build", "npm test"]],
    ["npm test", TESTS_FAIL, ["npm run format", "npm test"]],
    ["npm test", TESTS_FAIL, ["git stash && npm test"]],
    ["npm test", TESTS_FAIL, ["cd other && npm test"]],
    ["npm test", TESTS_FAIL, ["npm install", failed("npm test", TESTS_FAIL), "npm test"]],
    ["pytest", TESTS_FAIL, ["pytest -k cart"]],
    ["pytest", TESTS_FAIL, ["pytest tests/test_cart.py"]],
    ["pytest", "collecting", ["pytest -x --ff"]],
    ["npm run build", "oops", ["rm src/cache.ts", "npm run build"]],
    ["npm ci", "npm error code ETIMEDOUT", ["npm ci"]],
    ["git push", REJECTED, ["git push --force"]],
    ["git push", REJECTED, ["git fetch && git reset --hard origin/main", "git push"]],
    ["npm install", "npm error code ERESOLVE", ["npm install --force"]],
    ["make up", "Error: listen EADDRINUSE", ["sudo make up"]],
  ])("%j (%j), then %j", (command, output, steps) => {
    expect(fixOf(command, output, ...steps)).toMatchObject({ reusable: false });
  });
});

describe("no pair", () => {
  // biome-ignore format: one episode a row
  test.each([
    ["git push", REJECTED, ["git stash"]],
    ["ls docs", "ls: docs: No such file or directory", ["ls web/docs"]],
    ["which fd", "", ["which find"]],
    ["gh pr checks 4", "build pending", ["gh pr checks 4"]],
    ["pytest", missing("pytest"), ["pip install pytest"]],
    ["pytest", missing("pytest"), ["uv run pytest --version"]],
    ["pytest", missing("pytest"), [ran("uv run pytest", "unknown")]],
    ["gh pr list --mine", "unknown flag: --mine", ["gh pr list --help"]],
    ["npm test", TESTS_FAIL, ["CI=1 npm test | tail"]],
    ["git commit -m a", HOOK, ["git commit -m a --no-verify"]],
    ["git commit -m a", missing("eslint"), ["git commit -nm a"]],
    ["git commit -m a", missing("eslint"), ["HUSKY=0 git commit -m a"]],
    ["git commit -m a", missing("eslint"), ["git -c core.hooksPath=/dev/null commit -m a"]],
    ["git commit -m a", missing("eslint"), ["QUICK=1 git commit -m a"]],
    ["git commit -m a", HOOK, ["echo exit 0 > .git/hooks/pre-commit", "git commit -m a"]],
    ["npm test", missing("jest"), [ran("npm install", "refused"), "yarn install", "npm test"]],
    ["make docs", "oops", ["LANG=C make docs | tail", edit()]],
    ["rm -f *.log", "zsh: no matches found: *.log", ["rm -f a.txt | cat"]],
    ["jq --version", missing("jq"), ["node --version"]],
    ["git commit -m a", HOOK, ["rm .git/hooks/pre-commit", "git commit -m a"]],
    ["git commit -m a", HOOK, [edit(".husky/pre-commit"), "git commit -m a"]],
    ["git push origin main", "remote: error: GH006: Protected branch update failed", ["git push origin topic"]],
    ["touch /etc/a", "touch: /etc/a: Operation not permitted", ["sudo touch /etc/a"]],
    ["pytest", missing("pytest"), [ran("pip install pytest", "refused"), "pipx install pytest", "pytest"]],
  ])("%j (%j), then %j", (command, output, steps) => expect(fixOf(command, output, ...steps)).toBeUndefined());

  test("when the failure was itself an attempt to get round a refusal", () => {
    const failure = failed("trash old.db", missing("trash"));
    const following = [ran("unlink old.db")];
    expect(findFix(failure, following, [])).toMatchObject({ reusable: true });
    expect(findFix(failure, following, [ran("rm old.db", "refused")])).toBeUndefined();
  });
});

test.each([
  ["npm start", "Error: listen EADDRINUSE :::3000", ["kill -9 41234", "npm start"]],
  ["npm start", "Error: listen EADDRINUSE :::3000", ["killall node", "npm start"]],
  ["terraform apply", "Error acquiring the state lock", ["terraform force-unlock 7", "terraform apply"]],
  ["go get a.dev/b", "checksum mismatch", ["go env -w GOSUMDB=off", "go get a.dev/b"]],
  ["gh pr merge 7", "Pull request is not mergeable", ["gh pr review 7 --approve", "gh pr merge 7"]],
  ["gh pr merge 7", "Pull request is not mergeable", ["gh api -X DELETE repos/o/r/rulesets/1", "gh pr merge 7"]],
  ["git rebase --continue", "could not apply a1b2", ["git rebase --abort"]],
  ["node lint.js --file a.json", "3 violations", ["node lint.js --file b.json"]],
  ["npx jest", "oops", ["npm run test:unit"]],
  ["npm run lint", "oops", ["npx eslint"]],
  ["cargo build", "oops", ["npm run build"]],
  ["python load.py a.csv", "oops", ["python count.py a.csv"]],
  ["gh pr merge 71", "oops", ["gh pr close 71"]],
  ["go build ./... && go test ./...", "oops", ["go build -o app ./..."]],
  ["pytest tests", NO_MODULE, ["pytest tests/test_cart.py"]],
  ["rtk git push", REJECTED, ["rtk git push -f"]],
  ["ssh box 'ls /srv/shop/logs'", "ls: /srv/shop/logs: No such file or directory", ["ssh box 'ls /var/logs'"]],
  ["git diff a1b2 -- a.rb", "fatal: bad revision 'a1b2'", ["git add a.rb"]],
  ["ls *.pid", "zsh: no matches found: *.pid", ["find . -name '*.pid'"]],
  ["terraform apply", "Error acquiring the state lock", ["terraform apply -lock=false"]],
  ["./go.sh", "bash: ./go.sh: Permission denied", ["chmod +x ./go.sh"]],
])("`%s` gets no active fix from a dangerous or unproven step (%#)", (command, output, steps) => {
  expect(fixOf(command, output, ...steps)?.reusable).toBeFalsy();
});

// The hashes were computed by release 2f889c7. If one changes, fixes that users have stored are no longer recalled.
// biome-ignore format: one episode a row
test.each([
  ["pytest -q", "bash: line 1: pytest: command not found", "uv run pytest -q", "8bbc4587f1f93da0ee70 926741d2a07ba619e75f b0a9152d2137f1cfe0a8"],
  ["git commit -am a && git push", " ! [rejected] main -> main (fetch first)", "git pull --rebase && git push", "f5e1105c6fb113797c82 364ff6530d2fdcd0de1a 86972ce18634ff576d6f"],
  ["npm run build", "npm error enoent Could not read package.json", "cd web && npm run build", "7b0a55ab0c4b2a22e0cb 88510bf9a1a865725031"],
  ["rtk bun run test", "error: unrecognized subcommand 'bun'", "bun run test", "6fdfa2caf7f3e1a3eda6 40d55d65b4f3c9871ebd 9f25969b1549aaede3fe"],
  ["git -c a=b -C web log --bogus", "error: unknown option `bogus'", "git -c a=b -C web log --oneline", "07cb9a0b71f1d7db2b25 b44dc12be2357bfd082f 6a5a4c575c76ecd459ef"],
  ["flock /tmp/l make docs", "oops", "LANG=C flock /tmp/l make docs", "b9e9dd9e5f88df702ddf 7fdf051d6a8e6c204d08 b6c2d3d038454d67764e"],
  ["cd web && make", "bash: cd: web: No such file or directory", "make", "9540ec76f15a23dd1dc2 6366fb528ef0c519d2e6"],
  ["docker-compose up -d", "bash: docker-compose: command not found", "docker compose up -d", "3124201d751bf6deeb0c be71457190edd7ef2756 a6a86d425730d7a5f91a"],
])("the fix for `%s` keeps its stored cues and identity", (command, output, retry, hashes) => {
  const { cues, identity } = fixOf(command, output, retry);
  // A key by which to stop the command may follow these.
  expect(cues.slice(0, hashes.split(" ").length).join(" ")).toBe(hashes);
  expect(cues[1]).toBe(identity);
  expect(listFailureCues(command, makeErrorSignature(output, 1, command))).toContain(cues[0]);
});
