// `node launcher/build.mjs` brings the build up to date. With `--package` it makes the one that npm packs.
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, extname, join } from "node:path";
import { CURRENT, DIST, FAILURE, isCheckout, latestBuild, PACKAGED, ROOT, stampFiles } from "./builds.cjs";
import { isLeased } from "./leases.cjs";
import { withBuildLock } from "./lock.mjs";
import { installDependencies, installGlobally, removeBuildTools } from "./npm.mjs";

const BUILD_PREFIX = "build-";
/** The last of them shows that node_modules has been removed. */
const PACKAGE_FILES = ["package.json", "package-lock.json", "node_modules/@photostructure/sqlite/package.json"];

async function buildCheckout() {
  installDependencies();
  const previous = latestBuild();
  const paths = [...listPaths("launcher"), ...listPaths("src")];
  const stamped = (inputs) => ({ inputs, stamp: stampFiles(inputs) });
  // Stamped first, so that an edit made during the build calls for another.
  const outline = stamped([...PACKAGE_FILES, ...paths.filter((path) => !extname(path))]);
  const files = stamped(paths.filter((path) => extname(path)));
  const folder = await bundleIntoNewFolder();
  writeFileSync(`${CURRENT}.tmp`, JSON.stringify({ name: basename(folder), outline, files }));
  renameSync(`${CURRENT}.tmp`, CURRENT);
  // A process that chose the previous build a moment ago may not have loaded it yet.
  removeUnusedBuilds([folder, previous?.folder]);
  if (!previous && process.env.LCM_BOOTSTRAP_INSTALL === "1") installGlobally();
}

async function buildPackage() {
  installDependencies();
  const folder = await bundleIntoNewFolder();
  const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
  execFileSync(process.execPath, [tsc, "--project", "tsconfig.library.json", "--outDir", join(folder, "types")], {
    cwd: ROOT,
    stdio: ["ignore", 2, 2],
  });
  rmSync(PACKAGED, { recursive: true, force: true });
  renameSync(folder, PACKAGED);
  if (!isCheckout()) removeBuildTools();
}

async function bundleIntoNewFolder() {
  const { bundle } = await import("./bundle.mjs");
  const folder = join(DIST, `${BUILD_PREFIX}${Date.now()}`);
  mkdirSync(folder);
  try {
    await bundle(folder);
    return folder;
  } catch (error) {
    rmSync(folder, { recursive: true });
    throw new Error(`${error.message}\nMend the source in ${ROOT}, or run \`npm ci\` there, and try again.`);
  }
}

function listPaths(folder) {
  return [folder, ...readdirSync(join(ROOT, folder), { recursive: true }).map((name) => join(folder, name))];
}

function removeUnusedBuilds(kept) {
  for (const name of readdirSync(DIST).filter((name) => name.startsWith(BUILD_PREFIX))) {
    const folder = join(DIST, name);
    if (!kept.includes(folder) && !isLeased(folder)) rmSync(folder, { recursive: true, force: true });
  }
}

async function build() {
  try {
    if (process.argv.includes("--package")) await buildPackage();
    else if (!latestBuild()?.isFresh) await (isCheckout() ? buildCheckout() : buildPackage());
    rmSync(FAILURE, { force: true });
  } catch (error) {
    writeFileSync(FAILURE, error.message);
    throw error;
  }
}

try {
  await withBuildLock(build);
} catch (error) {
  const isReadOnly = ["EACCES", "EPERM", "EROFS"].includes(error.code);
  const cure = isReadOnly ? `\nRun \`lcm --version\` once as a user who can write to ${ROOT}` : "";
  console.error(`lcm could not be built. ${error.message}${cure}`);
  process.exitCode = 1;
}
