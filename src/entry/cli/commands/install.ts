import { Option } from "@commander-js/extra-typings";
import type { Agent } from "../../../agents/agent.ts";
import { AGENTS, DEFAULT_AGENT, getAgent, listAgentNames } from "../../../agents/index.ts";
import type { Plan, Transport } from "../../../agents/setup.ts";
import { describeReflection, hasChosen, switchReflection } from "../../../app/curation/reflection-switch.ts";
import { planImport } from "../../../app/import/import.ts";
import { loadConfig } from "../../../lib/config.ts";
import { Home } from "../../../lib/home.ts";
import { oneLine, pluralize } from "../../../lib/text.ts";
import { defineCommand } from "../command.ts";
import { confirmed, isInteractive } from "../keyboard.ts";
import { print, say } from "../output.ts";
import { takeOverProjects } from "../projects.ts";

export const command = defineCommand("install", {
  group: "setUp",
  summary: `wire lcm into ${listAgentNames()}, for every project`,
  examples: [
    ["lcm install", `wire it into ${DEFAULT_AGENT.name}, and offer the other agents found`],
    [`lcm install --agent ${AGENTS.at(-1)?.id}`, "wire it into that agent alone"],
    ["lcm install --dry-run", "see which files would change"],
    ["lcm install --transport command", "for a client that runs without lcm's MCP server"],
  ],
})
  .option("--agent <id...>", `the agents to wire it into (repeatable): ${AGENTS.map(({ id }) => id).join(", ")}`)
  .addOption(
    new Option("--transport <how>", "how prompt and tool hooks reach lcm: its MCP server, or a process each")
      .choices(["mcp", "command"] as const)
      .default("mcp" as const),
  )
  .option("--reflect", "also have a model read finished turns for rules and findings")
  .option("--no-reflect", "switch that off, or do not ask about it")
  .option("--dry-run", "say what would change, and change nothing")
  .action(async ({ agent: ids, transport, reflect, dryRun = false }) => {
    const home = Home.fromEnvironment();
    const agents = ids ? [...new Set(ids.map(getAgent))] : [DEFAULT_AGENT];
    for (const agent of agents) await install(home, agent, transport, dryRun);
    for (const agent of ids ? [] : await findOtherAgents()) {
      const found = `${agent.name} is on this machine too.`;
      if (dryRun || !isInteractive()) print("", `${found} To share the memory: lcm install --agent ${agent.id}`);
      else if (await confirmed(`\n${found} Wire lcm into it?`)) {
        await install(home, agent, transport, dryRun);
        agents.push(agent);
      }
    }
    const isReflecting = reflect ?? (await chooseReflection(home, dryRun));
    if (isReflecting !== undefined) say(...(await switchReflection(home, agents, isReflecting, dryRun)).map(oneLine));
    if (!dryRun) takeOverProjects();
    print("", ...describePastSessions(home));
  });

async function install(home: Home, agent: Agent, transport: Transport, dryRun: boolean): Promise<void> {
  const plan = (await agent.loadSetup()).install(home, transport);
  if (!dryRun) plan.apply();
  print(...[...describePlan(plan, agent, dryRun), ...plan.notes].map(oneLine));
}

/** The agents besides the default one that have been used here, and do not have lcm yet. */
async function findOtherAgents(): Promise<Agent[]> {
  const others = AGENTS.filter((agent) => agent !== DEFAULT_AGENT);
  const setups = await Promise.all(others.map((agent) => agent.loadSetup()));
  return others.filter((_, index) => setups[index]?.isWorthOffering?.());
}

/** Undefined if there is nothing to change. While reflection is on, installing again brings its mod up to date. */
async function chooseReflection(home: Home, dryRun: boolean): Promise<boolean | undefined> {
  const { config, unreadable } = loadConfig(home.config);
  if (unreadable) return undefined;
  if (config.reflection.enabled) return true;
  if (dryRun || !isInteractive() || hasChosen(home)) return undefined;
  say("", `lcm can learn more by reflection. ${describeReflection(home)}`);
  return confirmed("Switch it on?");
}

function describePlan({ changes, replaces }: Plan, agent: Agent, dryRun: boolean): string[] {
  if (changes.length === 0) return ["lcm is already installed. Nothing was changed."];
  return [
    ...(replaces ? [`${dryRun ? "Would replace" : "Replaced"} ${replaces}. Its data is kept.`] : []),
    ...changes.map(({ what, file }) => `${dryRun ? "Would write" : "Wrote"} ${what} to ${file}`),
    dryRun ? "Nothing was changed." : `lcm is installed. Restart any ${agent.name} session that is open.`,
  ];
}

function describePastSessions(home: Home): string[] {
  const { transcripts } = planImport(home);
  const sessions = new Set(transcripts.map(({ sessionId }) => sessionId)).size;
  if (sessions === 0) return ["Found 0 past sessions. For transcripts kept elsewhere, run `lcm import <folder>`."];
  const projects = new Set(transcripts.map(({ project }) => project)).size;
  return [
    `Found ${pluralize(sessions, "past session")} in ${pluralize(projects, "project")}.`,
    "To learn from them, run `lcm import --all`, or `lcm import` in one project.",
  ];
}
