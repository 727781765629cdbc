// Where builds lie, and whether the current one still matches the source. Every hook runs this, so it only stats.
const { existsSync, readFileSync, statSync } = require("node:fs");
const { dirname, join } = require("node:path");

const ROOT = dirname(__dirname);
const DIST = join(ROOT, "dist");
/** Names a checkout's current build, and the files that it was made from. */
const CURRENT = join(DIST, "current.json");
/** The build that `npm pack` ships. */
const PACKAGED = join(DIST, "package");
/** Why the latest build failed. */
const FAILURE = join(DIST, "failure.txt");

/** npm never packs the lockfile, so an installed package has none, and its source never changes. */
function isCheckout() {
  return existsSync(join(ROOT, "package-lock.json"));
}

/**
 * The latest build as `{ folder, isFresh }`, or undefined when there is none. Looking at every source file would cost a
 * hook 5 ms. The folders alone show what git or npm has changed, and the session's server looks at the rest.
 */
function latestBuild({ foldersOnly = false } = {}) {
  if (!isCheckout()) return existsSync(PACKAGED) ? { folder: PACKAGED, isFresh: true } : undefined;
  try {
    const { name, outline, files } = JSON.parse(readFileSync(CURRENT, "utf8"));
    const isUnchanged = ({ inputs, stamp }) => stampFiles(inputs) === stamp;
    const folder = join(DIST, name);
    return existsSync(folder)
      ? { folder, isFresh: isUnchanged(outline) && (foldersOnly || isUnchanged(files)) }
      : undefined;
  } catch {
    return undefined;
  }
}

/** Changes when one of the files is edited or removed, or one of the folders gains a file. */
function stampFiles(inputs) {
  let stamp = "";
  for (const input of inputs) {
    const stats = statSync(`${ROOT}/${input}`, { throwIfNoEntry: false });
    stamp += stats ? `${stats.size}:${stats.mtimeMs},` : ",";
  }
  return stamp;
}

module.exports = { CURRENT, DIST, FAILURE, PACKAGED, ROOT, isCheckout, latestBuild, stampFiles };
