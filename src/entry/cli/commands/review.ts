import { ANSWERS, openReviewQueue, type ReviewItem } from "../../../app/curation/review.ts";
import { edit, type RulingResult } from "../../../app/curation/rulings.ts";
import { reportWithEnforcement, why } from "../../../app/curation/why.ts";
import { renderBody } from "../../../domain/memory.ts";
import { oneLine } from "../../../lib/text.ts";
import { defineCommand, jsonOption, projectOption } from "../command.ts";
import { isInteractive, nextKey, nextLine } from "../keyboard.ts";
import { memoryLine, printRuled, sourceLines } from "../memory-lines.ts";
import { hanging, paint, print, printJson, say } from "../output.ts";
import { openChosenProject } from "../projects.ts";

export const command = defineCommand("review", {
  group: "curate",
  summary: "go through what waits for your word, one key at a time",
  examples: [["lcm review", "y keeps, n forgets, e edits, s skips, q quits"]],
})
  .addOption(projectOption())
  .addOption(jsonOption())
  .action(async (options) => {
    const { project } = openChosenProject(options);
    const queue = openReviewQueue((read) => project.stores.flatMap((store) => read(store)), project).read();
    const reports = queue.map(({ memory, store, proposal, explain }) => ({
      ...reportWithEnforcement(memory, store),
      proposal,
      reason: explain(),
    }));
    if (options.json) return printJson(reports);
    if (queue.length === 0) return say("Nothing to review.");
    if (!isInteractive()) {
      for (const report of reports) print(memoryLine(report), hanging("  ", oneLine(report.reason)));
      return say(
        "\nRun `lcm review` in a terminal, or use `lcm confirm ID`, `lcm forget ID`, `lcm lift ID` and `lcm share ID`.",
      );
    }
    for (const [index, item] of queue.entries()) {
      if (!(await ask(item, `${index + 1} of ${queue.length}`))) return;
    }
    say("\nThat was all.");
  });

/** False when the user quits. */
async function ask(item: ReviewItem, position: string): Promise<boolean> {
  const choices = [
    ...item.answers.map((name) => ANSWERS[name]),
    ...(item.proposal === "confirm" ? [{ key: "e", label: "Edit and confirm", apply: reword }] : []),
    { key: "s", label: "Skip", apply: () => undefined },
  ];
  const keys = [...choices, { key: "q", label: "Quit" }].map(
    ({ key, label }) => `${paint("bold", key)} ${label.toLowerCase()}`,
  );
  say(`\n${paint("dim", position)}  ${paint("cyan", item.memory.kind)}`, paint("bold", oneLine(item.memory.text)));
  print(...sourceLines(why(item), 1), hanging("  ", oneLine(item.explain())), hanging("  ", keys.join("   ")));
  for (let key = await nextKey(); key !== "q"; key = await nextKey()) {
    const choice = choices.find((each) => each.key === key);
    if (!choice) continue;
    const ruled = await choice.apply(item);
    if (ruled) printRuled(ruled);
    else print("Skipped.");
    return true;
  }
  return false;
}

async function reword(item: ReviewItem): Promise<RulingResult | undefined> {
  const text = await nextLine("> ", oneLine(renderBody(item.memory.body)));
  return text ? edit(item, text) : undefined;
}
