import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { findTopics, overturns, relate } from "../../src/rules/meaning/relate.ts";

const pairs = (table) =>
  table
    .trim()
    .split("\n")
    .map((line) => line.trim().split(" // "));

const SAME = pairs(`
  Always run the tests before committing. // Make sure you run the tests before every commit.
  Always run the tests before committing. // Never commit without running the tests first.
  Always run the linter before committing. // Always lint before you commit.
  Always run the linter before committing. // Before each commit, run the linter.
  Never push to main. // Don't ever push straight to the main branch.
  Never push to main. // Pushing to main is not allowed.
  Never push to main. // No direct pushes to main.
  Never commit secrets. // Secrets must never be committed.
  Never commit .env files. // Don't check in .env files.
  Always use TypeScript. // Always write code in TypeScript.
  Always use TypeScript for new files. // All new files must be TypeScript.
  Always use pnpm. // pnpm is our package manager.
  Always use pnpm for installs. // Always use pnpm to install packages.
  Always use pnpm instead of npm. // Never use npm, always use pnpm.
  Always write commit messages in English. // Commit messages should always be in English.
  Always write commit messages in English. // Always use English for commit messages.
  Always use conventional commits. // Always follow the conventional commits format.
  Always use conventional commits. // Commit messages must follow Conventional Commits.
  Never use any in TypeScript. // Don't use the any type in TypeScript.
  Never use console.log. // No console.log statements.
  Always add type hints. // Always use type annotations.
  Always write tests for new features. // Always add tests for every new feature.
  Always ask before deleting files. // Never delete files without asking me first.
  Always ask before installing dependencies. // Don't install dependencies without my permission.
  Never edit generated files. // Don't modify the generated files by hand.
  Keep answers short. // Always keep your responses concise.
  Keep answers short. // Always give brief answers.
  Always keep commits small. // Always make small commits.
  Always use single quotes. // Strings should use single quotes.
  Always use port 3000 for the dev server. // Always run the dev server on port 3000.
  Always branch from develop. // Always create branches off develop.
  Never use emojis. // No emojis, ever.
  Always use tabs for indentation. // Always indent using tabs.
  Always update the changelog. // Always keep the changelog up to date.
  Never force push. // Never do a force push.
  Always run tests before pushing. // Always run the test suite before you push.
  Always run tests before committing. // Always make sure the tests are run before committing.
  Always run prettier before committing. // Before committing, always run prettier.
  Never commit directly to main. // Don't commit to the main branch.
  Never commit directly to main. // Committing to main is forbidden.
  Always use pnpm. // We always use pnpm in this project.
  Always use pnpm for this project. // Remember to use pnpm for all package management.
  Always use pnpm. // Our package manager is pnpm.
  Never use var. // Avoid using var.
  Never use default exports. // Don't write default exports.
  Always use async/await. // Prefer async/await.
  Always write docstrings for public functions. // Always add a docstring to every public function.
  Never hardcode secrets. // Don't hard-code secrets.
  Never skip pre-commit hooks. // Never bypass the pre-commit hooks.
  Always use 2-space indentation. // Always indent with 2 spaces.
  Always respond in English. // Always answer me in English.
  Never delete migration files. // Don't ever remove migration files.
  Always sign your commits. // Commits must always be signed.
  Always squash commits before merging. // Before you merge, always squash your commits.
  Always use uv for Python. // Always use uv to manage Python dependencies.
  Never add comments to the code. // Don't write code comments.
  Always use functional components. // Always write functional components.
  Always update the README when you change the API. // Whenever you change the API, update the README.
  Never mock the database in tests. // In tests, don't mock the DB.
  Always use snake_case for Python variables. // Python variables should use snake_case.
  Always use pnpm // please always use pnpm here
  Always use pnpm // from now on use pnpm
  Always use pnpm. // Remember: we use pnpm in this repo!
  Always use pnpm // use pnpm as the package manager
  Always use pnpm // install dependencies with pnpm
  Always use pnpm // only use \`pnpm\`, it's faster
  Always use pnpm // this project uses pnpm
  use pnpm here, never npm // use pnpm instead of npm
  use pnpm not npm // Don't use npm; use pnpm.
  prefer pnpm over npm // we switched from npm to pnpm
  never use npm or yarn // don't use yarn or npm
  always use tabs // indent with tabs
  always use tabs for indentation // Use tabs.
  use 2-space indentation // indent with two spaces
  Always run the tests before committing // Before you commit, make sure to run the tests
  always run the linter before committing // don't forget to run lint before each commit
  always run the tests before pushing // never push without running the tests
  never skip the tests // always run the test suite
  tests must be run before merging // always run tests before you merge
  never push to main // Do not push directly to the main branch
  never force push // no force-pushing, please
  Never edit files in dist/ // don't touch the dist folder
  never use mocks // avoid mocks because they hide bugs
  never run \`npm run build\` // don't run npm run build
  use tabs in Go files // In Go files, always use tabs
  Don’t add comments // never write comments
  never push to main // Never, ever push to main!
  never push to main // Do not, under any circumstances, push to main
  always use pnpm // No, use pnpm
  use TypeScript for new files // new files should always use TypeScript
  use TypeScript for new files // always write new files in TypeScript
  never add emojis to commit messages // no emoji in commit messages
  never commit .env // don't ever commit the .env file
  siempre usa pnpm // a partir de ahora usa pnpm, por favor
  sempre use pnpm // de agora em diante, use o pnpm
  utilise toujours pnpm // désormais, utilisez pnpm
  Verwende immer pnpm // ab jetzt bitte pnpm benutzen
  总是使用pnpm // 以后请用 pnpm
  常にpnpmを使ってください // 今後はpnpmを使うこと
  usa siempre pnpm // always use pnpm
`);

