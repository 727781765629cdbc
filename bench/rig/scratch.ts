import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import {
  closeSync,
  cpSync,
  fsyncSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readdirSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { Home } from "../../src/lib/home.ts";
import { openProject } from "../../src/project/open.ts";
import type { Project } from "../../src/project/project.ts";

/** The benchmark runs from its bundle, in dist/bench/. */
export const REPOSITORY = fileURLToPath(new URL("../..", import.meta.url));
export const LAUNCHER = join(REPOSITORY, "lcm.cjs");

const homes = new Set<Scratch>();

export function removeScratchHomes(): void {
  for (const scratch of homes) scratch.remove();
}

export interface Run {
  ms: number;
  stdout: string;
}

/** A scratch home with a clean environment, and the ways to run lcm there for one project. */
export class Scratch {
  readonly home = realpathSync(mkdtempSync(join(tmpdir(), "lcm-bench-")));
  readonly data = join(this.home, ".lossless-claude");
  readonly clientFolder = join(this.home, ".claude");
  readonly env: Record<string, string>;

  constructor(readonly project: string) {
    homes.add(this);
    this.env = {
      HOME: this.home,
      USERPROFILE: this.home,
      CLAUDE_CONFIG_DIR: this.clientFolder,
      CLAUDE_PROJECT_DIR: project,
      CLAUDE_CODE_ENTRYPOINT: "cli",
      PATH: [dirname(process.execPath), "/usr/bin", "/bin"].join(delimiter),
    };
  }

  /** Copies a data folder in, and waits for the disk, so that no measurement pays for the copy. */
  withData(folder: string): this {
    cpSync(folder, this.data, { recursive: true });
    for (const name of readdirSync(this.data, { recursive: true, encoding: "utf8" })) {
      const descriptor = openSync(join(this.data, name), "r");
      fsyncSync(descriptor);
      closeSync(descriptor);
    }
    return this;
  }

  /** Times a whole Node process, which must succeed. */
  node(args: string[], input = ""): Run {
    const options = { cwd: this.project, env: this.env, input, encoding: "utf8", maxBuffer: 2 ** 29 } as const;
    const started = performance.now();
    const { status, stdout, stderr } = spawnSync(process.execPath, args, options);
    const ms = performance.now() - started;
    assert.equal(status, 0, stderr);
    return { ms, stdout };
  }

  /** The baseline of every measure of a whole process. */
  emptyNode(): number {
    return this.node(["-e", "0"]).ms;
  }

  lcm(args: string[]): Run {
    return this.node([LAUNCHER, ...args]);
  }

  hook(payload: object): Run {
    return this.node([LAUNCHER, "hook"], JSON.stringify(payload));
  }

  inProject<T>(work: (project: Project) => T): T {
    const { project } = openProject(new Home(this.data), this.project);
    try {
      return work(project);
    } finally {
      project.close();
    }
  }

  write(file: string, text: string): void {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  }

  /** A hook hides its faults, and a step that fails is quick. */
  assertNoFaults(): void {
    this.inProject(({ sidecar }) => assert.deepEqual(sidecar.db.column("SELECT error FROM error_log"), []));
  }

  eventCount(): number {
    this.assertNoFaults();
    return this.inProject(({ sidecar }) => sidecar.events.counts().captured);
  }

  remove(): void {
    rmSync(this.home, { recursive: true, force: true });
    homes.delete(this);
  }
}
