import { statSync } from "node:fs";
import type { Agent } from "../../../agents/agent.ts";
import { hasProvider, loadConfig } from "../../../lib/config.ts";
import type { Home } from "../../../lib/home.ts";
import { describeModel } from "../../../lib/llm.ts";
import { formatCount } from "../../../lib/text.ts";
import { MAX_ANSWER_TOKENS } from "../../../reflect/request.ts";
import { locateHeartbeat } from "../../../reflect/schedule.ts";
import { readSpending } from "../../../reflect/spending.ts";
import { type DoctorCheck, type Finding, fail, nameChecks, pass, warn } from "../check.ts";

/** A mod asks for work after every turn, so this much silence while turns end means that it does not run. */
const LONGEST_SILENCE_MS = 10 * 60_000;

/** Nothing while reflection is off. `agents` are those that lcm is installed in. */
export async function checkReflection(home: Home, agents: Agent[]): Promise<DoctorCheck[]> {
  const { llm, reflection } = loadConfig(home.config).config;
  if (!reflection.enabled) return [];
  const { tokens } = readSpending(home);
  const { failure } = readSpending(home, 7);
  const spent = `${formatCount(tokens)} of today's ${formatCount(reflection.dailyTokens)} tokens are used`;
  const isCapped = tokens + 2 * MAX_ANSWER_TOKENS > reflection.dailyTokens;
  return nameChecks("Reflection", {
    provider: hasProvider(llm) ? pass(`Turns go to ${describeModel(llm)}.`) : [],
    mod: hasProvider(llm) ? [] : await Promise.all(agents.map((agent) => checkMod(home, agent))),
    answers: failure
      ? warn(`The last request failed. ${failure}`, "Its turns are kept, and are sent again later.")
      : [],
    tokens: isCapped
      ? warn(`${spent}, so turns wait.`, "Raise reflection.dailyTokens, or wait a day.")
      : pass(`${spent}.`),
  });
}

async function checkMod(home: Home, agent: Agent): Promise<Finding> {
  const { mod } = await agent.loadSetup();
  if (!mod) return warn(`${agent.name} cannot lend its login, so its sessions are not read.`, "Set llm.provider.");
  const installedAt = mod.findInstallTime(home);
  if (installedAt === undefined) return fail(`${agent.name}'s mod is missing or outdated.`, "Run `lcm reflect --on`.");
  const [askedAt = 0, endedAt = 0] = (["asked", "ended"] as const).map(
    (beat) => statSync(locateHeartbeat(home, agent.id, beat), { throwIfNoEntry: false })?.mtimeMs,
  );
  // A mod that fails, or is not loaded, shows nothing in the session.
  if (endedAt > (askedAt < installedAt ? installedAt : askedAt + LONGEST_SILENCE_MS)) {
    return warn(`Turns have ended in ${agent.name}, but its mod has not run.`, `${mod.advice} Or set llm.provider.`);
  }
  return pass(askedAt ? `${agent.name}'s mod runs.` : `${agent.name}'s mod is installed, and waits for a session.`);
}
