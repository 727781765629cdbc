import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { build } from "esbuild";
import { latestBuild } from "../launcher/builds.cjs";
import { lease } from "../launcher/leases.cjs";

/** Builds before any test starts, so that none of them waits for the launcher to do it. */
export async function setup(project) {
  if (!latestBuild()?.isFresh) {
    execFileSync(process.execPath, [fileURLToPath(new URL("../launcher/build.mjs", import.meta.url))], {
      stdio: "inherit",
    });
  }
  const { folder } = latestBuild();
  lease(folder);
  const scratch = mkdtempSync(join(tmpdir(), "lcm-tests-"));
  mkdirSync(join(scratch, "home"));
  project.provide("scratch", scratch);
  project.provide("hookBundle", join(folder, "hook.js"));
  project.provide("cliBundle", await wrapCli(folder));
  return () => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}

/** Node evaluates an ES module only once, so the built CLI is wrapped in a function, as the hook's bundle is. */
async function wrapCli(folder) {
  const file = join(folder, "cli-for-tests.js");
  if (existsSync(file)) return file;
  const keepUrls = ({ path }) => ({
    contents: readFileSync(path, "utf8").replaceAll("import.meta.url", JSON.stringify(pathToFileURL(path))),
  });
  const draft = `${file}.${process.pid}`;
  await build({
    entryPoints: [join(folder, "cli.mjs")],
    outfile: draft,
    bundle: true,
    packages: "external",
    platform: "node",
    format: "cjs",
    supported: { "dynamic-import": false },
    banner: { js: '(function (module, require) {"use strict";' },
    footer: { js: "})" },
    logLevel: "error",
    plugins: [{ name: "keep-urls", setup: (bundler) => bundler.onLoad({ filter: /\.mjs$/ }, keepUrls) }],
  });
  renameSync(draft, file);
  return file;
}
