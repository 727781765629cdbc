// What developers talk about. Every list is matched against normalised text (see `normalise`).

import { wordSet } from "../../lib/text.ts";
import { anyOf, pattern } from "./phrases.ts";

/** Things that a project picks once, so that naming one in a choice is a decision rather than a step. */
const TOOLS = wordSet(`
  npm npx pnpm pnpx yarn bun bunx deno node nodejs node.js nvm mise asdf nix brew homebrew apt pip pip3 pipx pipenv poetry
  uv uvx conda venv virtualenv cargo maven mvn gradle gradlew cmake makefile justfile bazel turbo turborepo nx composer
  bundler dotnet docker docker-compose podman kubectl kubernetes helm terraform pulumi ansible typescript javascript ts
  tsx js python python3 rust golang java kotlin swift swiftui ruby php elixir scala bash zsh powershell pwsh wsl linux
  macos esm commonjs react preact vue svelte angular nextjs next.js nuxt astro remix express fastify hono django
  flask fastapi rails laravel flutter tailwind tailwindcss sass scss css styled-components shadcn bootstrap jquery redux
  zustand vite webpack esbuild rollup babel tsc ts-node jest vitest mocha playwright cypress puppeteer selenium pytest
  unittest rspec junit testify eslint prettier biome oxlint ruff flake8 pylint mypy pyright clippy gofmt postgres
  postgresql psql mysql sqlite sqlite3 mongo mongodb redis prisma drizzle sequelize sqlalchemy alembic supabase firebase
  graphql grpc axios lodash moment momentjs moment.js dayjs date-fns luxon zod pydantic httpx pandas polars numpy pathlib
  pytorch tensorflow gh glab jj rg ripgrep grep fd sed awk jq curl wget tmux vim neovim gitlab jira vercel netlify aws gcp
  azure cloudflare`);

/** Stands for any tool in a pattern that is matched against the result of `markTools`. */
export const TOOL = /§/;

export function markTools(words: string): string {
  return words.replace(/§|[\w@/-]+(?:\.[\w/-]+)*/g, (word) => (TOOLS.has(word) ? "§" : word.replace("§", "")));
}

/** Ways of writing that a person picks for good. Hardly anyone has a view on these for one task only. */
export const STYLE = anyOf(String.raw`
  semicolons, (?:single|double) quotes, trailing commas, indentation, tabs (?:for|not|over|instead|rather),
  (?:uses?|using|prefer|over|not|of|with) (?:tabs|spaces), \d[ -]spaces?, line length, docstrings,
  (?:camel|snake|kebab|pascal|title|sentence)[ _-]?case, (?:variable|function|branch) names,
  (?:american|british|us|uk) (?:english|spelling), conventional commits?, semantic (?:commits|versioning), semver,
  commit messages, (?:in|to|from) commit message, (?:pr|pull request) (?:titles|descriptions),
  (?:atomic|small|signed|merge) commits, squash[ -]merg\w+, trunk[ -]based, tdd, test[ -]driven, red[ /-]green,
  (?:named|default) exports, (?:relative|absolute) imports, (?:arrow|pure) functions, (?:functional|class) components,
  early returns, type (?:hints|annotations), async/await, f-strings, (?:dry|solid) principles?, yagni,
  (?:short|concise|brief|long) (?:answers|replies|responses), your (?:answers|replies|responses)`);

/** What a person forbids for good, and asks for only once: "no emojis" lasts, "use emojis" may not. */
export const VICE = anyOf(String.raw`
  co-?authou?r\w*(?:-by)?, (?:claude|ai) (?:attribution|signature|footer)s?, (?:mention|credit)\w* (?:claude|yourself),
  generated with claude, emojis?, em[ -]?dash(?:es)?, trailing whitespace, force[ -]push\w*, --no-verify,
  git add (?:-a|\.|--all), (?:commit|push|merg|work)\w* (?:\w+ ){0,2}(?:to|on|into|in) (?:the )?(?:main|master|develop|prod),
  barrel (?:files|exports|imports), (?:inline|dynamic|wildcard) imports, any types?, as any, (?:use|using) .?any.?$,
  (?:type|non-null) assertions?, @?ts-(?:ignore|expect-error), eslint-disable, noqa, magic (?:numbers|strings|values),
  inline (?:styles|css), console[. ]log(?:s|ging)?, print statements, hard[ -]?cod\w+ (?!the|this|that|it|\d)\w+, swallow\w* (?:errors|exceptions),
  (?:obvious|unnecessary|redundant|useless|inline|code) comments, comments (?:in|to) (?:the |my )?code,
  silent(?:ly)? (?:fail|fallback|swallow|ignor)\w*, (?:skip|disabl)\w* (?:the |failing )?(?:hooks|pre-commit),
  (?:modify|change) (?:the )?tests to (?:make|pass), mock\w* the (?:database|db), wrap\w* (?:\w+ )?lines,
  (?:summary|md|markdown|documentation) files, (?:time|effort) estimates, apologi[sz]\w+, flatter\w*, sycophan\w+,
  (?:edit|modify|touch)\w* (?:the )?generated, over-?engineer\w*, asking (?:me )?for (?:permission|confirmation|approval),
  (?:use|using|say|saying) the (?:word|term|phrase|abbreviation)`);

