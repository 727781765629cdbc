import { expect, test } from "vitest";
import { listRuleCues } from "../../src/checks/compile.ts";
import { listExceptionCues } from "../../src/checks/exceptions.ts";
import { hashCue } from "../../src/domain/fact.ts";
import { INDEX_VERSION } from "../../src/learn/rebuild.ts";
import { fingerprint } from "../../src/lib/text.ts";

const SAMPLES = [
  "use pnpm, never npm",
  "never force push",
  "never push to `legacy-api`",
  "never commit .env",
  "never run terraform apply without asking me",
  "always run `pnpm typecheck` before committing",
  "never use console.log",
  "never add Co-Authored-By lines to commits",
  "never use the github MCP",
];

/** Add a row for each version. The row of a released version is never edited. */
const CUES_BY_VERSION = { 1: "633cccf40fd1b47d7692", 2: "633cccf40fd1b47d7692" };

test("a stored rule is found by the cues that it was filed under, so they change only with INDEX_VERSION", () => {
  const cues = SAMPLES.map((text) => [...listRuleCues({ kind: "rule", text }), ...listExceptionCues(text)]);
  expect(cues.filter(({ length }) => length === 0)).toEqual([]);
  const hashed = cues.map((list) => list.map(hashCue).sort().join());
  expect(fingerprint(...hashed), "Raise INDEX_VERSION, and add its row.").toBe(CUES_BY_VERSION[INDEX_VERSION]);
});
