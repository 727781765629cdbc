import type { Agent } from "../agent.ts";
import { AGENT_ID } from "./client.ts";
import { hooks } from "./hooks.ts";
import { readInstructions } from "./instructions.ts";
import { readNotes } from "./notes.ts";
import { isInstalledInSettings } from "./setup/entries.ts";
import { history } from "./transcript/history.ts";

// A hook loads a module when it first uses one of its exports, so the parts that few hooks need are getters.
export const claudeCode: Agent = {
  id: AGENT_ID,
  name: "Claude Code",
  hooks,
  get history() {
    return history;
  },
  instructions: (folders, subagentType) => readInstructions(folders, subagentType),
  readNotes: (project) => readNotes(project),
  agentsMdAdvice:
    "Claude Code does not read AGENTS.md where there is a CLAUDE.md. Add the line @AGENTS.md to CLAUDE.md.",
  loadSetup: async () => (await import("./setup/index.ts")).setup,
  isPluginRedundant: () => isInstalledInSettings(),
};
