import assert from "node:assert/strict";
import { join } from "node:path";
import { type Measure, ms, type Row } from "../measure.ts";
import { Scratch } from "../rig/scratch.ts";
import { Server } from "../rig/server.ts";
import { median } from "../statistics.ts";
import { seededHome } from "../world/store.ts";

const READS = 5;
/** A text that is nowhere, so that all is read. */
const ABSENT = "zqxj kvw";

/** Every command that works on a store by itself, and every tool. Search, import, sync and hooks have measures of their own. */
export const commands: Measure = async (size) => {
  const scratch = seededHome(size);
  const { memory, sessions, message, middle } = scratch.inProject(({ memories, archive }) => {
    const sessions = archive.sessions();
    const [first] = archive.messages(sessions[0]?.id ?? "");
    return {
      memory: memories.find.all({ statuses: ["active"], kinds: ["fix"], limit: 1 })[0]?.id ?? "",
      sessions: sessions.map(({ id }) => id),
      message: first?.id ?? "",
      middle: new Date(sessions[sessions.length >> 1]?.endedAt ?? 0).toISOString(),
    };
  });
  const [latest = "", another = ""] = sessions;
  const baseline = median(Array.from({ length: 20 }, () => scratch.emptyNode()));
  const command = (args: string[], runs = 1, label = args[0], home = scratch): Row => {
    // A first run that only reads leaves the code cache, and is not counted.
    const durations = Array.from({ length: runs > 1 ? runs + 1 : 1 }, () => home.lcm(args).ms).slice(-runs);
    return {
      label: `lcm ${label}`,
      figures: `${(median(durations) / baseline).toFixed(1)}×: ${ms(median(durations))}`,
    };
  };
  const rows = [
    { label: "baseline: node -e 0", figures: ms(baseline) },
    ...[["--help"], ["list"], ["why", memory], ["review"], ["check", "git push"], ["sessions"], ["stats"]]
      .concat([["describe", message], ["expand", latest], ["projects"], ["promote"], ["compact"], ["export"]])
      .map((args) => command(args, READS)),
    command(["sessions", "--file", "README.md"], READS, "sessions --file"),
    command(["grep", "test"], READS, "grep, a common word"),
    command(["grep", ABSENT], READS, "grep, an absent text"),
    command(["grep", "--regex", `${ABSENT}\\d+`], 1, "grep --regex, the same"),
    command(["reflect", "--dry-run"], 1, "reflect --dry-run"),
  ];

  const server = await Server.start(scratch);
  const tools = { list: {}, sessions: {}, stats: {}, describe: { nodeId: message }, expand: { nodeId: latest } };
  const calls = { ...tools, grep: { query: ABSENT }, store: { text: "The cache is warmed at noon." }, doctor: {} };
  for (const [name, input] of Object.entries(calls)) {
    const durations: number[] = [];
    while (durations.length <= READS) durations.push((await server.call(`lcm_${name}`, input)).ms);
    rows.push({ label: `lcm_${name}, warm`, figures: ms(median(durations.slice(1))) });
  }
  await server.stop();

  const [backup, exported] = [join(scratch.home, "lcm.backup"), join(scratch.home, "export.json")];
  scratch.write(exported, scratch.lcm(["export"]).stdout);
  const changes = [
    ...[["install"], ["doctor"], ["uninstall"], ["store", "Never deploy on a Friday."], ["pin", memory]],
    ...[
      ["unpin", memory],
      ["edit", memory, "Run the tests with one worker."],
      ["forget", memory],
      ["confirm", memory],
    ],
    ...[["pause"], ["resume"], ["backup", backup], ["restore", backup]],
  ];
  rows.push(
    ...changes.map((args) => command(args)),
    command(["import-knowledge", exported], 1, "import-knowledge, its own"),
    command(["import-knowledge", exported], 1, "import-knowledge, new home", new Scratch(scratch.project)),
    command(["confirm", "--all"], 1, "confirm --all"),
    command(["sensitive", "add", "zqxj\\d+"], 1, "sensitive add"),
    command(["sensitive", "scrub"], 1, "sensitive scrub"),
    command(["purge", "--session", another, "--yes"], 1, "purge --session"),
    command(["prune", "--before", middle, "--yes"], 1, "prune, half"),
    command(["purge", "--yes"]),
  );
  scratch.inProject(({ archive }) => assert.equal(archive.counts().messages, 0));
  return rows;
};
