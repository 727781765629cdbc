import { Option } from "@commander-js/extra-typings";
import { applyChange, type Installation, planInstall } from "../../../agents/claude-code/settings/install.ts";
import { PREDECESSOR } from "../../../agents/claude-code/settings/predecessor.ts";
import { planImport } from "../../../app/import/import.ts";
import { Home } from "../../../lib/home.ts";
import { counted, oneLine } from "../../../lib/text.ts";
import { defineCommand } from "../command.ts";
import { print } from "../output.ts";

export const command = defineCommand("install", {
  group: "setUp",
  summary: "wire lcm into Claude Code, for every project",
  examples: [
    ["lcm install", "add the hooks and the MCP server"],
    ["lcm install --dry-run", "see which files would change"],
    ["lcm install --transport command", "for older clients, and with --strict-mcp-config"],
  ],
})
  .addOption(
    new Option("--transport <how>", "how prompt and tool hooks reach lcm: its MCP server, or a process each")
      .choices(["mcp", "command"] as const)
      .default("mcp" as const),
  )
  .option("--dry-run", "say what would change, and change nothing")
  .action(({ transport, dryRun = false }) => {
    const home = Home.fromEnvironment();
    const installation = planInstall(home, transport);
    if (!dryRun) applyChange(home, installation);
    print(...replacements(installation, dryRun), ...changes(installation, dryRun));
    if (installation.hasPlugin) print("lcm's plugin is enabled too. It stays silent while this wiring is in place.");
    print("", ...pastSessions(home));
  });

function changes({ settings, state }: Installation, dryRun: boolean): string[] {
  if (!settings.isChanged && !state.isChanged) return ["lcm is already installed. Nothing was changed."];
  const verb = dryRun ? "Would write" : "Wrote";
  return [
    ...(settings.isChanged ? [`${verb} the hooks to ${oneLine(settings.path)}`] : []),
    ...(state.isChanged ? [`${verb} the MCP server "lcm" to ${oneLine(state.path)}`] : []),
    dryRun ? "Nothing was changed." : "lcm is installed. Restart any Claude Code session that is open.",
  ];
}

function replacements({ replaced: { hooks, servers, plugins } }: Installation, dryRun: boolean): string[] {
  const parts = [
    hooks && `${counted(hooks, "hook")} removed`,
    servers && `${counted(servers, "MCP server")} removed`,
    ...plugins.map((id) => `plugin ${oneLine(id)} disabled`),
  ].filter(Boolean);
  if (parts.length === 0) return [];
  return [`${dryRun ? "Would replace" : "Replaced"} ${PREDECESSOR}: ${parts.join(", ")}. Its data is kept.`];
}

function pastSessions(home: Home): string[] {
  const { transcripts } = planImport(home);
  const sessions = new Set(transcripts.map(({ sessionId }) => sessionId)).size;
  if (sessions === 0) return ["Found 0 past sessions. For transcripts kept elsewhere, run `lcm import <folder>`."];
  const projects = new Set(transcripts.map(({ project }) => project)).size;
  return [
    `Found ${counted(sessions, "past session")} in ${counted(projects, "project")}.`,
    "To learn from them, run `lcm import --all`, or `lcm import` in one project.",
  ];
}
