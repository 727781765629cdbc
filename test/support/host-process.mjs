// A long-lived process that runs lcm's bundles once for each call, as if each call were a new process. It saves the
// cost of starting Node and compiling. `host.ts` is the other end.
import {
  closeSync,
  createReadStream,
  fstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  writeSync,
} from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import v8 from "node:v8";
import { Script } from "node:vm";
import { setClock } from "./clock.cjs";

const [REQUESTS, REPLIES] = [3, 4];
const folder = process.argv[2];
const scripts = new Map();
const exitForReal = process.exit;
/** Thrown in place of exiting, to unwind the call. */
const EXIT = new Error("process.exit() was called");
let call;

/** Evaluates a bundle anew, so no module's state outlives a call. Only the compiled code is shared. */
function load(file) {
  if (!scripts.has(file)) scripts.set(file, new Script(readFileSync(file, "utf8"), { filename: file }));
  const bundle = { exports: {} };
  scripts.get(file).runInThisContext()(bundle, createRequire(file), file, () => {});
  return bundle.exports;
}

/** A new file takes the lowest free descriptor, which is the one just closed. */
function redirect(descriptor, file, flags) {
  closeSync(descriptor);
  if (openSync(file, flags) !== descriptor) throw new Error(`Descriptor ${descriptor} could not be redirected.`);
}

async function startCall() {
  const { bundle, isHook, argv, env, cwd, umask, now } = JSON.parse(readFileSync(join(folder, "request"), "utf8"));
  call = {};
  redirect(0, join(folder, "stdin"), "r");
  redirect(1, join(folder, "stdout"), "w");
  redirect(2, join(folder, "stderr"), "w");
  let stdin;
  const openStdin = () => (stdin ??= createReadStream("", { fd: 0, autoClose: false }));
  Object.defineProperty(process, "stdin", { configurable: true, get: openStdin });
  // These change the real environment, which `os.homedir()` reads.
  for (const name of Object.keys(process.env)) if (!(name in env)) delete process.env[name];
  for (const [name, value] of Object.entries(env)) if (process.env[name] !== value) process.env[name] = value;
  process.chdir(cwd);
  process.umask(umask);
  process.argv = [process.execPath, ...argv];
  process.exitCode = undefined;
  setClock(now);
  // As in a real process, the call is over when nothing is left to wait for.
  process.once("beforeExit", finishCall);
  if (!isHook) return load(bundle).main();
  await load(bundle).main(Buffer.alloc(0));
  exit(0);
}

function exit(status = process.exitCode ?? 0) {
  if (call.status !== undefined) return;
  call.status = Number(status);
  process.emit("exit", status);
  // Code that catches the unwinding must not be heard.
  redirect(1, "/dev/null", "w");
  redirect(2, "/dev/null", "w");
}

/** Whether the call left a file open, such as a database with its locks, which only the end of the process frees. */
function hasOpenFiles() {
  return readdirSync("/dev/fd").some((name) => {
    try {
      return Number(name) > REPLIES && fstatSync(Number(name)).isFile();
    } catch {
      // This was the listing's own descriptor.
      return false;
    }
  });
}

function finishCall() {
  exit();
  for (const emitter of [process.stdout, process.stderr]) emitter.removeAllListeners("error");
  process.removeAllListeners("exit");
  const isSpent = hasOpenFiles();
  writeSync(REPLIES, JSON.stringify({ status: call.status, isSpent }));
  if (isSpent) exitForReal();
  awaitCall();
}

function awaitCall() {
  if (readSync(REQUESTS, Buffer.alloc(1)) === 0) exitForReal();
  setImmediate(startCall);
}

process.exit = (status) => {
  exit(status);
  throw EXIT;
};
process.on("uncaughtException", (error) => {
  if (error === EXIT) return;
  writeSync(2, `${error?.stack ?? error}\n`);
  exitForReal(1);
});
// lcm tunes the garbage collector for some commands, and that would last into later calls.
v8.setFlagsFromString = () => {};
awaitCall();
