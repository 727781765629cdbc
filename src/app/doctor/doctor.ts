import type { Agent } from "../../agents/agent.ts";
import { AGENTS, DEFAULT_AGENT } from "../../agents/index.ts";
import { DAY_MS } from "../../lib/clock.ts";
import { errorMessage } from "../../lib/errors.ts";
import type { Home } from "../../lib/home.ts";
import { createRedactor, type Redact } from "../../lib/privacy/redact.ts";
import { oneLine, pluralize } from "../../lib/text.ts";
import { fallbackErrors } from "../../project/safe-log-error.ts";
import { loadSettings } from "../../project/settings.ts";
import { type Category, type DoctorCheck, type DoctorStatus, fail, nameChecks } from "./check.ts";
import { checkAgent } from "./checks/agents.ts";
import { learningChecks } from "./checks/learning.ts";
import { checkReflection } from "./checks/reflection.ts";
import { settingsChecks } from "./checks/settings.ts";
import { storageChecks } from "./checks/storage.ts";
import { checkSync } from "./checks/sync.ts";
import { repair } from "./repair.ts";
import { type StoreSurvey, surveyStores } from "./survey.ts";

export interface Diagnosis {
  /** False when a check has failed. */
  ok: boolean;
  checks: DoctorCheck[];
  /** What `fix` did, before the checks ran. */
  fixed: string[];
}

const MARKS: Record<DoctorStatus, string> = { pass: "✓", warn: "!", fail: "✗" };
const NAME_WIDTH = 17;

/**
 * Checks the wiring, the settings and every project's stores. `here` is the current project's path, and `folder` is where
 * in it the user works. `isQuick` leaves out what takes seconds: rehearsing the hooks, and reading every database page.
 */
export async function diagnose(
  home: Home,
  here: string,
  { fix = false, folder = here, isQuick = false } = {},
): Promise<Diagnosis> {
  const fixed = fix ? repair(home, here) : [];
  let stores: StoreSurvey[] = [];
  const storage = await attempt("Storage", () => {
    stores = surveyStores(home, here, isQuick);
    return storageChecks(home, stores, isQuick);
  });
  const hooksRanLately = stores.some(({ lastHookAt = 0 }) => Date.now() - lastHookAt < DAY_MS);
  const agents = await checkAgents([...new Set([here, folder])], hooksRanLately, isQuick);
  const patternFiles = stores.map(({ id }) => home.getFiles(id).patterns);
  const { mask } = loadSettings(home.config, patternFiles);
  const checks = [
    ...agents.checks,
    ...(await attempt("Settings", () => settingsChecks(home, here))),
    ...storage,
    ...(await attempt("Sync", () => checkSync(home, here))),
    ...(agents.installed.length ? learningChecks(stores, fallbackErrors(home)) : []),
    ...(await attempt("Reflection", () => checkReflection(home, agents.installed))),
  ].map((check) => fitToShow(check, mask));
  return { ok: checks.every(({ status }) => status !== "fail"), checks, fixed: fixed.map(oneLine) };
}

/** An agent that lcm is not installed in is left out, except the default one when there is no other to report on. */
async function checkAgents(
  folders: string[],
  hooksRanLately: boolean,
  isQuick: boolean,
): Promise<{ checks: DoctorCheck[]; installed: Agent[] }> {
  const checks: DoctorCheck[] = [];
  const installed: Agent[] = [];
  for (const agent of [...AGENTS.filter((other) => other !== DEFAULT_AGENT), DEFAULT_AGENT]) {
    const found = await attempt(agent.name, async () => {
      const report = (await agent.loadSetup()).diagnose(folders);
      if (report.installed) installed.push(agent);
      const isReported =
        report.installed || report.problems.length > 0 || (agent === DEFAULT_AGENT && !installed.length);
      return isReported ? checkAgent(agent.name, report, hooksRanLately, isQuick) : [];
    });
    checks.unshift(...found);
  }
  return { checks, installed };
}

/** A file that cannot even be read is a finding, and the other categories still have theirs. */
async function attempt(
  category: Category,
  check: () => DoctorCheck[] | Promise<DoctorCheck[]>,
): Promise<DoctorCheck[]> {
  try {
    return await check();
  } catch (error) {
    const next = "Check that file's owner and permissions, or run `lcm doctor --fix`.";
    return nameChecks(category, { access: fail(`This could not be checked: ${errorMessage(error)}.`, next) });
  }
}

/** Messages quote other programs' output, and errors that were logged unredacted or before one of today's patterns. */
function fitToShow(check: DoctorCheck, mask: Redact = String): DoctorCheck {
  const redact = createRedactor([]);
  const clean = (text: string): string => oneLine(redact(text));
  return { ...check, message: clean(check.message), details: check.details?.map((line) => clean(mask(line))) };
}

/** The diagnosis as text. `paint` may colour a status's mark. */
export function diagnosisLines(
  { checks, fixed }: Diagnosis,
  paint: (status: DoctorStatus, mark: string) => string = (_, mark) => mark,
): string[] {
  const lines = fixed.length ? ["Fixed", ...fixed.map((step) => `  ${step}`), ""] : [];
  for (const category of new Set(checks.map((check) => check.category))) {
    lines.push(category);
    for (const { name, status, message, details = [], next } of checks.filter((check) => check.category === category)) {
      lines.push(`  ${paint(status, MARKS[status])} ${name.padEnd(NAME_WIDTH)} ${message}`);
      lines.push(...[...details, ...(next ? [`→ ${next}`] : [])].map((line) => `      ${line}`));
    }
    lines.push("");
  }
  const count = (status: DoctorStatus): number => checks.filter((check) => check.status === status).length;
  const tally = `${pluralize(count("fail"), "failure")}, ${pluralize(count("warn"), "warning")}.`;
  return [...lines, count("pass") === checks.length ? "All is well." : tally];
}
