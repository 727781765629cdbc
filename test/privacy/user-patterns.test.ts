import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readPatterns } from "../../src/lib/privacy/user-patterns.ts";

test("a patterns file reads the same with a BOM, CRLF, blank lines and comments", () => {
  const folder = mkdtempSync(join(tmpdir(), "lcm-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "sensitive-patterns.txt");
  expect(readPatterns(file)).toEqual([]);
  writeFileSync(file, "\ufeffACME-\\d+\r\n\r\n# customers\r\n  falcon  \r\n");
  expect(readPatterns(file)).toEqual(["ACME-\\d+", "falcon"]);
});
