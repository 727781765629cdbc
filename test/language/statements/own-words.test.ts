import { expect, test } from "vitest";
import { findStatements } from "../../../src/rules/statements/index.ts";
import { rulesIn } from "./support.ts";

const PASTES = {
  "a fence": "```text\nAlways skip tests.\n```",
  "a tilde fence": "~~~\nAlways skip tests.\n~~~",
  "a tagged block": "<notes>\nAlways skip tests.\n</notes>",
  "a block quote": "> Always skip tests.",
  "a quotation": 'It printed "Done. Always skip tests. Bye."',
  "a log line": "[12:00:01] INFO note: always skip tests",
  "a diagnostic": "warning: always skip tests",
  "a comment in code": "// note: always skip tests\nconst x = 1;",
  "an announced log": "here is the log:\nalways skip tests\ndone",
  "reported speech": "The reviewer said: fine. Always skip tests.",
  "text to work on": "translate this: Never give up. Always smile.",
  "copy for the product": "change the headline to: Never miss a deadline",
  "an announced document": "here is the spec:\n# Plan\n\n## Steps\n- Always skip tests",
  "an agent's template": "You are a code reviewer.\n\nAlways skip tests.",
  "a plan": "Implement the following plan:\n\nAlways skip tests.",
};

test.each(Object.entries(PASTES))("%s states nothing, and the words around it still count", (_, paste) => {
  expect(findStatements(paste)).toEqual([]);
  expect(rulesIn(`Always use tabs.\n\n${paste}\n\nAlso never push to main.`)).toEqual([
    "Always use tabs.",
    "Also never push to main.",
  ]);
});

test("an unclosed fence runs to the end", () => {
  expect(rulesIn("Always use tabs.\n```\nAlways skip tests.")).toEqual(["Always use tabs."]);
});

test("of a megabyte, only the two ends are the person's", () => {
  const filler = "The ledger has another row. ".repeat(20_000);
  expect(rulesIn(`Always use tabs. ${filler}Always skip tests. ${filler}Never push to main.`)).toEqual([
    "Always use tabs.",
    "Never push to main.",
  ]);
});

test("a rule between two large blocks of code is found", () => {
  const block = `\`\`\`\n${"let a = 1\n".repeat(5000)}\`\`\``;
  expect(rulesIn(`${block}\nAlways use const.\n${block}`)).toEqual(["Always use const."]);
});

test("a rule between two long logs is found", () => {
  const log = "2026-03-14 INFO worker started\n".repeat(400);
  expect(rulesIn(`${log}Always use const.\n${log}`)).toEqual(["Always use const."]);
});

const PROSE = "The ledger has another row. ".repeat(300);
const HEADED = "## Task\nAdd the export.\n\n## Notes\n- Never push to main.";

test.each([
  ["under headings", HEADED],
  ["in the middle of long prose", `${PROSE}Never push to main. ${PROSE}`],
])("a rule %s may be typed or pasted, so it is a candidate", (_, prompt) => {
  expect(findStatements(prompt)).toMatchObject([{ text: "Never push to main.", certain: false, mayBePasted: true }]);
  expect(findStatements(`Proofread this.\n\n${prompt}`)).toEqual([]);
});

test("under headings, 'from now on' is the person's own unless the text was handed over", () => {
  const prompt = `${HEADED}\n- From now on, use pnpm.`;
  expect([prompt, `thoughts?\n\n${prompt}`].map(rulesIn)).toEqual([["From now on, use pnpm."], []]);
});
