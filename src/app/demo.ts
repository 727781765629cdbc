// `lcm demo`: two invented sessions, sent through the real hook handlers.
import { randomUUID } from "node:crypto";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DEFAULT_AGENT } from "../agents/index.ts";
import type { Action, Outcome } from "../domain/activity.ts";
import type { HookContext, HookEvent } from "../domain/hook-event.ts";
import type { Memory } from "../domain/memory.ts";
import { Home } from "../lib/home.ts";
import { openProject } from "../project/open.ts";
import { HookRunner } from "./hooks/hook-runner.ts";

type MakeEvent = (context: HookContext) => HookEvent;

/** One line of the demo: who did what, and the hook events that report it. */
interface Scene {
  who: "you" | "agent";
  what: string;
  events: MakeEvent[];
}

export interface Played extends Scene {
  learned: Memory[];
  /** What lcm told the model. */
  told: string;
}

// Invented, and assembled so that no secret scanner takes it for a real one.
const TOKEN = ["ghp", "Zk3vQ8mXw1LpT7nB4cYh9sD2fG6jR0aEuVoI"].join("_");
const COMMIT = 'git commit -m "Add sales tax"';

const scene = (who: Scene["who"], what: string, ...events: MakeEvent[]): Scene => ({ who, what, events });

function say(text: string): Scene {
  return scene("you", text, (context) => {
    const activity = { ...context, hook: "UserPromptSubmit", kind: "prompt", text, headless: false } as const;
    return { ...context, type: "prompt", activity };
  });
}

function call(action: Action, outcome: Outcome = { status: "succeeded" }): MakeEvent {
  return (context) => ({
    ...context,
    type: "tool",
    call: { ...context, kind: "tool", id: randomUUID(), actions: [action], outcome },
  });
}

const pytestFails = call(
  { type: "command", command: "pytest" },
  { status: "failed", exitCode: 127, output: "/bin/bash: line 1: pytest: command not found" },
);
const endTurn: MakeEvent = (context) => ({ ...context, type: "boundary", cause: "stop", scheduledPrompts: [] });
const startSession: MakeEvent = (context) => ({ ...context, type: "session-start", source: "startup" });
const tryNpm: MakeEvent = (context) => ({
  ...context,
  type: "attempt",
  callId: randomUUID(),
  actions: [{ type: "command", command: "npm install" }],
});

const FIRST_SESSION = [
  say("Add sales tax. Use pnpm here, never npm."),
  say("It never loads. Don't write code yet."),
  say(`Always pull private images with ${TOKEN}`),
  scene(
    "you",
    'answer "Which database?" with PostgreSQL',
    call({ type: "question", answers: [{ question: "Which database?", answer: "PostgreSQL" }] }),
  ),
  scene(
    "you",
    "approve the plan",
    call({ type: "propose-plan", plan: "# Add sales tax\n\n1. Store prices as integer cents.\n" }),
  ),
  scene("agent", "reads .env", call({ type: "file", operation: "read", path: ".env" })),
  scene(
    "agent",
    "`pytest` fails, `uv run pytest` passes",
    pytestFails,
    call({ type: "command", command: "uv run pytest" }),
  ),
  scene("agent", COMMIT, call({ type: "command", command: COMMIT, branch: "main" }), endTurn),
];

const NEXT_SESSION = [
  scene("agent", "tries `npm install`", tryNpm),
  scene("agent", "runs `pytest`, which fails", pytestFails),
];

/** Plays the sessions in a data folder that is removed afterwards. `block` is what the second one starts with. */
export function replayDemo(): { first: Played[]; block: string; next: Played[] } {
  const scratch = mkdtempSync(join(tmpdir(), "lcm-demo-"));
  const folder = join(scratch, "shop");
  mkdirSync(join(folder, ".git"), { recursive: true });
  const home = new Home(join(scratch, "home"));
  // The user's own instruction files and environment must not change what the demo shows.
  const hooks = new HookRunner(home, { ...DEFAULT_AGENT, instructions: () => "" }, {});
  const { project } = openProject(home, folder);

  const send = (sessionId: string, makeEvent: MakeEvent): string => {
    const context = { agent: DEFAULT_AGENT.id, sessionId, at: Date.now(), cwd: folder, hook: "PostToolUse" };
    const reply = hooks.handle(makeEvent(context));
    return reply.objection?.reason ?? reply.context ?? "";
  };
  const play = (sessionId: string, played: Scene): Played => {
    const known = new Set(project.memories.find.all().map(({ id }) => id));
    const told = played.events.map((event) => send(sessionId, event)).join("");
    return { ...played, told, learned: project.memories.find.all().filter(({ id }) => !known.has(id)) };
  };

  try {
    return {
      first: FIRST_SESSION.map((each) => play("first", each)),
      block: send("next", startSession),
      next: NEXT_SESSION.map((each) => play("next", each)),
    };
  } finally {
    hooks.close();
    project.close();
    rmSync(scratch, { recursive: true, force: true });
  }
}
