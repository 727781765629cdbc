// Each way of getting lcm, with the real npm. These need the registry.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { freshClone, NPM_ENV, REPOSITORY } from "./repository.ts";

const BLOCK = "<learned-insights>";

function run(box, cwd, command, ...args) {
  const env = { ...box.env, ...NPM_ENV, NODE_ENV: "production" };
  const { status, stdout, stderr } = spawnSync(command, args, { cwd, env, encoding: "utf8" });
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

function installGlobally(box, source) {
  const prefix = box.folder("prefix");
  run(box, box.home, "npm", "install", "--global", "--allow-git=root", "--prefix", prefix, source);
  return { lcm: join(prefix, "bin/lcm"), root: join(prefix, "lib/node_modules/lcm-memory") };
}

test("a fresh clone runs the demo, and packs into a built command and a typed library", () => {
  const box = sandbox();
  const clone = freshClone(box);
  expect(run(box, clone, "node", "lcm.mjs", "demo")).toContain(BLOCK);
  const tarball = join(box.home, run(box, clone, "npm", "pack", "--silent", "--pack-destination", box.home).trim());
  expect(box.git(clone, "status", "--porcelain")).toBe("");

  const { lcm, root } = installGlobally(box, tarball);
  expect(existsSync(join(root, "dist/package/THIRD-PARTY-LICENSES.txt"))).toBe(true);
  // Root may write anyway, so this also looks for changes other than a code cache.
  const stamps = () => ["", "dist", "dist/package/cli.js"].map((path) => statSync(join(root, path)).mtimeMs);
  const before = stamps();
  run(box, root, "chmod", "-R", "a-w", ".");
  try {
    expect(run(box, box.project, lcm, "demo")).toContain(BLOCK);
    expect(stamps()).toEqual(before);
  } finally {
    run(box, root, "chmod", "-R", "u+w", ".");
  }

  box.write(join(box.project, "package.json"), { type: "module" });
  run(box, box.project, "npm", "install", tarball);
  box.write(
    join(box.project, "use.mjs"),
    `import { openMemory } from "lcm-memory";
    const memory = openMemory();
    memory.store("The till rounds half up.");
    console.log(memory.search("till").promoted[0]?.text);
    // @ts-expect-error: a path is text.
    memory.path.toFixed;
    memory.close();`,
  );
  expect(run(box, box.project, "node", "use.mjs")).toBe("The till rounds half up.\n");
  const tsc = join(REPOSITORY, "node_modules/.bin/tsc");
  const nodeTypes = ["--types", "node", "--typeRoots", join(REPOSITORY, "node_modules/@types")];
  run(box, box.project, tsc, "--noEmit", "--strict", "--checkJs", "--module", "nodenext", ...nodeTypes, "use.mjs");
});

test("a global install from a git URL builds on first use, and drops its build tools", () => {
  const box = sandbox();
  const { lcm, root } = installGlobally(box, `git+${pathToFileURL(freshClone(box))}`);
  expect(run(box, box.project, lcm, "demo")).toContain(BLOCK);
  expect(existsSync(join(root, "dist/package/types/entry/library.d.ts"))).toBe(true);
  expect(readdirSync(join(root, "node_modules"))).not.toContain("vitest");
});
