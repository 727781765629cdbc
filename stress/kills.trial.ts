import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { expect, test, vi } from "vitest";
import { DEFAULT_AGENT } from "../src/agents/index.ts";
import { HookRunner } from "../src/app/hooks/hook-runner.ts";
import { Home } from "../src/lib/home.ts";
import { SIDECAR_MIGRATIONS } from "../src/store/sidecar/schema.ts";
import { finished, recordedSession } from "../test/recovery/support.ts";
import { session } from "../test/support/payloads.ts";
import { sandbox } from "../test/support/sandbox.ts";
import { dice, expectSound, preloading, report, sized, times } from "./trial.ts";

const KILLS = sized(500, 45);

test("SIGKILLs lose nothing that was acknowledged, and double nothing", async () => {
  const box = sandbox();
  const { below } = dice("kills");
  for (const name of ["HOME", "USERPROFILE", "CLAUDE_CONFIG_DIR"]) vi.stubEnv(name, box.env[name]);
  vi.stubEnv("CLAUDE_CODE_ENTRYPOINT", "cli");
  const projects = [box.project];
  /** Names that must each end up in exactly one memory, and those that may be in none. */
  const [acknowledged, doubtful] = [[], []];
  let serial = 0;
  const newName = (list) => {
    list.push(`part${++serial}x`);
    return list.at(-1);
  };
  const ruleAbout = (name) => `Always run ${name}.sh before a release.`;

  /** Hooks that run to their end. They run in this process, which is quicker. */
  function deliver(cwd, ...payloads) {
    const runner = new HookRunner(new Home(box.data), DEFAULT_AGENT, {
      ...box.env,
      CLAUDE_CODE_ENTRYPOINT: "cli",
      CLAUDE_PROJECT_DIR: cwd,
    });
    for (const payload of payloads) runner.answer(() => payload);
    runner.close();
  }

  // Each phase sets the scene, and returns the hook to kill and what follows it.
  const phases = {
    capture() {
      deliver(box.project, session().ran(`npm install ${newName(acknowledged)}`));
      const isSentAgain = below(2) === 0;
      const payload = session().prompt(ruleAbout(newName(isSentAgain ? acknowledged : doubtful)));
      return { cwd: box.project, payload, afterwards: isSentAgain ? [payload] : [] };
    },
    promotion() {
      const { written, live } = recordedSession(box);
      const installs = times(4, () => live.ran(`npm install ${newName(acknowledged)}`));
      deliver(box.project, live.start(), ...installs);
      for (const { tool_input, tool_use_id } of installs) written.bash(tool_input.command, { callId: tool_use_id });
      written.user(ruleAbout(newName(acknowledged))).bash(`npm install ${newName(acknowledged)}`);
      return { cwd: box.project, payload: live.stop(), afterwards: [] };
    },
    migration() {
      const cwd = box.folder(`project-${serial}`);
      projects.push(cwd);
      if (below(2)) writeOldSidecar(box.sidecarFile(cwd));
      const payload = session().prompt(ruleAbout(newName(acknowledged)));
      return { cwd, payload, afterwards: [payload] };
    },
  };

  async function run(phase, trip) {
    const { cwd, payload, afterwards } = phases[phase]();
    const hook = box.spawn(["hook"], { cwd, ...preloading("tripwire.cjs", trip) });
    let said = "";
    hook.stdio[3].on("data", (chunk) => {
      said += chunk;
      if (said === "now") hook.kill("SIGKILL");
    });
    const { status, signal, stderr } = await finished(hook, { cwd, ...payload });
    expect(signal ?? status, stderr).toBeOneOf(["SIGKILL", 0]);
    deliver(cwd, ...afterwards);
    return { wasKilled: signal !== null, writes: Number(said) };
  }

  const kills = { migration: 0, capture: 0, promotion: 0 };
  const names = Object.keys(kills);
  const writesIn = {};
  for (const phase of names) writesIn[phase] = (await run(phase)).writes;
  expect(Math.min(...Object.values(writesIn)), "the tripwire sees no writes").toBeGreaterThan(0);
  for (let round = 0, total = 0; total < KILLS; round++) {
    expect(round, "too many hooks outran their kill").toBeLessThan(3 * KILLS);
    const phase = names[round % names.length];
    const { wasKilled } = await run(phase, { TRIP_AT: 1 + below(writesIn[phase]), TRIP_LATE: below(2) ? "1" : "" });
    kills[phase] += Number(wasKilled);
    total += Number(wasKilled);
  }

  box.run(["promote", "--all"]);
  const memories = box.json(["list", "--all-projects", "--status", "all"]);
  const timesCounted = (name) =>
    memories.filter(({ text }) => text.includes(name)).flatMap(({ sources }) => sources).length;
  expect(acknowledged.filter((name) => timesCounted(name) !== 1)).toEqual([]);
  expect(doubtful.filter((name) => timesCounted(name) > 1)).toEqual([]);
  expect(box.json(["stats", "--all"]).events).toMatchObject({ unprocessed: 0, errors: 0 });
  for (const project of projects) expectSound(box, project);
  const where = names.map((phase) => `${kills[phase]} in ${phase}`).join(", ");
  report("Kills", `${KILLS} SIGKILLs (${where}): ${acknowledged.length} acknowledged events, none lost or doubled`);
});

function writeOldSidecar(file) {
  mkdirSync(dirname(file), { recursive: true });
  const db = new DatabaseSync(file);
  for (const { version, sql } of SIDECAR_MIGRATIONS) if (version <= 2) db.exec(sql);
  db.exec("CREATE TABLE schema_version (version INTEGER NOT NULL); INSERT INTO schema_version VALUES (2)");
  db.exec(
    "INSERT INTO events (session_id, type, category, data, source_hook) VALUES ('old', 'file_read', 'file', 'a.ts', 'PostToolUse')",
  );
  db.close();
}