const CONFLICT = pairs(`
  use the dev profile // use the prod profile
  Always use the staging AWS account. // From now on use the sandbox AWS account.
  Always use the local database for tests // Always use the staging database for tests
  Always use port 3000 for the dev server. // From now on run the dev server on port 4000.
  Always start the dev server on port 3000. // The dev server runs on port 5173 from now on.
  Always run the API on port 8080. // From now on the API port is 9090.
  Always write commit messages in English. // Always write commit messages in German.
  Commit messages must be in English. // From now on write commit messages in Spanish.
  Always branch from develop. // From now on branch from main.
  Always create new branches from develop. // From now on, branch off main.
  Always open PRs against develop. // From now on open pull requests against main.
  Always rebase onto develop. // Always rebase on main.
  Always put tests in __tests__. // From now on put tests in test/.
  Always put new components in src/components. // From now on new components go in src/ui.
  Always deploy to us-east-1. // From now on deploy to eu-west-1.
  Always use 2 spaces for indentation. // From now on indent with 4 spaces.
  Always keep lines under 80 characters. // From now on the max line length is 120.
  Always wrap lines at 80 characters. // From now on wrap lines at 100 characters.
  Always use Node 18. // From now on use Node.js 22.
  Always use Python 3.10. // From now on we use Python 3.12.
  Always target Python 3.10. // From now on target Python 3.12.
  Always use Jest for tests. // From now on write tests with Vitest.
  Always squash merge PRs. // From now on rebase merge PRs.
  Always write comments in English. // From now on write code comments in French.
  Always answer in English. // From now on talk to me in German.
  Always use a 30 second timeout. // From now on use a 60 second timeout.
  Always set the timeout to 30 seconds. // From now on use a timeout of 60 seconds.
  Always keep test coverage above 80%. // From now on keep test coverage above 90%.
  Always prefix branches with feat/. // From now on prefix branches with feature/.
  Always name files in kebab-case. // From now on use snake_case for file names.
  Always use UTC for timestamps. // From now on use local time for timestamps.
  Always use Tailwind for styling. // From now on use CSS modules for styling.
  Always use Redux for state. // From now on use Zustand for state.
  Always format with Prettier. // From now on format with Biome.
  Always use requests for HTTP calls. // From now on use httpx for HTTP calls.
  Always use axios for HTTP requests. // From now on use fetch for HTTP requests.
  Always run tests with pytest. // From now on use unittest.
  Always retry 3 times. // From now on retry 5 times.
  Always use American spelling. // From now on use British spelling.
  Always use port 8080 for the API. // From now on the API listens on port 9000.
  Always use Postgres for the database. // From now on use MySQL as the database.
  Always use Postgres. // From now on we use SQLite.
  Always use yarn for package management. // From now on use pnpm as the package manager.
  Always use tabs for indentation. // From now on use two spaces for indentation.
  Always use double quotes in JavaScript. // From now on use single quotes in JavaScript.
  Always limit lines to 80 characters. // From now on limit lines to 120 characters.
  Always write documentation in English. // From now on write the docs in Spanish.
  Always write PR descriptions in English. // From now on write PR descriptions in German.
  Always base new branches on develop. // From now on base new branches on main.
  Always use Java 17. // From now on use Java 21.
  Always use React 17. // From now on we use React 18.
  Always deploy on Fridays. // Never deploy on Fridays.
  Always deploy with Vercel. // From now on deploy with Netlify.
  Always use moment for dates. // From now on use date-fns for dates.
  Always use npm test to run the tests. // From now on use pnpm test to run the tests.
  Always name branches in kebab-case. // From now on name branches in snake_case.
  Always keep functions under 30 lines. // From now on keep functions under 50 lines.
  Always use ESLint for linting. // From now on lint with Biome.
  Always use pip to install packages. // From now on install packages with uv.
  Always store logs in /var/log/app. // From now on store logs in ./logs.
  Always use the us-east-1 region. // From now on use the eu-central-1 region.
  Always log with winston. // From now on use pino for logging.
  Always use Zod for validation. // From now on use Yup for validation.
  Always use named exports. // From now on use default exports.
  Always use relative imports. // From now on use absolute imports.
  Always use interfaces instead of types. // From now on use types instead of interfaces.
  always run the migrations // never run the migrations
  Always run \`make lint\` before committing // Don't run make lint before committing anymore
  use port 3000 // use port 4000
  always run the dev server on port 3000 // from now on run the dev server on port 4000
  the API listens on port 3000 // the API listens on port 4000
  always use port 3000 for the dev server // Actually, use port 4000 for the dev server
  set the timeout to 30 seconds // set the timeout to 60 seconds
  always use Node 18 // always use node 20
  keep lines under 80 characters // keep lines under 120 characters
  never exceed 80 columns // never exceed 100 columns
  the default branch is main // the default branch is trunk
  always use yarn // we moved to pnpm, stop using yarn
  always use yarn // we moved to pnpm
  always use npm // use pnpm instead of npm
  always use npm // always use pnpm
  always run npm test before pushing // always run pnpm test before pushing
  use pnpm here, never npm // use npm here, never pnpm
  use pnpm here, never npm // we switched to bun
  always use pnpm and never use npm // always use yarn
  always use left-pad // use padStart rather than left-pad
  always use tabs // always use spaces
  always use tabs // indent with 4 spaces
  use 2 spaces for indentation // use 4 spaces for indentation
  use tabs in Go files // use spaces in Go files
  always use single quotes // prefer double quotes for strings
  write tests with jest // always use vitest
  use camelCase for variables // use snake_case for variables
  always reply in English // always respond in German
  always merge into develop // always merge into main
  always merge PRs into develop // from now on merge PRs into the main branch
  always push to dev // always push to main
  always work on develop // always work on master
  always target the develop branch for PRs // always target main for PRs
  always deploy from develop // always deploy from main
  always use LOG_LEVEL=debug // always use LOG_LEVEL=info
  always set LOG_LEVEL to debug // always set LOG_LEVEL to info
  always run pytest with --workers=2 // always run pytest with --workers=4
  always save plans to docs/plans // always save plans to notes/
  always use bash // always use zsh
  always use opus for subagents // always use haiku for subagents
  Remember that staging lives at https://a.example.com // Remember that staging is at b.example.com
  Remember that the staging URL is a.example.com // Remember that the staging URL is b.example.com
  never push to main // you can push to main now
  never force push // it's fine to force push
  always add docstrings // no need to write docstrings
  always ask before committing // you can commit without asking
  always use semicolons // no semicolons
  always use python3.11 // always use Python 3.12
  always use black // use ruff for formatting
  siempre usa npm // nunca uses npm
  usa siempre yarn // usa pnpm en vez de yarn
  sempre use npm // não use mais npm
  utilise toujours npm // n'utilise jamais npm
  utilise toujours des tabulations // utilise toujours des espaces
  verwende immer npm // verwende npm nicht mehr
  immer npm verwenden // nutze pnpm statt npm
  总是使用npm // 永远不要使用npm
  以后都用yarn // 用pnpm，不要用yarn
  总是用中文回答 // 总是用英文回答
  常にnpmを使って // npmは使わないでください
  必ずyarnを使ってください // yarnではなくpnpmを使ってください
`);

