import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { latestBuild } from "../../launcher/builds.cjs";
import { engines, scripts } from "../../package.json";
import * as library from "../../src/entry/library.ts";
import { checkout } from "./checkout.ts";

const SILENT = { status: 0, stdout: "", stderr: "" };
const PATIENTLY = { timeout: 60_000 };

describe("a fresh checkout", () => {
  test("installs and builds once, with nothing of its own on stdout", async () => {
    const lcm = checkout();
    const first = await lcm.run(["list"], { env: { NODE_ENV: "production" } });
    expect(first).toMatchObject({ status: 0, stdout: "cli ./parts/a.ts\n" });
    expect(await lcm.run(["list"])).toEqual({ ...SILENT, stdout: first.stdout });
    expect(lcm.npmCalls()).toEqual([expect.stringMatching(/^ci .*--include=dev/)]);
    expect(lcm.builds()).toHaveLength(1);
  });

  test("builds once for many hooks at once, and runs every one", async () => {
    const lcm = checkout();
    const results = await Promise.all(Array.from({ length: 4 }, () => lcm.hook("SessionStart")));
    for (const result of results) expect(result).toEqual({ ...SILENT, stdout: "hook\n" });
    expect(lcm.npmCalls()).toHaveLength(1);
    expect(lcm.builds()).toHaveLength(1);
  });

  test("lets SessionEnd return before the build, and runs it afterwards", async () => {
    const lcm = checkout();
    lcm.write("../hold");
    expect(await lcm.hook("SessionEnd")).toEqual(SILENT);
    lcm.remove("../hold");
    await expect.poll(() => lcm.read("../hooks.log"), PATIENTLY).toContain("SessionEnd");
  });

  test("answers for the server during a slow build, then hands over", async () => {
    const lcm = checkout();
    lcm.write("../hold");
    lcm.write("launcher/unbuilt.mjs", lcm.read("launcher/unbuilt.mjs").replace(/(SERVER_WAIT_MS = )\w+/, "$1 0"));
    const server = lcm.server();
    const { result } = await server.ask("initialize", { protocolVersion: "2025-06-18", overtakenBy: "a hook" });
    expect(result.protocolVersion).toBe("2025-06-18");
    expect((await server.ask("tools/list")).result).toEqual({ tools: [] });
    lcm.remove("../hold");
    expect((await server.next()).id).toBe("a hook");
    expect((await server.next()).method).toBe("notifications/tools/list_changed");
    expect((await server.ask("tools/list")).result).toBe("server");
    expect(await server.end()).toEqual([0, null]);
  });

  test("takes over the lock of a build that was killed", async () => {
    const lcm = checkout();
    lcm.write(`dist/lock/${spawnSync("true").pid}`);
    expect((await lcm.run(["list"])).status).toBe(0);
  });
});

describe("when the install fails", () => {
  test("a command gives the cause and the cure, and tries again next time", async () => {
    const lcm = checkout();
    lcm.write("../offline");
    const { status, stdout, stderr } = await lcm.run(["list"]);
    expect([status, stdout]).toEqual([1, ""]);
    expect(stderr).toMatch(/ENOTFOUND.*run `npm install --include=dev` in /s);
    expect(stderr).not.toMatch(/^\s+at /m);
    lcm.remove("../offline");
    expect((await lcm.run(["list"])).status).toBe(0);
  });

  test("hooks stay silent and do not each try again, and the server still answers them", async () => {
    const lcm = checkout();
    lcm.write("../offline");
    expect(await lcm.hook("SessionStart")).toEqual(SILENT);
    expect(await lcm.hook("Stop")).toEqual(SILENT);
    const server = lcm.server();
    expect((await server.ask("tools/call", { name: "lcm_hook" })).result).toEqual({ content: [] });
    expect(await server.end()).toEqual([0, null]);
    expect(lcm.npmCalls()).toHaveLength(1);
  });
});

