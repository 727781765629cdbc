import { appendFileSync, lstatSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { session } from "../../support/payloads.ts";
import { sandbox } from "../../support/sandbox.ts";

test.each([
  ["nothing", Buffer.alloc(0)],
  ["a BOM and CRLF", Buffer.from("\ufeff# Café\r\n\r\nOurs.\r\n")],
  ["Latin-1 and no last newline", Buffer.from("# Café\n\nSee `<!-- lcm:begin -->`.", "latin1")],
])("the section is kept up to date in a file that holds %s, and no other byte changes", (_, original) => {
  const box = sandbox();
  const file = join(box.project, "AGENTS.md");
  writeFileSync(file, original);
  box.run(["store", "Always use tabs."]);
  box.run(["export", "--agents-md"]);
  appendFileSync(file, "Below.");
  box.run(["store", "Never use tabs."]);
  box.run(["store", "Always write 中文 <!-- lcm:end --> here."]);
  box.run(["export", "--agents-md"]);

  const bytes = readFileSync(file);
  expect(bytes.subarray(0, original.length)).toEqual(original);
  const added = bytes.subarray(original.length).toString();
  expect(added.match(/^- .*/gm)).toEqual(["- Never use tabs.", "- Always write 中文 &lt;!-- lcm:end --> here."]);
  expect(added).toMatch(/<!-- lcm:end -->\r?\nBelow\.$/);
  expect(/(?<!\r)\n/.test(added)).toBe(!original.includes("\r\n"));
  expect(box.json(["export", "--agents-md"]).changed).toBe(false);
});

test("a symlink stays one, and a file with a lone marker is refused", () => {
  const box = sandbox();
  box.run(["store", "Always use tabs."]);
  const target = box.write(join(box.project, "CLAUDE.md"), "Ours.\n");
  symlinkSync(target, join(box.project, "AGENTS.md"));
  box.run(["export", "--agents-md"]);
  expect(lstatSync(join(box.project, "AGENTS.md")).isSymbolicLink()).toBe(true);
  expect(readFileSync(target, "utf8")).toContain("- Always use tabs.");

  const broken = box.write(join(box.project, "broken.md"), "<!-- lcm:begin -->\nOurs.\n");
  expect(box.attempt(["export", "--agents-md", broken]).status).toBe(1);
  expect(readFileSync(broken, "utf8")).toBe("<!-- lcm:begin -->\nOurs.\n");
});

test("markers in a fenced example are left alone", () => {
  const box = sandbox();
  const example = "```md\n<!-- lcm:begin -->\n<!-- lcm:end -->\n```\n";
  const file = box.write(join(box.project, "AGENTS.md"), example);
  box.run(["store", "Always use tabs."]);
  box.run(["export", "--agents-md"]);
  expect(readFileSync(file, "utf8")).toMatch(new RegExp(`^${example}.*- Always use tabs`, "s"));
  expect(box.json(["export", "--agents-md"]).changed).toBe(false);
});

test("a link out of the project is refused, be it the file, its folder or a dangling one", () => {
  const box = sandbox();
  box.run(["store", "Always use tabs."]);
  const outside = box.write(join(box.folder("dotfiles"), "profile"), "Mine.\n");
  symlinkSync(outside, join(box.project, "AGENTS.md"));
  symlinkSync(box.folder("dotfiles"), join(box.project, "docs"));
  symlinkSync(`${outside}.new`, join(box.project, "dangling.md"));
  for (const file of ["AGENTS.md", "docs/profile", "docs/new.md", "dangling.md"]) {
    expect(box.attempt(["export", "--agents-md", file])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("link"),
    });
  }
  expect(readFileSync(outside, "utf8")).toBe("Mine.\n");
  expect(box.json(["export", "--agents-md", outside]).changed).toBe(true);
});

test("the user is told when a CLAUDE.md hides the file from the client", () => {
  const box = sandbox();
  const warning = () => box.attempt(["export", "--agents-md"]).stderr;
  expect(warning()).toBe("");
  const claude = box.write(join(box.project, "CLAUDE.md"), "Ours.\n");
  expect(warning()).toContain("@AGENTS.md");
  box.write(claude, "@AGENTS.md\n");
  expect(warning()).toBe("");
  rmSync(claude);
  symlinkSync("AGENTS.md", claude);
  expect(warning()).toBe("");
});

test("a teammate's rules are kept, while the user's own follow edits, forgetting, new patterns and purges", () => {
  const [mine, theirs] = [sandbox(), sandbox()];
  const file = join(mine.project, "AGENTS.md");
  const rulesAfter = (box) => {
    box.run(["export", "--agents-md", file]);
    return readFileSync(file, "utf8").match(/^- .*/gm);
  };
  theirs.run(["store", "Always deploy to Zürich."]);
  rulesAfter(theirs);
  const texts = ["Always use tabs.", "Never push to main.", "Always greet Falconridge."];
  for (const text of texts) mine.run(["store", text]);
  expect(rulesAfter(mine)).toEqual(["Always deploy to Zürich.", ...texts].map((text) => `- ${text}`));
  expect(theirs.json(["export", "--agents-md", file])).toMatchObject({ rules: 1, kept: 3, changed: false });

  const [tabs, push] = texts.map((text) => mine.memories().find((memory) => memory.text === text).id);
  mine.run(["forget", tabs]);
  mine.run(["edit", push, "Never push to trunk."]);
  mine.run(["sensitive", "add", "Falconridge"]);
  expect(rulesAfter(mine)).toEqual([
    "- Always deploy to Zürich.",
    "- Always greet [REDACTED].",
    "- Never push to trunk.",
  ]);
  mine.run(["purge", "--yes"]);
  expect(rulesAfter(mine)).toEqual(["- Always deploy to Zürich."]);
});

test("a rule for one folder names it in AGENTS.md, in the list and in `why`", () => {
  const box = sandbox();
  box.folder("shop/apps/mobile");
  const file = box.write(
    join(box.project, "AGENTS.md"),
    "<!-- lcm:begin -->\n- In the mobile app we use yarn.\n<!-- lcm:end -->\n",
  );
  box.hook(session().prompt("In the mobile app we use yarn."));
  box.run(["export", "--agents-md"]);
  expect(readFileSync(file, "utf8").match(/^- .*/gm)).toEqual(["- In apps/mobile/: In the mobile app we use yarn."]);
  for (const command of [["list"], ["why", box.memories()[0].id]])
    expect(box.run(command)).toContain("In apps/mobile/: In the mobile app we use yarn.");
});
