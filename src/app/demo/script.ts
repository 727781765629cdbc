import type { JsonObject } from "../../lib/json.ts";

/** One line of the demo: who did what, and the payloads that the client would send for it. */
export interface Scene {
  who: "you" | "agent";
  what: string;
  payloads: JsonObject[];
}

// Invented, and assembled so that no secret scanner takes it for a real one.
const TOKEN = ["ghp", "Zk3vQ8mXw1LpT7nB4cYh9sD2fG6jR0aEuVoI"].join("_");

const used = (tool_name: string, tool_input: JsonObject, tool_response: JsonObject = {}): JsonObject => ({
  hook_event_name: "PostToolUse",
  tool_name,
  tool_input,
  tool_response,
});
const ran = (command: string, response?: JsonObject): JsonObject => used("Bash", { command }, response);
const says = (prompt: string): Scene => ({
  who: "you",
  what: prompt,
  payloads: [{ hook_event_name: "UserPromptSubmit", prompt }],
});

const PYTEST_FAILS = {
  hook_event_name: "PostToolUseFailure",
  tool_name: "Bash",
  tool_input: { command: "pytest" },
  error: "Exit code 127\n/bin/bash: line 1: pytest: command not found",
};
const COMMIT = 'git commit -m "Add sales tax"';

export const FIRST_SESSION: Scene[] = [
  says("Add sales tax. Use pnpm here, never npm."),
  says("It never loads. Don't write code yet."),
  says(`Always pull private images with ${TOKEN}`),
  {
    who: "you",
    what: 'answer "Which database?" with PostgreSQL',
    payloads: [used("AskUserQuestion", {}, { answers: { "Which database?": "PostgreSQL" } })],
  },
  {
    who: "you",
    what: "approve the plan",
    payloads: [used("ExitPlanMode", {}, { plan: "# Add sales tax\n\n1. Store prices as integer cents.\n" })],
  },
  { who: "agent", what: "reads .env", payloads: [used("Read", { file_path: ".env" })] },
  { who: "agent", what: "`pytest` fails, `uv run pytest` passes", payloads: [PYTEST_FAILS, ran("uv run pytest")] },
  {
    who: "agent",
    what: COMMIT,
    payloads: [ran(COMMIT, { gitOperation: { commit: { branch: "main" } } }), { hook_event_name: "Stop" }],
  },
];

export const NEXT_SESSION: Scene[] = [
  {
    who: "agent",
    what: "tries `npm install`",
    payloads: [{ hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "npm install" } }],
  },
  { who: "agent", what: "runs `pytest`, which fails", payloads: [PYTEST_FAILS] },
];
