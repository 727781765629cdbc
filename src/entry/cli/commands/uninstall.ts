import { AGENTS, getAgent } from "../../../agents/index.ts";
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
    const agents = ids?.map(getAgent) ?? AGENTS;
    let isFound = false;
    for (const agent of agents) {
      const setup = await agent.loadSetup();
      const plan = setup.uninstall(home);
      const mod = setup.mod?.uninstall();
      if (!dryRun) for (const each of [plan, mod]) each?.apply();
      const changes = [...plan.changes, ...(mod?.changes ?? [])];
      isFound ||= changes.length > 0;
      const lines = changes.map(({ what, file }) => `${dryRun ? "Would remove" : "Removed"} ${what} from ${file}`);
      print(...[...lines, ...plan.notes].map(oneLine));
    }
    if (!isFound) print(...agents.map(({ name }) => `lcm is not in ${name}'s settings.`));
    print(
      isFound && !dryRun ? "What lcm remembers is still there. `lcm purge --all` erases it." : "Nothing was changed.",
    );
  });
