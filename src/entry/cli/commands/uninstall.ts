import type { Agent } from "../../../agents/agent.ts";
import { AGENTS, getAgent } from "../../../agents/index.ts";
import type { Plan } from "../../../agents/setup.ts";
import { Home } from "../../../lib/home.ts";
import { oneLine } from "../../../lib/text.ts";
import { defineCommand } from "../command.ts";
import { print } from "../output.ts";

export const command = defineCommand("uninstall", {
  group: "setUp",
  summary: "take lcm out of your agents' settings; what it remembers stays",
  examples: [["lcm uninstall --dry-run", "see which files would change"]],
})
  .option("--agent <id...>", "the agents to take it out of (default: all)")
  .option("--dry-run", "say what would change, and change nothing")
  .action(async ({ agent: ids, dryRun = false }) => {
    const home = Home.fromEnvironment();
    for (const agent of ids?.map(getAgent) ?? AGENTS) {
      const setup = await agent.loadSetup();
      const plan = setup.uninstall(home);
      const mod = setup.mod?.uninstall();
      if (!dryRun) for (const each of [plan, mod]) each?.apply();
      print(
        ...[...describePlan([...plan.changes, ...(mod?.changes ?? [])], agent, dryRun), ...plan.notes].map(oneLine),
      );
    }
  });

function describePlan(changes: Plan["changes"], agent: Agent, dryRun: boolean): string[] {
  if (changes.length === 0) return [`lcm is not in ${agent.name}'s settings. Nothing was changed.`];
  return [
    ...changes.map(({ what, file }) => `${dryRun ? "Would remove" : "Removed"} ${what} from ${file}`),
    dryRun ? "Nothing was changed." : "What lcm remembers is still there. `lcm purge --all` erases it.",
  ];
}
