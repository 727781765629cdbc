import { join } from "node:path";
import { expect, test } from "vitest";
import { sandbox } from "../../support/sandbox.ts";

test("an export of all projects is imported one project at a time", () => {
  const [box, other] = [sandbox(), sandbox()];
  box.run(["store", "Always use tabs."]);
  box.run(["store", "Always use pnpm."], { cwd: box.folder("blog") });
  box.run(["store", "--global", "Never push to main."]);
  const file = box.write(join(box.home, "all.json"), box.run(["export", "--all-projects"]));
  expect(other.attempt(["import-knowledge", file]).stderr).toMatch(/several projects.*--from.*blog.*shop.*global/);
  other.run(["import-knowledge", file, "--from", box.project]);
  other.run(["import-knowledge", file, "--global"]);
  expect(other.memories().map(({ text }) => text)).toEqual(["Always use tabs.", "Never push to main."]);
});
