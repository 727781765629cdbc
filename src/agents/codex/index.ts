import type { Agent } from "../agent.ts";
import { AGENT_ID } from "./client.ts";
import { hooks } from "./hooks.ts";
import { readInstructions } from "./instructions.ts";
import { history } from "./rollouts/history.ts";

export const codex: Agent = {
  id: AGENT_ID,
  name: "Codex",
  // A hook loads a module when it first uses one of its exports, so another agent's hook loads none of these.
  get hooks() {
    return hooks;
  },
  get history() {
    return history;
  },
  instructions: (folders) => readInstructions(folders),
  loadSetup: async () => (await import("./setup/index.ts")).setup,
};
