import { findStatements } from "../../../src/rules/statements/index.ts";

/** The rules in a prompt that would be injected. */
export const rulesIn = (prompt) =>
  findStatements(prompt)
    .filter(({ kind, certain }) => kind === "rule" && certain)
    .map(({ text }) => text);

/** One case a line. */
export const cases = (lines) => lines.trim().split(/\n\s*/);
