import { execFileSync, spawn } from "node:child_process";
import { closeSync, mkdtempSync, openSync, readFileSync, readSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { inject } from "vitest";

const PROGRAM = fileURLToPath(new URL("host-process.mjs", import.meta.url));

let host: ReturnType<typeof startHost> | undefined;

/** Starts `host-process.mjs`, which ends when this process does. Named pipes let a test wait for it synchronously. */
function startHost() {
  const folder = mkdtempSync(join(inject("scratch"), "host-"));
  const pipes = [join(folder, "requests"), join(folder, "replies")];
  execFileSync("mkfifo", pipes);
  // Opening one end of a pipe waits for the other end, unless someone holds both.
  const held = pipes.map((pipe) => openSync(pipe, "r+"));
  const theirs = [openSync(pipes[0], "r"), openSync(pipes[1], "w")];
  const [requests, replies] = [openSync(pipes[0], "w"), openSync(pipes[1], "r")];
  const stdio = ["ignore", "ignore", "ignore", ...theirs];
  spawn(process.execPath, [PROGRAM, folder], { cwd: folder, env: { HOME: folder }, stdio }).unref();
  for (const descriptor of [...held, ...theirs]) closeSync(descriptor);
  return { requests, replies, file: (name) => join(folder, name) };
}

/** Runs `lcm` in the host, and returns what `spawnSync` would. `argv` starts with the path of the launcher. */
export function runInHost(argv, { cwd, env, input = "", now }) {
  // Without one, Node would look up the user's real home.
  if (!env.HOME) throw new Error("lcm must be given a scratch HOME.");
  host ??= startHost();
  const { requests, replies, file } = host;
  const isHook = argv[1] === "hook" && !argv.includes("--help") && !argv.includes("-h");
  const bundle = inject(isHook ? "hookBundle" : "cliBundle");
  writeFileSync(file("stdin"), input);
  writeFileSync(file("request"), JSON.stringify({ bundle, isHook, argv, env, cwd, umask: process.umask(), now }));
  writeSync(requests, "\n");
  const buffer = Buffer.alloc(256);
  const reply = buffer.toString("utf8", 0, readSync(replies, buffer));
  const { status, isSpent } = reply ? JSON.parse(reply) : { isSpent: true };
  if (isSpent) {
    host = undefined;
    for (const descriptor of [requests, replies]) closeSync(descriptor);
  }
  const [stdout, stderr] = ["stdout", "stderr"].map((name) => readFileSync(file(name), "utf8"));
  if (!reply) throw new Error(`lcm ${argv.slice(1).join(" ")} crashed.\n${stderr}`);
  return { status, signal: null, output: [null, stdout, stderr], stdout, stderr };
}