describe("a changed checkout", () => {
  test("is rebuilt after a file is added, edited or removed", async () => {
    const lcm = checkout();
    await lcm.run(["list"]);
    lcm.write("src/entry/cli/parts/b.ts", "export {};");
    expect((await lcm.run(["list"])).stdout).toBe("cli ./parts/a.ts,./parts/b.ts\n");
    lcm.remove("src/entry/cli/parts/a.ts");
    expect((await lcm.run(["list"])).stdout).toBe("cli ./parts/b.ts\n");
    lcm.write("src/entry/cli/main.ts", 'export async function main() { console.log("edited"); }');
    expect((await lcm.run(["list"])).stdout).toBe("edited\n");
  });

  test("installs again after node_modules is removed", async () => {
    const lcm = checkout();
    await lcm.run(["list"]);
    lcm.remove("node_modules");
    await lcm.run(["list"]);
    expect(lcm.npmCalls()).toHaveLength(2);
  });

  test("serves sessions from the previous build while a dependency downloads, and then from a new one", async () => {
    const lcm = checkout();
    await lcm.run(["list"]);
    lcm.write(
      "package.json",
      lcm.read("package.json").replace(/(sqlite": ")[^"]+/, (_, key) => `${key}99.0.0`),
    );
    lcm.write("../hold");
    expect(await lcm.hook("SessionStart")).toEqual({ ...SILENT, stdout: "hook\n" });
    await expect.poll(() => lcm.npmCalls()[1], PATIENTLY).toMatch(/^cache add @photostructure\/sqlite@99/);
    expect((await lcm.server().ask("ping")).result).toBe("server");
    lcm.remove("../hold");
    await expect.poll(lcm.builds, PATIENTLY).toHaveLength(2);
    await lcm.run(["list"]);
    expect(lcm.npmCalls()).toHaveLength(3);
  });

  test("serves commands from the previous build when a download fails, and tries only once", async () => {
    const lcm = checkout();
    const { stdout } = await lcm.run(["list"]);
    lcm.write(
      "package.json",
      lcm.read("package.json").replace(/(stemmer": ")[^"]+/, (_, key) => `${key}99.0.0`),
    );
    lcm.write("../offline");
    for (const _run of [1, 2]) {
      const stderr = expect.stringContaining("using the previous build");
      expect(await lcm.run(["list"])).toEqual({ status: 0, stdout, stderr });
    }
    expect(lcm.npmCalls()).toHaveLength(2);
  });

  test("keeps a running server's build until it ends", async () => {
    const lcm = checkout();
    const rebuild = (word) => {
      lcm.write("src/entry/mcp/late.ts", `export const late = "${word}";`);
      return lcm.run(["list"]);
    };
    await lcm.run(["list"]);
    const server = lcm.server();
    await server.ask("ping");
    await rebuild("second");
    await rebuild("third");
    expect((await server.ask("late")).result).toBe("first");
    await server.end();
    await rebuild("fourth");
    expect(lcm.builds()).toHaveLength(2);
  });

  test("that does not compile fails a command, and leaves hooks on the previous build", async () => {
    const lcm = checkout();
    await lcm.run(["list"]);
    lcm.write("src/entry/cli/parts/a.ts", "export const = ;");
    expect(await lcm.run(["list"])).toMatchObject({ status: 1, stderr: expect.stringContaining("parts/a.ts") });
    expect(await lcm.hook("Stop")).toEqual({ ...SILENT, stdout: "hook\n" });
  });
});

describe("LCM_BOOTSTRAP_INSTALL", () => {
  test.each([
    ["1", 1],
    ["true", 0],
  ])("=%s makes %i global installs", async (value, count) => {
    const lcm = checkout();
    const list = () => lcm.run(["list"], { env: { LCM_BOOTSTRAP_INSTALL: value } });
    await Promise.all([list(), list()]);
    await list();
    expect(lcm.npmCalls().filter((call) => call.startsWith("install -g ."))).toHaveLength(count);
  });

  test("warns with the error and the manual command, and carries on", async () => {
    const lcm = checkout();
    lcm.write("../no-global");
    const { status, stdout, stderr } = await lcm.run(["list"], { env: { LCM_BOOTSTRAP_INSTALL: "1" } });
    expect([status, stdout]).toEqual([0, "cli ./parts/a.ts\n"]);
    expect(stderr).toMatch(/warning.*ENOTFOUND.*npm install -g \./s);
  });
});

describe("the hook's bundle", () => {
  test("leaves out packages that are loaded on demand, and credits them", async () => {
    const lcm = checkout();
    lcm.write(
      "src/entry/hook.ts",
      `export async function main() {
        console.log("hook", typeof require("re2js").RE2JS, typeof (await import("openai")).default);
      }`,
    );
    expect((await lcm.hook("SessionStart")).stdout).toBe("hook function function\n");
    const build = join("dist", lcm.builds()[0]);
    expect(lcm.read(join(build, "hook.js")).length).toBeLessThan(5000);
    expect(lcm.read(join(build, "THIRD-PARTY-LICENSES.txt"))).toMatch(/= openai .*= re2js /s);
  });

  test("loads a module when it is first used, and then adds it to the code cache", async () => {
    const lcm = checkout();
    lcm.write("src/entry/rare.ts", 'console.log("loaded"); export const word = "rare";');
    lcm.write(
      "src/entry/hook.ts",
      `import { readFileSync } from "node:fs";
      import { word as rare } from "./rare.ts";
      const hiding = (rare) => rare;
      export async function main(head) {
        console.log((head + readFileSync(0, "utf8")).includes("Stop") ? { rare }.rare : hiding("usual"));
      }`,
    );
    await lcm.run(["list"]);
    const build = join("dist", lcm.builds()[0]);
    const cache = () => readdirSync(join(lcm.root, build)).find((name) => name.startsWith("hook.js."));
    const cachedModules = () => JSON.parse(lcm.read(join(build, cache())).split("\n")[0]);
    expect((await lcm.hook("PreCompact")).stdout).toBe("usual\n");
    expect(cachedModules()).toHaveLength(1);
    expect((await lcm.hook("Stop")).stdout).toBe("loaded\nrare\n");
    expect(cachedModules()).toHaveLength(2);
  });

  test("is rebuilt by a hook when a source file has been added or replaced", async () => {
    const lcm = checkout();
    await lcm.run(["list"]);
    lcm.remove("src/entry/hook.ts");
    lcm.write("src/entry/hook.ts", 'export async function main() { console.log("pulled"); }');
    expect((await lcm.hook("SessionStart")).stdout).toBe("pulled\n");
  });

  test("replaces a damaged code cache", async () => {
    const lcm = checkout();
    await lcm.hook("SessionStart");
    const build = join(lcm.root, "dist", lcm.builds()[0]);
    const cache = join(
      build,
      readdirSync(build).find((name) => name.startsWith("hook.js.")),
    );
    lcm.write(cache, "noise");
    expect((await lcm.hook("SessionStart")).stdout).toBe("hook\n");
    expect(lcm.read(cache)).not.toBe("noise");
  });

  test("is not what answers `lcm hook --help`", async () => {
    expect((await checkout().run(["hook", "--help"])).stdout).toMatch(/^cli/);
  });
});

test.each(["18.20.8", "20.11.1"])("on Node %s, one line names the Node needed, and no hook fails", async (version) => {
  const lcm = checkout();
  lcm.write("../old.cjs", `Object.defineProperty(process.versions, "node", { value: "${version}" });`);
  const env = { NODE_OPTIONS: "--require ./old.cjs" };
  const line = new RegExp(`^lcm needs Node ${engines.node.slice(2)} or later, .* is Node ${version}\\.\n?$`);
  expect(await lcm.run(["list"], { env })).toEqual({ status: 1, stdout: "", stderr: expect.stringMatching(line) });
  expect(JSON.parse((await lcm.hook("SessionStart", env)).stdout).systemMessage).toMatch(line);
  expect(await lcm.hook("Stop", env)).toEqual(SILENT);
  expect((await lcm.server(env).ask("tools/call")).result).toEqual({ content: [] });
  expect(lcm.npmCalls()).toEqual([]);
});

test("no script makes npm prepare a git install, which breaks a global one", () => {
  const triggers = ["build", "prepare", "prepack", "preinstall", "install", "postinstall"];
  expect(Object.keys(scripts).filter((name) => triggers.includes(name))).toEqual([]);
});

test.each(["package-lock.json", "test/e2e/package-lock.json"])("%s names no registry", (file) => {
  expect(readFileSync(file, "utf8")).not.toContain('"resolved"');
});

test("the package's entry exports all that the library does", () => {
  const script = 'console.log(Object.keys(await import("lcm-memory")).join())';
  const { stdout } = spawnSync(process.execPath, ["--input-type=module", "-e", script], { encoding: "utf8" });
  expect(stdout.trim().split(",")).toEqual(Object.keys(library).sort());
});

test("the real hook bundle holds none of the heavy packages", () => {
  const bundle = readFileSync(join(latestBuild().folder, "hook.js"), "utf8");
  const marks = {
    zod: "ZodError",
    commander: "CommanderError",
    mcp: "resources/templates/list",
    re2js: "RE2JSSyntaxException",
    sdk: "X-Stainless",
    setup: "repeats a key on the way",
    hono: "Context is not finalized",
  };
  expect(Object.entries(marks).filter(([, mark]) => bundle.includes(mark))).toEqual([]);
});
