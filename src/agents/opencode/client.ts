// Where OpenCode keeps its files.
import { homedir } from "node:os";
import { join } from "node:path";

export const AGENT_ID = "opencode";

export function configFolder(): string {
  return join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "opencode");
}

export function dataFolder(): string {
  return join(process.env.XDG_DATA_HOME || join(homedir(), ".local", "share"), "opencode");
}
