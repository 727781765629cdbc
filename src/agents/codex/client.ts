import { homedir } from "node:os";
import { join, resolve } from "node:path";

export const AGENT_ID = "codex";

/** Where Codex keeps its settings and its transcripts, which it calls rollouts. */
export function configFolder(): string {
  return resolve(process.env.CODEX_HOME || join(homedir(), ".codex"));
}
