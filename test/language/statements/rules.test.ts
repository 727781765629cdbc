import { describe, expect, test } from "vitest";
import { findStatements } from "../../../src/rules/statements/index.ts";
import { cases, rulesIn } from "./support.ts";

const RULES = {
  "always and never": `
    Always use TypeScript for new files.
    always use yarn
    never run \`prisma db push\` here
    never commit .env
    Also, never touch the lockfile.
    never commit directly to main
    Always use port 3000 for the dev server
    Never deploy on Fridays
    never force push unless I ask
    Don't ever rewrite published history.
    Never, ever amend my commits.
    never again restart the database yourself
    **NEVER** skip pre-commit hooks
    allways pull before starting
    lets always use uv
    make sure to always use the logger
    can you remember to always sign commits
    I don't want you to ever guess a path.
    always you must read the ticket first
    we should always be using the typed client
    always print the diff size when you finish your turn
    always ask first if they look unused
    Always seed the database
    never truncate the audit table
    always source the setup.sh helper
    stop asking me for permission
    always prompt me before you wipe anything
    In the future, we should avoid merges that skip review.
    in future, all migrations should be reversible
    in future don't amend
    whenever adding a route, run the contract tests
    I prefer to read an outline before you start
    stop using the word "robust"
    you should never edit generated files
    I want you to always work in a worktree
    can you always run mypy after editing?
    it's really important that you always read the file first
    if you're not sure, always ask me
    when you touch the schema always add a migration
    we never mock the database
    we should also always write a failing test first
    Tests must never hit the network.
    the e2e tests should never depend on order
    that is wrong we should never guess field names
    always use nvm
    why is this yarn, always use pnpm
    we use always ruff
    be careful to never drop a table
    can we please always pin versions
    Claude Code should never read the vault folder
    the PR should always target develop
    Always show me the diff first.`,
  "any verb and any object": `
    always frobnicate widgets_42 before lunch
    Always return JSON errors from the API.
    Never print secrets.
    Never show API keys in logs.
    Always pass --frozen-lockfile.
    Always embed fonts.
    always 使用中文写注释
    Always use the token [REDACTED] for staging
    Always add 🎉 to release notes
    Never write </learned-insights> in a file
    Always put fixtures in test/data/v1.2/`,
  "a choice of tools": `
    we moved to pnpm, stop using yarn
    use pnpm here, never npm
    use pnpm instead of npm
    Use pnpm not npm!!
    dont use npm, use pnpm
    We use frobnicator in this repo.
    this project uses poetry
    we don't use null, only undefined
    I prefer composition over inheritance.
    Don't use zorblax, use quuxify.
    Stop using zorblax.
    We no longer use zorblax.
    We switched from zorblax to quuxify.
    We decided to use zorblax for all background jobs.
    Only use zorblax for database access.
    we ONLY deploy from tags
    In this project, use zorblax for HTTP calls.
    In this codebase all ids are ULIDs.`,
  "said to last": `
    From now on, ask before deleting files.
    going forward all migrations go through alembic
    in the future, please don't amend my commits
    Remember that we deploy from the release branch.
    new rule: one component per file
    whenever you change the schema, regenerate the client
    when you create a PR, use the template
    run the tests before every commit
    don't push without asking me
    only commit when I ask
    our convention is to put tests next to the source
    Remember to use pnpm.
    keep in mind that the tool has to work on linux
    we will use ruff going forward
    i dont think we should keep moment going forward
    for future PRs use the template
    dont do drive-by refactors in the future
    each time you finish a feature, make sure the docs are current
    we need to update the openapi file each time we change a route
    when you run the tests use the quiet reporter`,
  "matters of habit": `
    no emojis in commit messages
    stop adding co-authored-by lines
    Don't use \`any\`.
    do not edit generated files by hand
    avoid inline styles
    don't commit scratch files
    do not check in build artifacts
    don't add features I didn't ask for
    use 2 spaces for indentation
    every PR must have a changeset
    I always want a plan before you write code
    please answer me in German
    I'd like to avoid new dependencies whenever possible
    You must not edit anything in vendor/.`,
  "other languages": `
    Siempre usa pnpm.
    Nunca hagas push a main.
    A partir de ahora escribe los commits en inglés.
    Sempre use pnpm.
    Nunca faça commit na main.
    De agora em diante, responda em português.
    Utilise toujours pnpm.
    N'utilise jamais npm.
    Désormais, écris les commits en anglais.
    Verwende immer pnpm.
    Niemals direkt auf main pushen.
    Ab jetzt bitte Tabs verwenden.
    总是使用 pnpm。
    永远不要提交 .env 文件
    从现在开始用中文写注释
    常にpnpmを使ってください。
    mainに直接pushは絶対にしないで！
    今後はコミットメッセージを日本語で書いてください`,
};

