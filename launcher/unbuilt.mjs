// What each entry point does when there is no up-to-date build that this Node can run.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { accessSync, constants, statSync } from "node:fs";
import { join } from "node:path";
import { buffer, text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { DIST, FAILURE, latestBuild, ROOT } from "./builds.cjs";
import { isLocked } from "./lock.mjs";
import { canRunBuild, hasDependencies } from "./npm.mjs";
import { standIn } from "./stand-in.mjs";

/** Without a network a build takes a minute to fail, which a session must not pay at every hook. */
const RETRY_AFTER_MS = 10 * 60_000;
/** How long a hook waits for the build. The client cancels SessionEnd after 1.5 s, and says so. */
const HOOK_WAIT_MS = { SessionStart: 240_000, SessionEnd: 0 };
const DEFAULT_HOOK_WAIT_MS = 3000;
/** The client gives up on a server after 30 s. */
const SERVER_WAIT_MS = 20_000;

const BUILDER = [join(ROOT, "launcher", "build.mjs")];
/** A build finishes even if the process that started it is ended. */
const DETACHED = { detached: true, windowsHide: true };

/** A command fails with one line. A session is told that line once, and otherwise goes on without lcm. */
export async function refuseOldNode(entry, oldest) {
  const message = `lcm needs Node ${oldest} or later, and ${process.execPath} is Node ${process.versions.node}.`;
  if (entry === "hook") {
    const isStart = findEvent(await buffer(process.stdin)) === "SessionStart";
    if (isStart) console.log(JSON.stringify({ systemMessage: message }));
    return;
  }
  console.error(message);
  if (entry === "mcp") standIn();
  else process.exitCode = 1;
}

export function buildAndEnter(entry, enter) {
  // Copying a checkout changes its files' times, and a read-only copy has to make do with the build that it has.
  const stale = latestBuild();
  if (stale && !canRebuild()) return enter(stale.folder);
  if (stale && !hasDependencies() && canRunBuild()) {
    if (entry === "cli") return commandAfterDownload(enter);
    // A session waits a second or two for a rebuild, but not for a download, which takes over a minute to fail.
    if (!failedLately() && !isLocked()) spawn(process.execPath, BUILDER, { ...DETACHED, stdio: "ignore" }).unref();
    return enter(stale.folder);
  }
  return { cli: commandAfterBuild, mcp: serverAfterBuild, hook: hookAfterBuild }[entry](enter);
}

async function commandAfterBuild(enter) {
  if (!latestBuild()) console.error("lcm: installing and building, which happens once…");
  const { isBuilt, remarks } = await build();
  process.stderr.write(remarks);
  if (isBuilt) return enter(latestBuild().folder);
  if (!remarks) console.error("lcm's build was interrupted. Run the command again.");
  process.exitCode = 1;
}

/** Sessions go on with the previous build when a download fails, so the commands that control them must too. */
async function commandAfterDownload(enter) {
  if (!failedLately()) console.error("lcm: downloading changed dependencies…");
  const folder = await buildIfPossible();
  if (!latestBuild().isFresh) {
    console.error(
      `lcm: using the previous build. Check the network, then run \`npm install --include=dev\` in ${ROOT}`,
    );
  }
  return enter(folder);
}

async function serverAfterBuild(enter) {
  const building = buildIfPossible();
  await Promise.race([building, sleep(SERVER_WAIT_MS, undefined, { ref: false })]);
  const folder = latestBuild()?.folder;
  if (folder) return enter(folder);
  const handOver = standIn();
  if (await building) handOver();
  else console.error(`lcm is off: it could not be built. For the cause, run \`node lcm.mjs --version\` in ${ROOT}`);
}

/** The hook runs in a process of its own once the build is done, whether or not the client is still waiting. */
async function hookAfterBuild(enter) {
  const isRelayed = process.env.LCM_RELAYED_HOOK === "1";
  if (isRelayed || failedLately()) {
    const folder = await buildIfPossible();
    return folder && enter(folder);
  }
  const payload = await buffer(process.stdin);
  const relay = spawn(process.execPath, process.argv.slice(1), {
    env: { ...process.env, LCM_RELAYED_HOOK: "1" },
    stdio: ["pipe", "pipe", "ignore"],
    ...DETACHED,
  });
  relay.on("error", () => process.exit(0));
  relay.stdin.on("error", () => {});
  const waitMs = HOOK_WAIT_MS[findEvent(payload)] ?? DEFAULT_HOOK_WAIT_MS;
  relay.stdin.end(payload, () => setTimeout(() => process.exit(0), waitMs).unref());
  process.stdout.write(await text(relay.stdout));
}

function findEvent(payload) {
  return /"hook_event_name"\s*:\s*"(\w+)"/.exec(payload.toString())?.[1];
}

/** The folder of the best build to be had, which is the previous one when the new one fails. */
async function buildIfPossible() {
  if (!failedLately()) await build();
  return latestBuild()?.folder;
}

function failedLately() {
  const failure = statSync(FAILURE, { throwIfNoEntry: false });
  return failure !== undefined && Date.now() - failure.mtimeMs < RETRY_AFTER_MS;
}

/** `remarks` holds the build's errors and warnings. */
async function build() {
  const builder = spawn(process.execPath, BUILDER, { ...DETACHED, stdio: ["ignore", "ignore", "pipe"] });
  const [remarks, [status]] = await Promise.all([text(builder.stderr), once(builder, "exit")]);
  return { isBuilt: status === 0, remarks };
}

function canRebuild() {
  try {
    accessSync(DIST, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
