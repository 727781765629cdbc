import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { onTestFinished, vi } from "vitest";

const SOURCES = {
  "src/entry/cli/main.ts": `export async function main() {
    console.log("cli", Object.keys(import.meta.glob<{ name: string }>("./parts/*.ts", { eager: true })).join());
  }`,
  "src/entry/cli/parts/a.ts": "export {};",
  "src/entry/hook.ts": `import { appendFileSync, readFileSync } from "node:fs";
  export async function main(head) {
    appendFileSync(process.env.HOME + "/hooks.log", head + readFileSync(0, "utf8"));
    console.log("hook");
  }`,
  "src/entry/mcp/listing.ts": "export const listing = () => [];",
  "src/entry/mcp/main.ts": `import { createInterface } from "node:readline";
  export async function main() {
    for await (const line of createInterface({ input: process.stdin })) {
      const { id, method, params } = JSON.parse(line);
      if (params?.overtakenBy) console.log(JSON.stringify({ id: params.overtakenBy }));
      const result = method === "late" ? (await import("./late.ts")).late : "server";
      if (id) console.log(JSON.stringify({ id, result }));
    }
  }`,
  "src/entry/mcp/late.ts": 'export const late = "first";',
  "src/entry/mcp/worker.ts": "export {};",
  "src/app/import/reading-thread.ts": "export {};",
  "src/entry/library.ts": "export {};",
  "src/entry/dashboard/page/main.tsx": "export {};",
};

// Installs by linking this repository's packages, after waiting for as long as the file `hold` exists.
const NPM = `#!/bin/sh
echo "$*" >> "$HOME/npm.log"
echo "npm's own chatter"
while [ -e "$HOME/hold" ]; do sleep 0.05; done
if [ -e "$HOME/offline" ] || { [ "$2" = -g ] && [ -e "$HOME/no-global" ]; }; then echo "npm error ENOTFOUND" >&2; exit 1; fi
[ -e node_modules ] || ln -s "$PACKAGES" node_modules
`;

/** A fresh checkout with the real launcher, tiny entries, and a stand-in for npm. */
export function checkout() {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "lcm-launcher-")));
  const root = join(home, "Ana O'Neil (work)");
  const children = [];
  onTestFinished(async () => {
    for (const child of children) child.kill("SIGKILL");
    // A detached build may still be writing here, and `maxRetries` does not list a folder again.
    await vi.waitFor(() => rmSync(home, { recursive: true, force: true }), 5000);
  });

  const write = (path, content = "") => {
    mkdirSync(dirname(resolve(root, path)), { recursive: true });
    writeFileSync(resolve(root, path), content, { mode: 0o755 });
  };
  const read = (path) => (existsSync(resolve(root, path)) ? readFileSync(resolve(root, path), "utf8") : "");
  for (const path of ["lcm.cjs", "lcm.mjs", "launcher", "package.json", "package-lock.json"])
    cpSync(path, join(root, path), { recursive: true });
  for (const [path, content] of Object.entries(SOURCES)) write(path, content);
  write("../bin/npm", NPM);
  symlinkSync(process.execPath, join(home, "bin", "node"));

  function start(args, env = {}) {
    const base = {
      HOME: home,
      USERPROFILE: home,
      PATH: `${home}/bin:/usr/bin:/bin`,
      PACKAGES: resolve("node_modules"),
    };
    const child = spawn(process.execPath, [join(root, "lcm.mjs"), ...args], { cwd: home, env: { ...base, ...env } });
    children.push(child);
    return child;
  }

  async function run(args, { input = "", env = {} } = {}) {
    const child = start(args, env);
    child.stdin.on("error", () => {}).end(input);
    const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
    return { status, stdout, stderr };
  }

  function server(env = {}) {
    const child = start(["mcp"], env);
    const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    const next = async () => JSON.parse((await lines.next()).value);
    const ask = (method, params = {}) => {
      child.stdin.write(`${JSON.stringify({ id: 1, method, params })}\n`);
      return next();
    };
    const end = () => once(child.stdin.end() && child, "exit");
    return { ask, next, end };
  }

  return {
    root,
    write,
    read,
    run,
    server,
    remove: (path) => rmSync(resolve(root, path)),
    hook: (event, env) => run(["hook"], { input: `{"hook_event_name":"${event}"}\n`, env }),
    npmCalls: () => read("../npm.log").split("\n").filter(Boolean),
    builds: () => readdirSync(join(root, "dist")).filter((name) => name.startsWith("build-")),
  };
}
