import { expect, test } from "vitest";
import { createProgram } from "../../src/entry/cli/program.ts";

function helpOf(command) {
  let text = "";
  command.configureOutput({
    writeOut: (piece) => (text += piece),
    getOutHelpWidth: () => 100,
    getOutHasColors: () => false,
  });
  command.outputHelp();
  return `\`\`\`text\n${text.trim()}\n\`\`\``;
}

function sectionsOf(command, path) {
  const nested = command.commands.flatMap((inner) => sectionsOf(inner, `${path} ${inner.name()}`));
  return [`## ${path}\n\n${helpOf(command)}`, ...nested];
}

test("docs/commands.md is what the definitions say (`npm run docs` rewrites it)", async () => {
  const preface = "# Commands\n\nGenerated from the command definitions by `npm run docs`.";
  await expect(`${[preface, ...sectionsOf(await createProgram(), "lcm")].join("\n\n")}\n`).toMatchFileSnapshot(
    "../../docs/commands.md",
  );
});

test("every command's help has an example", async () => {
  for (const command of (await createProgram()).commands)
    expect(helpOf(command), command.name()).toContain("Examples:");
});
