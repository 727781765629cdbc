// Tools and styles of which a project picks one.

import type { Token } from "./tokens.ts";
import { keySet, toKey } from "./words.ts";

interface Alternatives {
  name: string;
  members: Set<string>;
  /** Words that add nothing beside a member: "use tabs for indentation" is "use tabs". */
  implied: Set<string>;
  /** Members are programs, so "npm test" and "pnpm test" are alternatives too. */
  programs?: boolean;
}

const PACKAGES = "package manager management manage install add dependency command only";

const TABLE: [name: string, members: string, implied: string, programs?: true][] = [
  ["node packages", "npm pnpm yarn bun", `${PACKAGES} node javascript`, true],
  ["python packages", "pip uv poetry pipenv pdm conda", `${PACKAGES} python`, true],
  ["containers", "docker podman", "container", true],
  ["jvm builds", "maven gradle", "build", true],
  ["infrastructure", "terraform opentofu pulumi", "infrastructure"],
  ["shell", "bash zsh fish powershell", "shell"],
  ["model", "opus sonnet haiku", "model"],
  ["text search", "grep rg", "search code text"],
  ["node tests", "jest vitest mocha ava jasmine", "test runner framework add run"],
  ["python tests", "pytest unittest", "test runner framework add run"],
  ["browser tests", "playwright cypress selenium", "test e2e end-to-end browser add"],
  // A tool with two jobs is an alternative to another only when the rule says which it is for.
  ["node formatting", "prettier biome:format dprint", "format code"],
  ["node linting", "eslint biome:lint oxlint", "lint code"],
  ["python formatting", "black ruff:format yapf autopep8", "format code python"],
  ["python linting", "flake8 ruff:lint pylint", "lint code python"],
  ["bundler", "webpack vite parcel rspack", "bundle bundler build"],
  ["orm", "prisma drizzle typeorm sequelize", "orm"],
  ["database", "postgres mysql mariadb sqlite mongodb", "database db"],
  ["front end", "react vue svelte angular", "framework"],
  ["dates", "moment dayjs date-fns luxon", "date library"],
  ["http client", "axios ky superagent fetch:http", "http request client call"],
  ["python http client", "httpx aiohttp requests:http", "http request client call"],
  ["state", "redux zustand mobx jotai recoil", "state management"],
  ["styling", "tailwind:style css-modules:style styled-components:style sass:style", "style"],
  ["merging", "squash-merge rebase-merge", "pr merge"],
  ["commit style", "conventional-commits gitmoji", "commit message add format style"],
  ["time zone", "utc local-time", ""],
  ["hosting", "vercel netlify heroku", "deploy host"],
  ["node logging", "winston pino bunyan", "log logger"],
  ["validation", "zod yup joi valibot", "validation validate schema"],
  ["imports", "relative-imports absolute-imports", ""],
  ["script language", "typescript javascript", "add code language"],
  ["modules", "esm commonjs", "module syntax"],
  ["exports", "named-exports default-exports", ""],
  ["components", "function-components class-components", "react"],
  ["indentation", "tab space", "indent code character"],
  ["quotes", "single-quotes double-quotes", "string"],
  ["case", "camelcase snake_case kebab-case pascalcase", "name"],
  ["line endings", "lf crlf", "line ending"],
  ["spelling", "us-english uk-english", "spelling add"],
  ["language", "english spanish portuguese french german italian chinese japanese korean russian", "language add"],
];

let byMember: Map<string, Alternatives[]> | undefined;

/** The groups that a term belongs to. */
export function findAlternatives(key: string): Alternatives[] {
  if (!byMember) {
    byMember = new Map();
    for (const [name, members, implied, programs] of TABLE) {
      const group = { name, members: memberKeys(members), implied: keySet(`${implied} only exclusively`), programs };
      for (const member of group.members) byMember.set(member, [...(byMember.get(member) ?? []), group]);
    }
  }
  return byMember.get(key) ?? [];
}

function memberKeys(members: string): Set<string> {
  return new Set(members.split(" ").map((member) => member.split(":").map(toKey).join(":")));
}

/** Whether two runs of words name members of one group. */
export function areAlternatives(some: Token[], others: Token[]): boolean {
  const groups = some.flatMap(({ key }) => findAlternatives(key));
  return others.some(({ key }) => findAlternatives(key).some((group) => groups.includes(group)));
}
