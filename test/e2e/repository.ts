import { execFileSync } from "node:child_process";
import { cpSync, existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { latestBuild } from "../../launcher/builds.cjs";

export const REPOSITORY = resolve(fileURLToPath(new URL("../..", import.meta.url)));

/** What npm needs from this environment to reach its registry. */
export const NPM_ENV = Object.fromEntries(
  Object.entries(process.env).filter(([name]) =>
    /^(npm_config_(cache|registry)|NODE_EXTRA_CA_CERTS|(https?|no)_proxy)$/i.test(name),
  ),
);

/** Commits the working tree to a new repository in the sandbox: a fresh clone, with nothing installed or built. */
export function freshClone(box, name = "lcm") {
  const clone = box.folder(name);
  const listing = execFileSync("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
    cwd: REPOSITORY,
  });
  for (const file of listing.toString().split("\0").filter(Boolean)) {
    if (existsSync(join(REPOSITORY, file))) cpSync(join(REPOSITORY, file), join(clone, file));
  }
  box.git(clone, "init", "-q");
  box.git(clone, "add", "-A");
  box.git(clone, "commit", "-qm", "Snapshot");
  return clone;
}

/** The plugin, already built. The client copies a plugin whole, and this repository with its packages is near 1 GB. */
export function builtPlugin(box, name = "plugin") {
  const plugin = box.folder(name);
  const packages = ["@photostructure/sqlite", "node-gyp-build"].map((name) => `node_modules/${name}`);
  for (const path of [".claude-plugin", "commands", "lcm.cjs", "lcm.mjs", "launcher", ...packages]) {
    cpSync(join(REPOSITORY, path), join(plugin, path), { recursive: true });
  }
  // Other tests' processes come and go, and so do their marks in the build.
  cpSync(latestBuild().folder, join(plugin, "dist/package"), {
    recursive: true,
    filter: (path) => !path.includes("in-use-by-"),
  });
  return plugin;
}