const UNRELATED = pairs(`
  Use the dev profile for tests // Use the prod profile for deploys
  Never use the staging cluster // Never use the prod cluster
  Always back up the dev database // Always back up the prod database
  Always test the database // Always use the dev database
  Use the dev profile // Use the prod database
  Always use the conda environment // Always use the staging environment
  Always branch from develop. // Always branch from main for hotfixes.
  Never branch from develop. // Never branch from main.
  Always import from lodash-es. // Always import from react.
  Always put tests in test/. // Always put fixtures in fixtures/.
  Always add logging in src/api. // Always add logging in src/jobs.
  Always write tests in src/api. // Always write tests in src/jobs.
  Always keep secrets in Vault. // Always keep secrets in mind.
  Always run the dev server on port 3000. // Always run the docs server on port 4000.
  Always expose the API on port 80. // Always expose the API on port 443.
  Always write commit messages in English. // Always write comments in German.
  Always write commit messages in English. // Always write commit messages in the imperative.
  Always open PRs against develop. // Always open PRs as drafts.
  Always deploy to staging. // Always deploy to us-east-1.
  Always use Redux for state. // Always use Zustand for forms.
  Always use fetch. // Always use axios for uploads.
  Always use git fetch. // Always use axios.
  Never use any. // Never use types.
  Never use any in TypeScript. // Never use TypeScript.
  Always keep functions small. // Always keep commits small.
  Always prefix branches with feat/. // Always prefix commits with JIRA-.
  Never remove the rule about npm. // Never use npm.
  Always rebase onto main. // Always merge into develop.
  Always branch from main. // Always branch from a clean checkout.
  Always keep lines under 80 characters. // Always keep files under 300 lines.
  Always add PRs to the board. // Always add PRs to the changelog.
  Always assign PRs to me. // Always link PRs to issues.
  Always link PRs to tickets. // Always link PRs to designs.
  Always delete branches from origin. // Always delete branches from upstream.
  Always prefix commits with the ticket. // Always prefix commits with an emoji.
  Always push to origin. // Always push to backup.
  Always push to origin. // Always push to main.
  Always merge hotfixes into main. // Always merge features into develop.
  Always merge main into develop. // Always merge develop into main.
  Always run the tests on main. // Always run the tests on develop.
  Always pull before merging main. // Always pull before merging develop.
  Never merge into develop. // Never merge into main.
  Always use LOG_LEVEL=debug. // Always use NODE_ENV=test.
  Never use LOG_LEVEL=debug. // Never use LOG_LEVEL=trace.
  Always use opus for planning. // Always use haiku for subagents.
  Remember that staging lives at a.example.com // Remember that production lives at b.example.com
  Always use Redis for caching. // Always use Postgres for storage.
  Always use zod for validation. // Always use helpers for validation.
  Always use the staging database for tests. // Always use the staging bucket for tests.
  Always put a README in docs/. // Always put a README in api/.
  Always use interfaces. // Always use types.
  Always use Apache. // Always use the MIT license.
  Always write tests in Python. // Always write docs in English.
  Tests must be fast. // Tests must be isolated.
  Always use UTC in the database. // Always use local time in the UI.
  Always add small tests. // Always add small fixtures.
  use tabs in Go files // use spaces in YAML
  use tabs in Go files // always use spaces
  use port 3000 for the web app // use port 4000 for the API
  never use port 3000 // never use port 4000
  always use TLS on port 443 // always use TLS on port 8443
  never push to main // never push to release
  never push to main // never commit to main
  never push to main // never force push to main
  never push // never push on Fridays
  never push to main // always push to develop
  never touch module 17 // never touch module 18
  always rebuild module 17 // always rebuild module 18
  always support Node 18 // always support Node 20
  always test on postgres // always test on mysql
  always run the linter before committing // always run the tests before committing
  always run lint before tests // always run tests before lint
  always run tests before merging // always run tests after merging
  Always use helper12 for task12 // Always use helper13 for task13
  Always use helper12 // Always use helper13
  always use pnpm // use pnpm, never npm
  always use pnpm // always use pnpm and commit the lockfile
  always use pnpm // never use npm
  never use npm // never use yarn
  always use pnpm // always use uv
  always use TypeScript // always use TypeScript strict mode
  always use https // never use http
  never run git branch -D // always run git branch -d
  always use docker // never run docker run
  always run pytest // never run pytest directly
  use semicolons in TypeScript // use semicolons in JavaScript
  use camelCase for variables // use snake_case for columns
  use jest for unit tests // use vitest for integration tests
  use tabs in Go, not in YAML // use tabs in Python, not in YAML
  Frontend: use pnpm // Backend: use npm
  use pnpm instead of npm in the frontend // always use npm
  never use npm in CI; use pnpm // always use npm
  always push // when the tests don't pass, never push
  never push. Unless I say so. // never push
  never deploy if the tests pass // never deploy if the tests don't pass
  always use yarn and never push to main // stop using yarn
  always use tabs and never use var // always use spaces
  always use C++ // always use C#
  never edit src/a.ts // never edit src/b.ts
  convert PNG to WebP // convert WebP to PNG
  always use ruff // always use black
  always use python3 // always use Python 3.12
  always run the tests // never run all the tests
  always run the tests // never write tests
  always run the dev server // never stop the dev server
  always use pnpm // never use anything but pnpm or bun
  add semicolons in TypeScript // add semicolons in JavaScript
  nunca hagas push a main // nunca hagas push a release
  不要修改配置文件 // 不要修改测试文件
  テストを必ず実行して // リンターを必ず実行して
`);

describe.each([
  ["same", SAME],
  ["conflict", CONFLICT],
  ["unrelated", UNRELATED],
])("%s", (relation, table) => {
  test.each(table)("%s / %s", (a, b) => {
    expect([relate(a, b), relate(b, a)]).toEqual([relation, relation]);
  });
});

test.each([...SAME, ...CONFLICT])("%s shares a topic with %s", (a, b) => {
  expect(findTopics(a).filter((topic) => findTopics(b).includes(topic))).not.toEqual([]);
});

test("a rule that says more overturns a shorter one, but is not overturned by it", () => {
  const longer = "stop using yarn and never push to main";
  expect(overturns(longer, "always use yarn")).toBe(true);
  expect(overturns("always use yarn", longer)).toBe(false);
});

test("any two texts relate the same way in both orders", () => {
  const words = [...SAME, ...CONFLICT, ...UNRELATED].flat().flatMap((rule) => rule.split(" "));
  const text = fc.array(fc.constantFrom(...words), { maxLength: 8 }).map((picked) => picked.join(" "));
  fc.assert(
    fc.property(text, text, (a, b) => relate(a, b) === relate(b, a) && relate(a, a) === "same"),
    { seed: 1, numRuns: 1000 },
  );
});
