// Replays what Codex 0.177.4 recorded. The real client is in test/e2e.
import { appendFileSync, existsSync, readdirSync, readFileSync, realpathSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { history } from "../../src/agents/codex/rollouts/history.ts";
import { contextOf, query, sandbox } from "../support/sandbox.ts";

const FIXTURES = fileURLToPath(new URL("../fixtures/codex", import.meta.url));
const ID = "01a2cf00-0000-7000-8000-000000000001";
const DAY = ".codex/sessions/2027/01/01";

const readFixture = (box, ...path) => readFileSync(join(FIXTURES, ...path), "utf8").replaceAll("/home/dev", box.home);
const listTexts = (box, status = "active") => box.memories(status).map(({ text }) => text);

/** Puts a recording's rollouts where Codex keeps them. */
function restore(box, scenario, edit = (text) => text) {
  const names = readdirSync(join(FIXTURES, scenario)).filter((name) => name.startsWith("rollout-"));
  return names.map((name) => box.write(join(box.home, DAY, name), edit(readFixture(box, scenario, name))));
}

function hook(box, payload, agent = "codex") {
  const stdout = box.run(["hook", "--agent", agent], { input: JSON.stringify({ cwd: box.project, ...payload }) });
  return stdout ? JSON.parse(stdout) : undefined;
}

function replay(box, scenario, isWanted = () => true) {
  const payloads = readFixture(box, scenario, "payloads.jsonl")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  for (const payload of payloads.filter(isWanted)) hook(box, payload);
}

const writeRollout = (box, records) =>
  box.write(
    join(box.home, DAY, `rollout-2027-01-01T00-00-00-${ID}.jsonl`),
    records.map((record) => `${JSON.stringify(record)}\n`).join(""),
  );

function writeLegacy(box, payloads) {
  const at = (index) => new Date(Date.now() - 3_600_000 + index * 5000).toISOString();
  const header = { type: "session_meta", payload: { id: ID, timestamp: at(0), cwd: box.project, source: "cli" } };
  const records = payloads.map((payload) => ({ type: payload.call_id ? "response_item" : "event_msg", payload }));
  return writeRollout(
    box,
    [header, ...records].map((record, index) => ({ timestamp: at(index), ...record })),
  );
}

const typed = (message) => ({ type: "user_message", message });
const shellCall = (call_id, command, exit_code, output) => [
  { type: "function_call", call_id, name: "shell", arguments: JSON.stringify({ command: ["bash", "-lc", command] }) },
  { type: "function_call_output", call_id, output: JSON.stringify({ output, metadata: { exit_code } }) },
];
const FIX = [
  ...shellCall("a", "python run.py", 127, "bash: python: command not found"),
  ...shellCall("b", "python3 run.py", 0, ""),
];

describe("hooks", () => {
  test("a command's exit code comes from the rollout, and live capture and import count each call once", () => {
    const box = sandbox();
    restore(box, "tools-direct");
    replay(box, "tools-direct", (payload) => payload.hook_event_name === "PostToolUse");
    box.run(["promote"]);
    const list = () => box.memories().map(({ text, sources }) => [text, sources.length]);
    const live = list();
    expect(listTexts(box)).toEqual([
      expect.stringContaining("DATABASE_URL=sqlite://dev.db npm test"),
      "Committed on main: Add tax",
    ]);
    expect(query(box.sidecarFile(), "SELECT 1 FROM events WHERE data LIKE '%note.txt%'")).toHaveLength(1);
    box.run(["import"]);
    expect(list()).toEqual(live);
  });

  test("a subagent's task, a review's and a pasted log make no rule; an answer and a plan are kept", () => {
    const box = sandbox();
    for (const scenario of ["subagent-v1", "interactive-prompts"]) {
      restore(box, scenario);
      replay(box, scenario, (payload) => /UserPromptSubmit|SessionEnd/.test(payload.hook_event_name));
    }
    box.run(["import"]);
    expect(listTexts(box, "all")).toEqual(["Which database? → SQLite", "Tax: Store cents."]);
  });

  test("a check denies every time, in a reply with no key that Codex does not know", () => {
    const box = sandbox();
    hook(box, { hook_event_name: "UserPromptSubmit", session_id: "a", prompt: "Never use console.log." });
    const attempt = (tool_use_id, line) => {
      const command = `*** Begin Patch\n*** Update File: src/a.js\n@@\n${line}\n*** End Patch`;
      return hook(box, {
        hook_event_name: "PreToolUse",
        session_id: "b",
        tool_name: "apply_patch",
        tool_use_id,
        tool_input: { command },
      });
    };
    const hookSpecificOutput = {
      hookEventName: "PreToolUse",
      permissionDecision: "deny",
      permissionDecisionReason: expect.stringContaining("console.log"),
    };
    for (const id of ["1", "2"]) expect(attempt(id, "+console.log(1);")).toEqual({ hookSpecificOutput });
    expect(attempt("3", "-console.log(1);")).toBeUndefined();
  });

  test("a rule to ask first has the agent ask, since its hook cannot, and the user's yes lifts it", () => {
    const box = sandbox();
    box.run(["store", "never run terraform apply without asking me"]);
    const send = (hook_event_name, fields) => hook(box, { hook_event_name, session_id: "a", ...fields });
    const attempt = (tool_use_id) =>
      send("PreToolUse", { tool_name: "Bash", tool_use_id, tool_input: { command: "terraform apply" } });
    for (const id of ["1", "2"]) {
      expect(attempt(id).hookSpecificOutput).toMatchObject({
        permissionDecision: "deny",
        permissionDecisionReason: expect.stringContaining("Ask the user, and try again"),
      });
    }
    send("Stop", { last_assistant_message: "May I run `terraform apply`?" });
    send("UserPromptSubmit", { prompt: "yes" });
    expect(attempt("3")).toBeUndefined();
  });

  test("what AGENTS.md says is left out for Codex alone, and Claude Code's hook ignores Codex", () => {
    const box = sandbox();
    const rules = ["Always indent with tabs.", "Always write dates in ISO format."];
    hook(box, { hook_event_name: "UserPromptSubmit", session_id: "a", prompt: rules.join("\n") });
    box.write(join(box.project, "AGENTS.md"), `- ${rules[0]}\n`);
    box.write(join(box.project, "CLAUDE.md"), `- ${rules[1]}\n`);
    const start = { hook_event_name: "SessionStart", source: "clear" };
    const listShown = (agent) => {
      const context = contextOf(hook(box, { ...start, session_id: agent }, agent));
      return rules.filter((rule) => context.includes(rule));
    };
    expect([listShown("codex"), listShown("claude-code")]).toEqual([[rules[1]], [rules[0]]]);
    expect(
      hook(box, { ...start, session_id: ID, transcript_path: writeLegacy(box, []) }, "claude-code"),
    ).toBeUndefined();
  });
});

describe("history", () => {
  test("a legacy fork's copy of its parent counts once", () => {
    const box = sandbox();
    restore(box, "legacy-history");
    expect(box.run(["import"])).toContain("archived 9 messages from 2 sessions");
    const [rule, fix] = box.memories();
    expect(rule).toMatchObject({ text: "Always use pnpm here.", sources: [{ agent: "codex" }] });
    expect(new Set(fix.sources.map(({ sessionId }) => sessionId)).size).toBe(1);
  });

  test("a rule that was rewound is withdrawn, in either format", () => {
    const box = sandbox();
    restore(box, "auto-compact-goal-revert", (text) =>
      text.replaceAll("A prompt to take back.", "Never use tabs.").replaceAll("After revert.", "Never use floats."),
    );
    writeLegacy(box, [
      typed("Never use eval."),
      typed("Never use npm."),
      { type: "thread_rolled_back", num_turns: 1 },
      typed("Go on."),
    ]);
    box.run(["import"]);
    expect(listTexts(box, "all").sort()).toEqual(["Never use eval.", "Never use floats."]);
  });

  test("a script's prompt makes a candidate, even if the script resumes the session", () => {
    const box = sandbox();
    restore(box, "exec-resume-fork");
    box.run(["import"]);
    expect(box.memories("all")).toMatchObject([{ kind: "rule", status: "candidate" }]);
  });

  test("a session's subagent is found from the rollout that its hooks name", () => {
    const box = sandbox();
    const files = restore(box, "subagent");
    restore(box, "subagent-v1");
    expect(history.findForSession(files[0])).toEqual(files);
  });

  test("an editor's context is neither learned from nor archived", () => {
    const box = sandbox();
    writeLegacy(box, [
      typed(
        "# Context from my IDE setup:\n\n## Active selection of the file:\nNever feed the okapi.\n\n## My request for Codex:\nNever use eval.\n",
      ),
    ]);
    box.run(["import"]);
    expect(listTexts(box, "all")).toEqual(["Never use eval."]);
    expect(box.filesHolding("okapi")).toEqual([]);
  });

  test("the format of 2025, with no envelope, is read", () => {
    const box = sandbox();
    const said = (text) => ({ type: "message", role: "user", content: [{ type: "input_text", text }] });
    writeRollout(box, [
      { id: ID, timestamp: new Date(Date.now() - 60_000).toISOString(), instructions: null },
      { record_type: "state" },
      said(`<environment_context>\n<cwd>${box.project}</cwd>\n</environment_context>`),
      said("<user_instructions>\nNever use tabs.\n</user_instructions>"),
      said("Never use eval."),
      ...FIX,
    ]);
    box.run(["import"]);
    expect(listTexts(box, "all")).toEqual(["Never use eval.", expect.stringContaining("python3")]);
  });

  test.each(["legacy-history", "interactive-prompts"])("%s reads the same line by line as at once", (scenario) => {
    const box = sandbox();
    const [location] = restore(box, scenario);
    const read = (cursor) => [...history.read({ location, sessionId: "" }, cursor)];
    const whole = read().flatMap(({ entries }) => entries);
    const lines = readFileSync(location, "utf8").split(/(?<=\n)/);
    box.write(location, "");
    const pages = [];
    for (const line of lines) {
      appendFileSync(location, line);
      pages.push(...read(pages.at(-1)?.cursor));
    }
    expect(whole.length).toBeGreaterThan(5);
    expect(pages.flatMap(({ entries }) => entries)).toEqual(whole);
  });

  test("a session that is resumed in another project leaves each its own words", () => {
    const box = sandbox();
    const other = box.folder("blog");
    const file = writeLegacy(box, [typed("Never use eval.")]);
    const later = [
      { type: "turn_context", payload: { cwd: other } },
      { type: "event_msg", payload: typed("Never use tabs.") },
    ];
    appendFileSync(file, later.map((record) => `${JSON.stringify(record)}\n`).join(""));
    box.run(["import", "--all"]);
    expect(listTexts(box)).toEqual(["Never use eval."]);
    expect(box.memories("active", { cwd: other })).toMatchObject([{ text: "Never use tabs." }]);
  });
});

describe("installing", () => {
  const INSTALL = ["install", "--agent", "codex"];

  test.each([
    ["no file", undefined],
    ["an empty file", ""],
    ["no last line break", 'model = "x" # mine'],
    ["a BOM and CRLF", '\ufeff# mine\r\n[mcp_servers.other]\r\ncommand = "x"\r\n\r\n'],
    ["a header inside a string", 'notes = """\n[features]\n"""\n# the end\n'],
  ])("config.toml comes back as it was: %s", (_, text) => {
    const box = sandbox();
    const file = join(box.home, ".codex/config.toml");
    if (text !== undefined) box.write(file, text);
    box.run(INSTALL);
    expect(readFileSync(file, "utf8")).toContain("[mcp_servers.lcm]");
    expect(box.run(INSTALL)).toContain("already installed");
    box.run(["uninstall"]);
    expect(existsSync(file) ? readFileSync(file, "utf8") : undefined).toBe(text);
    expect(existsSync(join(box.home, ".codex/hooks.json"))).toBe(false);
  });

  test.each([
    ["model = \n", "is not valid TOML (line 1)"],
    ['[mcp_servers.lcm]\ncommand = "other"\n', 'another MCP server named "lcm"'],
    ['mcp_servers = { other = { command = "x" } }\n', "cannot edit [mcp_servers.lcm]"],
  ])("%j is refused, and nothing is written", (text, cause) => {
    const box = sandbox();
    const file = box.write(join(box.home, ".codex/config.toml"), text);
    expect(box.attempt(INSTALL)).toMatchObject({ status: 1, stderr: expect.stringContaining(cause) });
    expect(readdirSync(join(box.home, ".codex"))).toEqual(["config.toml"]);
    expect(readFileSync(file, "utf8")).toBe(text);
  });

  test("a broken config.toml without lcm in it does not keep lcm from leaving the other agents", () => {
    const box = sandbox();
    box.run(["install"]);
    box.write(join(box.home, ".codex/config.toml"), "model = \n");
    expect(box.run(["uninstall"])).toContain("Removed the hooks");
  });

  test("a linked config.toml in CODEX_HOME stays a link, and keeps what the user added to the server", () => {
    const box = sandbox();
    const env = { CODEX_HOME: box.folder("elsewhere") };
    const target = box.write(
      join(box.home, "dotfiles/codex.toml"),
      '[mcp_servers.lcm]\ncommand = "lcm"\nargs = ["mcp"]\n[mcp_servers.lcm.env]\nA = "b"\n',
    );
    symlinkSync(target, join(env.CODEX_HOME, "config.toml"));
    box.run(INSTALL, { env });
    expect(realpathSync(join(env.CODEX_HOME, "config.toml"))).toBe(target);
    expect(readFileSync(target, "utf8")).toMatch(/"--agent", "codex"[\s\S]*\[mcp_servers.lcm.env]\nA = "b"/);
  });

  test("a bare install offers Codex only where it is found, and --agent is repeatable", () => {
    const box = sandbox();
    expect(box.run(["install", "--dry-run"])).not.toContain("--agent codex");
    box.folder(".codex");
    expect(box.run(["install"])).toContain("lcm install --agent codex");
    expect(readdirSync(join(box.home, ".codex"))).toEqual([]);
    expect(box.run([...INSTALL, "--agent", "claude-code"])).toMatch(/hooks\.json[\s\S]*already installed/);
    expect(box.run(["install"])).not.toContain("--agent codex");
  });
});

test("a compressed rollout is reported by its name", () => {
  const box = sandbox();
  const file = box.write(join(box.home, DAY, "rollout-1.jsonl.zst"), "");
  const { stdout, stderr } = box.attempt(["import", "--all"]);
  expect(stdout + stderr).toContain(`${file}: it is compressed`);
});
