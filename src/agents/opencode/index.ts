import type { Agent } from "../agent.ts";
import { AGENT_ID } from "./client.ts";
import { history } from "./history/history.ts";
import { hooks } from "./hooks.ts";
import { readInstructions } from "./instructions.ts";

// A hook loads a module when it first uses one of its exports, so other agents' hooks load none of these.
export const openCode: Agent = {
  id: AGENT_ID,
  name: "OpenCode",
  get hooks() {
    return hooks;
  },
  get history() {
    return history;
  },
  instructions: (folders) => readInstructions(folders),
  loadSetup: async () => (await import("./setup/index.ts")).setup,
};
