import { lift } from "../../../app/curation/lift.ts";
import { type ReviewItem, reviewQueue } from "../../../app/curation/review.ts";
import { answerProposal, confirm, edit, forget } from "../../../app/curation/rulings.ts";
import { reportWithEnforcement, why } from "../../../app/curation/why.ts";
import { renderBody } from "../../../domain/memory.ts";
import { oneLine } from "../../../lib/text.ts";
import { setShared, suggestShares } from "../../../sync/team/outgoing.ts";
import { defineCommand, jsonOption, projectOption } from "../command.ts";
import { isInteractive, nextKey, nextLine } from "../keyboard.ts";
import { consequenceLines, doneLine, memoryLine, sourceLines } from "../memory-lines.ts";
import { hanging, paint, print, printJson, say } from "../output.ts";
import { openChosenProject } from "../projects.ts";
import { syncChange } from "../syncing.ts";

/** Sharing is offered only here, where it can be sent at once. */
type Item = Omit<ReviewItem, "proposal"> & { proposal: ReviewItem["proposal"] | "share" };
type Choice = [key: string, label: string, act: (item: Item) => string[] | Promise<string[]>];

const SKIP: Choice = ["s", "skip", () => ["Skipped."]];

const CHOICES: Record<Item["proposal"], Choice[]> = {
  confirm: [
    ["y", "keep", (item) => [doneLine("Confirmed", item.memory), ...consequenceLines(confirm(item).others)]],
    ["n", "forget", (item) => [doneLine("Forgot", forget(item).memory)]],
    ["e", "edit and keep", rewordAndKeep],
    SKIP,
  ],
  enforce: [
    ["y", "enforce", (item) => [doneLine("Enforcing", answerProposal(item, true).memory)]],
    ["n", "drop the check, keep the rule", (item) => [doneLine("Kept", answerProposal(item, false).memory)]],
    SKIP,
  ],
  share: [
    ["y", "share with the team", (item) => decideSharing(item, "share")],
    ["n", "keep to myself", (item) => decideSharing(item, "unshare")],
    SKIP,
  ],
  lift: [
    ["y", "lift to every project", (item) => [doneLine("Lifted to every project as", lift(item))]],
    ["n", "not now", () => ["Left as it is."]],
    SKIP,
  ],
};

export const command = defineCommand("review", {
  group: "curate",
  summary: "go through what waits for your word, one key at a time",
  examples: [["lcm review", "y keeps, n forgets, e edits, s skips, q quits"]],
})
  .addOption(projectOption())
  .addOption(jsonOption())
  .action(async (options) => {
    const { project } = openChosenProject(options);
    const reason = "Your team does not have this rule. `lcm share ID` gives it to them.";
    const queue: Item[] = [
      ...reviewQueue(project),
      ...suggestShares(project).map((item) => ({ ...item, proposal: "share" as const, reason })),
    ];
    const reports = queue.map(({ memory, store, proposal, reason }) => ({
      ...reportWithEnforcement(memory, store),
      proposal,
      reason,
    }));
    if (options.json) return printJson(reports);
    if (queue.length === 0) return say("Nothing to review.");
    if (!isInteractive()) {
      for (const report of reports) print(memoryLine(report), hanging("  ", oneLine(report.reason)));
      return say("\nRun `lcm review` in a terminal, or use `lcm confirm ID`, `lcm forget ID` and `lcm lift ID`.");
    }
    for (const [index, item] of queue.entries()) {
      if (!(await ask(item, `${index + 1} of ${queue.length}`))) return;
    }
    say("\nThat was all.");
  });

/** False when the user quits. */
async function ask(item: Item, position: string): Promise<boolean> {
  const choices = CHOICES[item.proposal];
  const keys = [...choices, ["q", "quit"] as const].map(([key, label]) => `${paint("bold", key)} ${label}`);
  say(`\n${paint("dim", position)}  ${paint("cyan", item.memory.kind)}`, paint("bold", oneLine(item.memory.text)));
  print(...sourceLines(why(item), 1), hanging("  ", oneLine(item.reason)), hanging("  ", keys.join("   ")));
  for (let key = await nextKey(); key !== "q"; key = await nextKey()) {
    const act = choices.find(([choice]) => choice === key)?.[2];
    if (!act) continue;
    print(...(await act(item)));
    return true;
  }
  return false;
}

async function rewordAndKeep(item: Item): Promise<string[]> {
  const text = await nextLine("> ", oneLine(renderBody(item.memory.body)));
  if (!text) return ["Skipped."];
  const { memory, others } = edit(item, text);
  return [doneLine("Edited", memory), ...consequenceLines(others)];
}

async function decideSharing(item: Item, ruling: "share" | "unshare"): Promise<string[]> {
  setShared(item.store, [item], ruling);
  if (ruling === "unshare") return ["Kept to yourself."];
  await syncChange([item.store], "The team learns of this at the next sync.");
  return [doneLine("Shared", item.memory)];
}
