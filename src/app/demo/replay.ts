import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DEFAULT_AGENT } from "../../agents/index.ts";
import type { Memory } from "../../domain/memory.ts";
import { Home } from "../../lib/home.ts";
import { asObject, asText, type JsonObject, parseJson } from "../../lib/json.ts";
import { HookRunner } from "../hooks/hook-runner.ts";
import { openProject } from "../import/open-project.ts";
import { FIRST_SESSION, NEXT_SESSION, type Scene } from "./script.ts";

export interface Played extends Scene {
  learned: Memory[];
  /** What lcm told the model. */
  told: string;
}

interface Replay {
  first: Played[];
  /** What the next session starts with. */
  block: string;
  next: Played[];
}

/** Sends the demo's sessions through the real hooks, in a home that is removed afterwards. */
export function replayDemo(): Replay {
  const scratch = mkdtempSync(join(tmpdir(), "lcm-demo-"));
  const folder = join(scratch, "shop");
  mkdirSync(join(folder, ".git"), { recursive: true });
  // The user's own CLAUDE.md and the terminal that they run this in must not change what the demo shows.
  Object.assign(process.env, { CLAUDE_CONFIG_DIR: scratch, CLAUDE_CODE_ENTRYPOINT: "cli" });
  const home = new Home(join(scratch, "home"));
  const hooks = new HookRunner(home, DEFAULT_AGENT, {});
  const { project } = openProject(home, folder);

  const send = (session_id: string, payload: JsonObject): string => {
    const reply = parseJson(hooks.answer(() => ({ session_id, cwd: folder, ...payload })));
    const output = asObject(asObject(reply).hookSpecificOutput);
    return asText(output.permissionDecisionReason) ?? asText(output.additionalContext) ?? "";
  };
  const play = (sessionId: string, scene: Scene): Played => {
    const known = new Set(project.memories.find.all().map(({ id }) => id));
    const told = scene.payloads.map((payload) => send(sessionId, payload)).join("");
    return { ...scene, told, learned: project.memories.find.all().filter(({ id }) => !known.has(id)) };
  };

  try {
    return {
      first: FIRST_SESSION.map((scene) => play("first", scene)),
      block: send("next", { hook_event_name: "SessionStart", source: "startup" }),
      next: NEXT_SESSION.map((scene) => play("next", scene)),
    };
  } finally {
    hooks.close();
    project.close();
    rmSync(scratch, { recursive: true, force: true });
  }
}
