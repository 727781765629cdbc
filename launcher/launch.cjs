const { readSync } = require("node:fs");
const { join } = require("node:path");
const { latestBuild } = require("./builds.cjs");

const OLDEST_NODE = [20, 12];
const FREQUENT_EVENT = /"(SessionStart|UserPromptSubmit|PreToolUse|PostToolUse)"/;
/** Each has a code cache of its own, which holds only what it runs. */
const FREQUENT_COMMANDS = ["search", "grep", "list", "expand"];

/** These keep the server small, and must be set before it loads. `src/entry/mcp/main.ts` does the rest. */
const SERVER_FLAGS = [
  // V8's optimising compiler holds 8 MB once it has run, and lengthens the slowest hooks.
  "--no-opt",
  // The young generation would grow to 48 MB.
  "--semi-space-growth-factor=1",
  // Each thread that helps to collect garbage keeps memory of its own.
  "--no-parallel-scavenge --no-parallel-compaction --no-parallel-pointer-update",
];

/** Runs the entry point that the arguments name, building first if need be. */
async function launch(args) {
  const entry = chooseEntry(args);
  if (isNodeTooOld()) return (await import("./unbuilt.mjs")).refuseOldNode(entry, OLDEST_NODE.join("."));
  if (entry === "mcp") require("node:v8").setFlagsFromString(SERVER_FLAGS.join(" "));
  const build = latestBuild({ foldersOnly: entry === "hook" });
  if (build?.isFresh) return enter(entry, build.folder);
  const { buildAndEnter } = await import("./unbuilt.mjs");
  return buildAndEnter(entry, (folder) => enter(entry, folder));
}

function isNodeTooOld() {
  const [major, minor] = process.versions.node.split(".").map(Number);
  return (major - OLDEST_NODE[0] || minor - OLDEST_NODE[1]) < 0;
}

function chooseEntry([command, ...options]) {
  const wantsHelp = options.includes("--help") || options.includes("-h");
  return (command === "hook" || command === "mcp") && !wantsHelp ? command : "cli";
}

async function enter(entry, folder) {
  if (entry === "hook") {
    try {
      const head = readHead();
      await require("./code-cache.cjs").loadCached(join(folder, "hook.js"), guessHookKind(head)).main(head);
    } catch {
      // The hook's own error handling did not even load. A hook never prints an error; `lcm doctor` finds this one.
    }
    // A hook has written its reply by now, and an orderly shutdown would cost it some milliseconds.
    process.exit(0);
  }
  require("./leases.cjs").lease(folder);
  const kind = FREQUENT_COMMANDS.find((name) => name === process.argv[2]) ?? "other";
  const { main } =
    entry === "cli"
      ? require("./code-cache.cjs").loadCached(join(folder, "cli.js"), kind)
      : await import(require("node:url").pathToFileURL(join(folder, "mcp.mjs")));
  await main();
  // These start nothing that goes on, and an orderly shutdown would wait for the compiler's threads.
  if (kind !== "other") process.stdout.write("", () => process.exit());
}

/** The start of a hook's payload, if it has arrived. The hook reads the rest. */
function readHead() {
  const head = Buffer.allocUnsafe(2048);
  try {
    return head.subarray(0, readSync(0, head));
  } catch {
    return head.subarray(0, 0);
  }
}

/** Each kind has a code cache of its own, half the size of one for all. A wrong guess costs only time. */
function guessHookKind(head) {
  const text = head.toString("latin1");
  return (FREQUENT_EVENT.exec(text)?.[1] ?? "other") + (text.includes('"Bash"') ? "-Bash" : "");
}

module.exports = { launch };