/** How the work gets done, as opposed to what the product does. */
export const PRACTICE = anyOf(String.raw`
  commit(?:s|ting|ted)?, push(?:es|ing)?, rebas\w+, merg(?:e|es|ing), amend\w*, squash\w*, stash, git, branch(?:es)?,
  worktrees?, prs?, pull requests?, reviews?, releas(?:e|es|ing), deploy\w*, publish\w*, changelog, changesets?, bump,
  ci, tests?, testing, e2e, specs?, mock\w*, stub\w*, fixtures?, coverage, lint\w*, formatter, fmt, type[ -]?check\w*,
  migrations?, lock ?files?, dependenc(?:y|ies), librar(?:y|ies), sub-?agents?, docs, documentation, readme,
  markdown, comments, imports, naming, conventions?, codebase, refactor\w*, secrets, credentials, \.env, sudo,
  prod, production, staging, dev server, generated (?:files|code), scripts, cli, (?:make|making) (?:\w+ )?changes,
  code changes, new (?:files|code|features?), bug ?fix(?:es)?, ask (?:me|first|before), tell me, show me, root cause, workarounds?,
  ship, env(?:ironment)? (?:var\w*|files?), global state, sql, layer, error handling, business logic,
  abbreviations, enums, ternar(?:y|ies), (?:code|coding|functional) style, package\.json, utc, backwards? compat\w*,
  fail (?:fast|loudly)`);

/** Pieces of work that come round again. */
export const WORK = anyOf(`
  commit\\w*, push\\w*, merg\\w+, releas\\w+, deploy\\w*, publish\\w*, prs?, pull requests?, changes?, edits?, features?,
  (?:bug ?)?fix(?:es)?, sessions?`);

/** What a running program shows and does. A sentence about these describes the product. */
export const PRODUCT = anyOf(`
  (?:the|this|that|an?) (?:\\w+ ){0,2}(?:buttons?|page|screen|modal|dialog|pop-?up|sidebar|navbar|menu|dropdown|tooltip),
  (?:the|this|that) (?:\\w+ ){0,2}(?:banner|icons?|cards?|panel|header(?! comment| file)|footer|column|row|chart|plot|graph|tab|view|window),
  (?:the|this|that) (?:\\w+ ){0,2}(?:spinner|scrollbar|list|form|field|label|title|image|video|legend|axis|dashboard),
  visible, hidden$, selected, expanded, collapsed, centered, sticky, clickable, (?:at|on) (?:the )?(?:bottom|left|right),
  on (?:click|hover|scroll), (?:the|a) (?:player|customer|visitor), the (?:bot|llm|game)`);

export const HUMAN_LANGUAGE = anyOf(`
  english, spanish, portuguese, french, german, italian, dutch, polish, russian, turkish, chinese, japanese, korean`);

/** Not "going forward with the first plan", or "moving forward, let's fix the cart", which only move on. */
export const GOING_FORWARD = pattern`(?:going|moving) forwards?(?! with| to| on|,? (?:let us |let['’]?s )?${anyOf(
  "(?:work|focus|move) on, (?:fix|finish|implement|build|tackle) (?:the|this), continue, proceed",
)})`;

/** Says outright that something outlasts the task. */
export const STANDING = anyOf(`
  from (?:now|here) on(?:wards?)?, from now(?=,| (?:always|never|use|we|you|do|please)), from this point (?:on|forward),
  (?<=^|,[ ]|^(?:and|but|so|also|ok|please) )${GOING_FORWARD.source}, henceforth, for (?:the )?future reference,
  (?:for|in) all future \\w+, as a (?:general )?(?:rule|principle|policy|convention)(?! of), ever again`);

/** Limits a sentence to the task in hand. */
export const THIS_TASK = anyOf(`
  for now, right now, yet, today(?!'), tonight, this time, (?:this|just) once, for the (?:moment|time being), at the moment,
  temporarily, at this (?:point|stage), in (?:this|that) case, this one, for (?:this|that)$, meanwhile,
  (?:in|for|during|on|of) (?:this|that|the current) (?:task|pr|session|chat|conversation|change|commit|branch|step|phase),
  (?:in|for|during) (?:this|that) (?:fix|feature|test|run|plan|ticket|issue|refactor|migration|demo|experiment|review),
  (?:in|for) (?:this|that) (?:file|function|method|class|component|script|page|section|part)`);

/** The speaker waves the matter away, or does not know. */
export const SHRUG = anyOf(`
  do not worry, no worries, never ?mind, ^(?:ok |oh )?nvm, (?<!(?:if|when|whenever) (?:you are )?)(?:not sure|unsure),
  (?:does|do) not (?:really )?matter, up to you, your call, i do not (?:really )?(?:care|mind|know), no idea, idk,
  no (?:strong )?preference, either (?:way|is fine), whatever you (?:want|like|think|prefer), i wonder, just kidding,
  forget (?:it|that|what i said)(?= *$|,), no big deal`);
