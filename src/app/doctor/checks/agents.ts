import type { Installed, SetupReport } from "../../../agents/setup.ts";
import { type DoctorCheck, type Finding, fail, nameChecks, pass, warn } from "../check.ts";
import { rehearseHook, rehearseServer } from "../rehearsal.ts";

/** Whether lcm is installed in an agent, and whether what is installed there works. */
export async function checkAgent(
  name: string,
  report: SetupReport,
  hooksRanLately: boolean,
  isQuick: boolean,
): Promise<DoctorCheck[]> {
  const { file, problems, installed } = report;
  const overall = installed ? pass(`Installed ${installed.where}.`) : reportNotInstalled(file, hooksRanLately);
  const hooks = problems.length > 0 ? problems.map(({ message, next }) => fail(message, next)) : overall;
  if (!installed || isQuick) return nameChecks(name, { hooks });
  const [hook, server] = await Promise.all([checkHookCommand(installed), checkServer(installed)]);
  return nameChecks(name, { hooks, ...(hook && { "hook-command": hook }), "mcp-server": server });
}

function reportNotInstalled(file: string, hooksRanLately: boolean): Finding {
  if (!hooksRanLately) return fail(`lcm is not installed: ${file} has none of its hooks.`, "Run `lcm install`.");
  const message = `lcm is not installed in ${file}, though its hooks ran in the last day. They cannot be tested.`;
  return warn(message, "Run `lcm install`, unless you wire them in another way.");
}

async function checkHookCommand(installed: Installed): Promise<Finding | undefined> {
  if (!installed.hooks) return undefined;
  const faults = await Promise.all(installed.hooks.map((hook) => rehearseHook(hook, installed)));
  const fault = faults.length > 0 ? faults.find(Boolean) : "it is missing";
  if (fault) return fail(`The hook command is broken: ${fault}.`, installed.remedy);
  return pass("It learned a rule and recalled it, in a temporary store.");
}

async function checkServer(installed: Installed): Promise<Finding> {
  const fault = installed.server ? await rehearseServer(installed.server, installed) : "it is not registered";
  if (!fault) return pass("It learned, recalled and found a rule, in a temporary store.");
  // With the command transport, only the model's tools depend on it.
  return (installed.transport === "mcp" ? fail : warn)(`The MCP server is broken: ${fault}.`, installed.remedy);
}
