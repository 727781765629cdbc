import { applyChange, planUninstall, type WiringChange } from "../../../agents/claude-code/settings/install.ts";
import { PLUGIN_ID } from "../../../agents/claude-code/wiring.ts";
import { Home } from "../../../lib/home.ts";
import { oneLine } from "../../../lib/text.ts";
import { defineCommand } from "../command.ts";
import { print } from "../output.ts";

export const command = defineCommand("uninstall", {
  group: "setUp",
  summary: "take lcm out of Claude Code's settings; what it remembers stays",
  examples: [["lcm uninstall --dry-run", "see which files would change"]],
})
  .option("--dry-run", "say what would change, and change nothing")
  .action(({ dryRun = false }) => {
    const home = Home.fromEnvironment();
    const change = planUninstall(home);
    if (!dryRun) applyChange(home, change);
    print(...changes(change, dryRun));
    if (change.hasPlugin) print(`lcm's plugin is still enabled. Remove it with: claude plugin uninstall ${PLUGIN_ID}`);
  });

function changes({ settings, state }: WiringChange, dryRun: boolean): string[] {
  if (!settings.isChanged && !state.isChanged) return ["lcm is not in Claude Code's settings. Nothing was changed."];
  const verb = dryRun ? "Would remove" : "Removed";
  return [
    ...(settings.isChanged ? [`${verb} the hooks from ${oneLine(settings.path)}`] : []),
    ...(state.isChanged ? [`${verb} the MCP server "lcm" from ${oneLine(state.path)}`] : []),
    dryRun ? "Nothing was changed." : "What lcm remembers is still there. `lcm purge --all` erases it.",
  ];
}
