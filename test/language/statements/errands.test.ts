import { expect, test } from "vitest";
import { findStatements } from "../../../src/rules/statements/index.ts";

test.each([
  ["Fix the header, and never touch the vendor folder", "never touch the vendor folder"],
  ["I'm a nurse and need a rota page.", "I'm a nurse"],
])("%s keeps what lasts, without the errand", (prompt, text) => {
  expect(findStatements(prompt)).toMatchObject([{ text, certain: true }]);
});
