import { onTestFinished, vi } from "vitest";
import { DEFAULT_AGENT } from "../../src/agents/index.ts";
import { HookRunner } from "../../src/app/hooks/hook-runner.ts";
import { Home } from "../../src/lib/home.ts";

/** The hooks of a sandbox's project in this process, for tests that send hundreds of payloads or set the clock. */
export function hooksInProcess(box, folder = box.project, extraEnv = {}) {
  for (const name of ["HOME", "USERPROFILE", "CLAUDE_CONFIG_DIR"]) vi.stubEnv(name, box.env[name]);
  const env = { CLAUDE_CODE_ENTRYPOINT: "cli", CLAUDE_PROJECT_DIR: folder, ...extraEnv };
  const runner = new HookRunner(new Home(box.data), DEFAULT_AGENT, env);
  onTestFinished(() => {
    runner.close();
    vi.unstubAllEnvs();
  });
  /** Sends each payload, and returns the last one's reply. */
  return (...payloads) =>
    payloads
      .map((payload) => {
        // As in a real session, no two payloads share a millisecond.
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
        const reply = runner.answer(() => ({ cwd: folder, ...payload }));
        return reply ? JSON.parse(reply) : undefined;
      })
      .at(-1);
}