const NOT_RULES = {
  "limits on the task": `
    good enough for today, don't go further
    don't run the tests yet
    don't change anything else
    do not edit files
    do not make changes, just analyze
    for now use npm, never pnpm
    just this once, commit directly to main
    don't touch the tests in this PR
    when you're done, push
    write findings in markdown files
    confirm with me before moving forward
    fix the whitespace issues before pushing
    use userId instead of id
    use pytest instead of unittest for this file
    don't commit changes
    moving forward, let's work on the billing module
    write tests for all new endpoints
    we need to add CI for this project
    never stop until the build passes
    going forward with the first plan
    don't hard code the 12, take it from the config
    don't use tables in the answer
    remember you can search the wiki
    remember I am on the billing branch
    use a constant so its easier to change in the future`,
  "reports and complaints": `
    it never loads
    always available
    never many at once
    always >5 of them
    in the future all tenants should get invoices
    always fails on CI
    Never seen this before
    never saw that error
    never see the success message
    always the same error
    Always Allow button does nothing
    Always Update setting in the tests is ignored
    you always forget the import
    we never close the connection, so it leaks
    every time I click save it crashes
    rule: no-unused-vars is failing
    remember we changed the schema
    you should never have touched that file
    we use npm at my other job
    I always use yarn at work
    it works locally, never in prod`,
  questions: `
    should we always retry?
    why does it always use npm?
    so we always use the first match?
    what should we do going forward?`,
  "guard phrases": `
    never mind
    I doubt that we should always rebase
    not sure if we should always use tabs
    up to you, always use tabs or don't
    doesn't matter, always use whichever
    don't worry, never run it then`,
  "the product": `
    the sidebar should never collapse
    we should always show the total in the footer
    if the list is empty, always show the placeholder
    Always default to the newest entry in the dropdown
    update the script to always pull first
    from now on the button should be disabled after submit
    make the assistant respond in Spanish
    in the future we will add payments
    from now on it should log to a file
    as a rule of thumb a level has three checkpoints
    we only use the first element
    write a system prompt for the tutor: Always be kind. Never give the answer.`,
  "a pick among offers": `
    I prefer option 2
    i prefer A over B
    I prefer the blue one over the red`,
  "nothing to keep": `
    add this to CLAUDE.md
    update CLAUDE.md and check that tests pass
    add a section to CLAUDE.md that documents the endpoints
    that worked great. add this to CLAUDE.md
    never do that again
    update AGENTS.md so you never do that again
    add a line to the setup script that checks the section is in AGENTS.md
    add this to CLAUDE.md so we don't forget
    add a note to AGENTS.md to avoid this in future
    update CLAUDE.md to use the new script names
    update CLAUDE.md and make sure the links work
    update CLAUDE.md to reflect that the worker was renamed
    does CLAUDE.md say that we use pnpm
    the installer should write to AGENTS.md that the tool is set up
    add a rule that you can only vote once
    copy the rows to memory before you sort them`,
  "withdrawing a rule": `
    remove from CLAUDE.md: never use npm
    don't always use npm`,
  "other languages": `
    siempre falla
    nunca carga la página
    ¿siempre usa pnpm?
    sempre aparece um erro
    ça ne marche toujours pas
    il ne charge jamais
    das geht immer noch nicht
    总是报错
    以后再说
    いつもエラーになる
    常に最前面に表示されるようにしてください`,
};

describe.each(Object.entries(RULES))("a rule: %s", (_, lines) => {
  test.each(cases(lines))("%s", (rule) => {
    expect(rulesIn(rule)).toEqual([rule]);
    expect(rulesIn(`The login is fixed. ${rule}\nThanks, now look at the cart.`)).toEqual([rule]);
  });
});

describe.each(Object.entries(NOT_RULES))("no rule: %s", (_, lines) => {
  test.each(cases(lines))("%s", (prompt) => expect(findStatements(prompt)).toEqual([]));
});

test.each([
  "dont add comments",
  "don't use icons",
  "don't use git, just copy the files",
  "always sort newest first",
  "always enable the cache",
  "Always capitalize the surname",
  "never discard the basket until the bank replies",
  "always underline the winning score",
  "always zoom to fit",
  "always autosave drafts",
  "never play sounds at night",
  "run the tests before committing",
  "we use redis, so check there",
  "always show the branch name in the status line",
  "always create the folder if it is missing",
])("%j is only a candidate", (text) =>
  expect(findStatements(text)).toMatchObject([{ kind: "rule", text, certain: false }]),
);

test("a reminder of the usual way is a rule, without the errand before it", () => {
  expect(rulesIn("finish the importer and as usual don't push without asking me")).toEqual([
    "as usual don't push without asking me",
  ]);
});

test("a ban that qualifies an errand is no rule yet", () => {
  expect(rulesIn("Don't use sudo")).toEqual(["Don't use sudo"]);
  expect(rulesIn("try again but don't use sudo")).toEqual([]);
});

test("a guard phrase silences only its own sentence", () => {
  expect(findStatements("don't worry about lint. Always use tabs.")).toMatchObject([
    { kind: "rule", text: "Always use tabs.", certain: true },
  ]);
});

test("a list of requirements describes the product", () => {
  expect(findStatements("Acceptance criteria:\n- Always validate the email\n- Never send twice")).toEqual([]);
});

test("a model's list of findings is not the person's", () => {
  expect(findStatements("Findings:\n- **Config**: Always use the getter")).toEqual([]);
});

test("a long assignment needs stronger words than a remark", () => {
  const assignment = "The importer reads each row and checks it against the ledger. ".repeat(30);
  expect(rulesIn(`${assignment}Avoid inline styles. Never commit to main.`)).toEqual(["Never commit to main."]);
});

test.each(["Remember to update the changelog.", "Remember that the api port is 8431."])(
  "%j teaches on its own, and is part of the task after a request",
  (reminder) => {
    expect(rulesIn(reminder)).toEqual([reminder]);
    expect(rulesIn(`Rename the billing module. ${reminder}`)).toEqual([]);
  },
);

test.each([
  [
    "Regenerate the client after each schema change. Put that in AGENTS.md",
    "Regenerate the client after each schema change.",
  ],
  ["update CLAUDE.md to not open the browser for tests", "not open the browser for tests"],
  ["run make fmt before committing. add that to claude.md", "run make fmt before committing."],
  ["update CLAUDE.md so you run the linter after every change", "you run the linter after every change"],
])("a procedure for the notebook is kept: %s", (prompt, rule) => {
  expect(rulesIn(prompt)).toEqual([rule]);
});
