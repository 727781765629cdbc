import { LcmError } from "../lib/errors.ts";
import type { Agent } from "./agent.ts";
import { claudeCode } from "./claude-code/index.ts";
import { codex } from "./codex/index.ts";
import { openCode } from "./opencode/index.ts";

/** Every agent that lcm works with. */
export const AGENTS: Agent[] = [claudeCode, codex, openCode];

/** The agent that is meant when none is named. */
export const DEFAULT_AGENT = claudeCode;

/** For texts that hold for any of them. */
export function listAgentNames(): string {
  const names = AGENTS.map(({ name }) => name);
  return [names.slice(0, -1).join(", "), names.at(-1)].filter(Boolean).join(" or ");
}

/** Stored data may come from an agent that this version does not know, which then goes by its id. */
export function getAgentName(id: string): string {
  return AGENTS.find((known) => known.id === id)?.name ?? id;
}

export function getAgent(id: string): Agent {
  const agent = AGENTS.find((known) => known.id === id.toLowerCase());
  if (agent) return agent;
  throw new LcmError(`lcm knows no agent "${id}". Choose one of: ${AGENTS.map((known) => known.id).join(", ")}.`);
}

/** The agent that `--agent ID` or `--agent=ID` names, for the entry points that load no argument parser. */
export function getAgentFromArguments(args: string[]): Agent {
  const words = args.flatMap((arg) => arg.split("="));
  const flag = words.indexOf("--agent");
  return flag < 0 ? DEFAULT_AGENT : getAgent(words[flag + 1] ?? "");
}
