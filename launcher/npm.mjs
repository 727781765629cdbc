import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { isCheckout, ROOT } from "./builds.cjs";

/** npm writes this last, so an install that was killed half way lacks it. */
const INSTALL_RECORD = join(ROOT, "node_modules", ".package-lock.json");
const INSTALL_TIMEOUT_MS = 10 * 60_000;

// These hold even inside a script of `npm install -g` or `npm pack --dry-run`, and under NODE_ENV=production.
const THIS_FOLDER = ["--global=false", "--location=project", "--dry-run=false"];
const WITH_BUILD_TOOLS = ["--include=dev", "--include=optional"];
const QUIET_INSTALL = ["--no-save", "--ignore-scripts", "--engine-strict=false", "--no-audit", "--no-fund"];

export function installDependencies() {
  if (hasDependencies()) return;
  // `npm ci` empties node_modules first, which suits a broken install but not one that a server is running from.
  const command = isCheckout() && !existsSync(INSTALL_RECORD) ? "ci" : "install";
  // npm moves a package aside while it downloads the new version, and the previous build needs it until that is over.
  const updates = canRunBuild() ? listMissing(readManifest(ROOT).dependencies) : [];
  const failure =
    (updates.length > 0 && runNpm(["cache", "add", ...updates])) ||
    runNpm([command, ...THIS_FOLDER, ...WITH_BUILD_TOOLS, ...QUIET_INSTALL]);
  if (failure) throw new Error(`${failure}\nCheck the network, then run \`npm install --include=dev\` in ${ROOT}`);
}

export function installGlobally() {
  const failure = runNpm(["install", "-g", "."]);
  if (failure) console.error(`lcm: warning: ${failure}\nTo put lcm on your PATH, run \`npm install -g .\` in ${ROOT}`);
}

/** An installed package is built only once, so it need not keep the 200 MB of tools that did it. */
export function removeBuildTools() {
  runNpm(["prune", "--omit=dev", ...THIS_FOLDER, ...QUIET_INSTALL]);
}

export function hasDependencies() {
  const { dependencies, devDependencies } = readManifest(ROOT);
  return existsSync(INSTALL_RECORD) && listMissing({ ...dependencies, ...devDependencies }).length === 0;
}

/** Whether the one package that is not bundled is there, in any version. */
export function canRunBuild() {
  return existsSync(join(ROOT, "node_modules/@photostructure/sqlite"));
}

/** The packages that are not installed in the wanted version, as `name@version`. */
function listMissing(wanted) {
  return Object.entries(wanted)
    .filter(([name, version]) => readManifest(join(ROOT, "node_modules", name))?.version !== version)
    .map((entry) => entry.join("@"));
}

function readManifest(folder) {
  const file = join(folder, "package.json");
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : undefined;
}

/** Runs npm in lcm's folder. Returns what went wrong, or undefined. */
export function runNpm(args, env = {}) {
  // A hook's PATH may lack npm, which lies beside node.
  const PATH = [process.env.PATH, dirname(process.execPath)].filter(Boolean).join(delimiter);
  const { status, error, stderr } = spawnSync("npm", [...args, "--loglevel=error"], {
    cwd: ROOT,
    env: { ...process.env, ...env, PATH },
    stdio: ["ignore", "ignore", "pipe"],
    encoding: "utf8",
    timeout: INSTALL_TIMEOUT_MS,
    shell: process.platform === "win32",
    windowsHide: true,
  });
  return status === 0 ? undefined : `\`npm ${args[0]}\` failed: ${error?.message ?? stderr.trim()}`;
}
