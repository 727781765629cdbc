// Switches reflection on and off: the setting, and the mod of each agent that has one.

import type { Node } from "jsonc-parser";
import type { Agent } from "../../agents/agent.ts";
import { hasProvider, loadConfig } from "../../lib/config.ts";
import { readText } from "../../lib/files.ts";
import type { Home } from "../../lib/home.ts";
import { nodeAt, replace } from "../../lib/json-edits.ts";
import { describeModel } from "../../lib/llm.ts";
import { formatCount } from "../../lib/text.ts";
import { noteSwitchedOn } from "../../reflect/schedule.ts";
import { addAt, editConfig, requireConfig } from "./config-file.ts";

/** Returns what was done, or would be, in lines for the user. */
export async function switchReflection(home: Home, agents: Agent[], isOn: boolean, dryRun = false): Promise<string[]> {
  const config = requireConfig(home);
  const lines: string[] = [];
  const verb = isOn ? ["Wrote", "Would write"] : ["Removed", "Would remove"];
  for (const agent of agents) {
    const { mod } = await agent.loadSetup();
    const plan = isOn ? mod?.install(home) : mod?.uninstall();
    if (!dryRun) plan?.apply();
    for (const { what, file } of plan?.changes ?? [])
      lines.push(`${verb[Number(dryRun)]} ${what} ${isOn ? "to" : "from"} ${file}`);
  }
  if (dryRun) return [...lines, `Would switch reflection ${isOn ? "on" : "off"}.`];
  if (isOn && !config.reflection.enabled) noteSwitchedOn(home);
  // Even "off" is written, so that `lcm install` asks only once.
  if (!hasChosen(home) || config.reflection.enabled !== isOn) editConfig(home, (text) => setEnabled(text, isOn));
  if (!isOn) return [...lines, "Reflection is off."];
  return [
    ...lines,
    `Reflection is on, from the next session. ${describeReflection(home)} Stop it with: lcm reflect --off`,
  ];
}

/** What the user agrees to. */
export function describeReflection(home: Home): string {
  const { llm, reflection } = loadConfig(home.config).config;
  const model = hasProvider(llm)
    ? describeModel(llm)
    : "a small model, through the session's own login and at its cost,";
  const cap = `It uses at most ${formatCount(reflection.dailyTokens)} tokens a day.`;
  return `Your prompts and the agent's replies, redacted, go to ${model} to find rules and root causes. ${cap}`;
}

export function hasChosen(home: Home): boolean {
  return findSetting(readText(home.config) ?? "") !== undefined;
}

function findSetting(text: string): Node | undefined {
  return nodeAt(text, ["reflection.enabled"]) ?? nodeAt(text, ["reflection", "enabled"]);
}

function setEnabled(text: string, isOn: boolean): string {
  const setting = findSetting(text);
  if (setting) return replace(text, setting, String(isOn));
  const section = nodeAt(text, ["reflection"]);
  if (section && section.type !== "object") return replace(text, section, JSON.stringify({ enabled: isOn }));
  return addAt(text, ["reflection"], isOn, "enabled");
}
