const { readFileSync, renameSync, writeFileSync } = require("node:fs");
const { createRequire } = require("node:module");
const { Script } = require("node:vm");

/** The share of other runs that save the cache too, since they may have been the first to call some function. */
const REFRESHES = 1 / 20;

/** Loads the hook's or the CLI's bundle with the bytecode that earlier runs of a kind left beside it. It never changes in place. */
function loadCached(file, kind) {
  const cacheFile = `${file}.${kind}.${process.versions.v8}-${process.arch}.cache`;
  const cache = attempt(() => readCache(cacheFile));
  const script = new Script(readFileSync(file).toString("latin1"), { filename: file, cachedData: cache?.bytecode });
  const modules = new Set(cache && !script.cachedDataRejected ? cache.modules : []);
  const cachedModules = modules.size;
  // V8 compiles a function when it is first called, so a run that loads a further module leaves a fuller cache.
  process.once("exit", () => {
    if (modules.size > cachedModules || Math.random() < REFRESHES) attempt(() => saveCache(cacheFile, script, modules));
  });
  const bundle = { exports: {} };
  script.runInThisContext()(bundle, createRequire(file), file, (name) => modules.add(name));
  return bundle.exports;
}

/** A cache is a line that names the modules it covers, and then the bytecode. */
function readCache(cacheFile) {
  const bytes = readFileSync(cacheFile);
  const end = bytes.indexOf("\n");
  return { modules: JSON.parse(bytes.toString("utf8", 0, end)), bytecode: bytes.subarray(end + 1) };
}

function saveCache(cacheFile, script, modules) {
  const draft = `${cacheFile}.${process.pid}`;
  // A read-only install stops here, before the cost of serialising.
  writeFileSync(draft, `${JSON.stringify([...modules])}\n`, { flag: "wx" });
  writeFileSync(draft, script.createCachedData(), { flag: "a" });
  renameSync(draft, cacheFile);
}

function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

module.exports = { loadCached };
