import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { addByHand } from "../../src/app/curation/rulings.ts";
import { inviteMember, joinTeam } from "../../src/sync/team/membership.ts";
import { setShared } from "../../src/sync/team/outgoing.ts";
import { type Measure, megabytes, ms, type Row, type Size } from "../measure.ts";
import { ScratchPostgres } from "../rig/postgres.ts";
import { LAUNCHER, Scratch } from "../rig/scratch.ts";
import { fillWithMemories } from "../world/memories.ts";
import { Random } from "../world/random.ts";
import { repository } from "../world/repository.ts";

const FACTS = 100_000;
const LIMIT_MS = 30_000;
const LIMIT_BYTES = 200e6;
const MEMBERS = 50;
const SHARES_EACH = 10;
/** Prints the process's peak memory and CPU time as its last line. */
const REPORT_PEAK = 'data:text/javascript,process.on("exit",()=>console.log(JSON.stringify(process.resourceUsage())))';

/** A first sync through PostgreSQL, a sync with nothing new, and a team that pushes all at once. */
export const sync: Measure = async (size) => {
  const postgres = await ScratchPostgres.create();
  try {
    return [...measureDevices(postgres, size), await measureTeam(postgres, size)];
  } finally {
    await postgres.remove();
  }
};

function measureDevices(postgres: ScratchPostgres, size: Size): Row[] {
  const database = postgres.createDatabase();
  const url = postgres.getUrl(database);
  const [first, second] = [new Scratch(repository()), new Scratch(repository())];
  // The repository has no remote, so the second machine is the first one's data folder from before it had memories.
  first.env.PGPASSWORD = postgres.password;
  first.inProject((project) => project.claim());
  first.lcm(["sync", "init", url]);
  second.withData(first.data);
  const listIds = (scratch: Scratch): string[] =>
    scratch.inProject(({ memories }) => memories.db.column("SELECT id FROM facts"));
  first.inProject((project) => fillWithMemories(new Random(16), project, size.of(FACTS)));
  const count = listIds(first).length;

  const timeSync = (scratch: Scratch): { ms: number; cpuMs: number; peak: number } => {
    const run = scratch.node(["--import", REPORT_PEAK, LAUNCHER, "sync"]);
    const usage: NodeJS.ResourceUsage = JSON.parse(run.stdout.trim().split("\n").at(-1) ?? "");
    return { ms: run.ms, cpuMs: (usage.userCPUTime + usage.systemCPUTime) / 1000, peak: usage.maxRSS * 1024 };
  };
  const [push, pull] = [timeSync(first), timeSync(second)];
  assert.deepEqual(listIds(second).sort(), listIds(first).sort());

  const timeSql = (sql: string): number => {
    const started = performance.now();
    postgres.psql(database, sql);
    return performance.now() - started;
  };
  postgres.psql(database, "CREATE TABLE baseline (LIKE lcm_sync.files)");
  const copyOut = timeSql("\\copy lcm_sync.files TO 'files.bin' (FORMAT binary)");
  const copyIn = timeSql("\\copy baseline FROM 'files.bin' (FORMAT binary)");
  const stored = Number(postgres.psql(database, "SELECT sum(length(bytes)) FROM baseline"));
  const toRow = (label: string, run: typeof push, baseline: number): Row => ({
    label: `First ${label} of ${count} facts, ${megabytes(stored)}`,
    figures: `${ms(run.ms)}, ${(run.ms / baseline).toFixed(0)}× a COPY of ${ms(baseline)}; CPU ${ms(run.cpuMs)}, peak ${megabytes(run.peak)}`,
    target: {
      text: `< ${LIMIT_MS} ms, < ${megabytes(LIMIT_BYTES)}`,
      isMet: run.ms < LIMIT_MS && run.peak < LIMIT_BYTES,
    },
  });

  let idle = 0;
  const { length: queries } = postgres.traceStatements(database, () => {
    idle = timeSync(second).ms;
  });
  const figures = `${queries} queries, ${ms(idle)}, ${(idle / second.emptyNode()).toFixed(1)}× an empty Node`;
  const target = { text: "≤ 3 queries", isMet: queries > 0 && queries <= 3 };
  return [
    toRow("push", push, copyIn),
    toRow("pull", pull, copyOut),
    { label: "A sync with nothing new", figures, target },
  ];
}

async function measureTeam(postgres: ScratchPostgres, size: Size): Promise<Row> {
  const founder = new Scratch(repository());
  founder.env.PGPASSWORD = postgres.password;
  founder.lcm(["team", "init", postgres.getUrl(postgres.createDatabase()), "--name", "founder"]);
  const members = Array.from({ length: size.of(MEMBERS) }, () => new Scratch(repository()));
  for (const [index, member] of members.entries()) {
    const invitation = await founder.inProject((project) => inviteMember(project, `member${index}`));
    await member.inProject((project) => joinTeam(project, invitation, true));
    member.inProject((project) => {
      const notes = Array.from({ length: SHARES_EACH }, (_, note) => addByHand(project, `codeword${index}x${note}`));
      setShared(
        project,
        notes.map(({ memory }) => ({ memory, store: project })),
        "share",
      );
    });
  }
  const started = performance.now();
  await Promise.all(
    members.map(({ project, env }) => promisify(execFile)(process.execPath, [LAUNCHER, "sync"], { cwd: project, env })),
  );
  const duration = performance.now() - started;
  founder.lcm(["sync"]);
  const lost =
    members.length * SHARES_EACH - founder.inProject(({ memories }) => memories.find.count({ origin: "team" }));
  return {
    label: `${members.length} members push ${SHARES_EACH} each at once`,
    figures: `${ms(duration)}, ${lost} lost`,
    target: { text: "none lost", isMet: lost === 0 },
  };
}
