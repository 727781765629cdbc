import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fileIncludes } from "../../src/lib/lines.ts";
import { sandbox } from "../support/sandbox.ts";

test("a text is found wherever it lies in a file, also across the end of a chunk", () => {
  const file = join(sandbox().home, "long.txt");
  for (const offset of [0, 65_530, 65_533, 65_536, 131_063, 200_000]) {
    writeFileSync(file, `${"x".repeat(offset)}needle`);
    expect([fileIncludes(file, "needle"), fileIncludes(file, "needles")], String(offset)).toEqual([true, false]);
  }
});
