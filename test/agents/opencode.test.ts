import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Connection } from "../../src/agents/opencode/plugin/connection.ts";
import { startPlugin } from "../../src/agents/opencode/plugin/index.ts";
import { findOwnWords } from "../../src/agents/opencode/prompts.ts";
import { session } from "../support/payloads.ts";
import { LAUNCHER, query, sandbox } from "../support/sandbox.ts";

const listTexts = (box, status = "active") => box.memories(status).map(({ text }) => text);

/** A sandbox in which the client has recorded a scenario. */
function withHistory(scenario) {
  const box = sandbox();
  const file = join(box.folder(".local/share/opencode"), "opencode.db");
  const sql = readFileSync(new URL(`../fixtures/opencode/${scenario}.sql`, import.meta.url), "utf8");
  const db = new DatabaseSync(file);
  db.exec(`PRAGMA journal_mode = WAL; ${sql.replaceAll("/home/dev", box.home)}`);
  db.close();
  const [{ id: sessionId }] = query(file, "SELECT id FROM session ORDER BY time_created");
  let at = query(file, "SELECT max(time_created) AS at FROM message")[0].at;

  /** Adds a message to the first session, and returns its id. */
  function add(role, ...parts) {
    at += 2000;
    const info = JSON.stringify({ role, time: { created: at, completed: role === "assistant" ? at : undefined } });
    query(file, "INSERT INTO message VALUES (?, ?, ?, ?, ?)", `msg_${at}`, sessionId, at, at, info);
    for (const [index, part] of parts.entries()) {
      const data = JSON.stringify(typeof part === "string" ? { type: "text", text: part } : part);
      query(
        file,
        "INSERT INTO part VALUES (?, ?, ?, ?, ?, ?)",
        `prt_${at}${index}`,
        `msg_${at}`,
        sessionId,
        at,
        at,
        data,
      );
    }
    return `msg_${at}`;
  }
  return { ...box, file, sessionId, add };
}

describe("history", () => {
  test("commands, fixes and commits are learned once, and the database is left as it was", () => {
    const box = withHistory("tools");
    query(box.file, "CREATE TABLE credential AS SELECT 'an invented walrus' AS value");
    const before = readFileSync(box.file);
    expect(box.json(["import"])).toMatchObject({ sessions: 1, unreadable: [] });
    expect(listTexts(box).join("\n")).toMatch(/DATABASE_URL=sqlite:\/\/dev.db npm test/);
    expect(box.json(["import", box.file])).toMatchObject({ files: 1, messages: 0, events: 0, empty: 0 });
    expect(box.json(["sessions"])).toMatchObject([{ agent: "opencode" }]);
    expect(box.filesHolding("invented walrus")).toEqual([]);
    expect(readFileSync(box.file).equals(before)).toBe(true);
    expect(readdirSync(join(box.file, ".."))).toEqual(["opencode.db"]);
  });

  test("a headless run makes a candidate, without the client's quotes", () => {
    const box = withHistory("run-and-continue");
    box.add("user", '"Summarise this."\nNever use semicolons.');
    box.run(["import"]);
    expect(listTexts(box)).toEqual([]);
    expect(listTexts(box, "candidate")).toEqual(["Always use pnpm here, never npm."]);
    expect(findOwnWords('"Say \\"hi\\" now."\nNever use semicolons.')).toBe('Say "hi" now.');
  });

  test("answers, plans and the words of a refusal are the user's, but an MCP server's error is not", () => {
    const box = withHistory("question-plan-permission");
    const error =
      "The user rejected permission to use this specific tool call with the following feedback: Never run tests.";
    box.add("assistant", { type: "tool", tool: "docs_find", callID: "call_0", state: { status: "error", error } });
    box.run(["import"]);
    const learned = listTexts(box).join("\n");
    for (const words of ["SQLite", "Store cents", "Never push to main"]) expect(learned).toContain(words);
    expect(learned).not.toContain("Never run tests");
  });

  test("a fork's copies count once, and neither a subagent's task nor a custom command makes a rule", () => {
    const box = withHistory("subagent-fork-compact");
    const template = "---\r\ndescription: Ship\r\n---\r\nAlways run the tests, then ship $ARGUMENTS.\r\n";
    box.write(join(box.project, ".opencode/commands/ship.md"), template);
    box.add("user", { type: "text", text: "Never use classes.", metadata: { lcm: { command: "style" } } });
    const typed = "Why did it say: Always run the tests, then ship it?";
    box.add("user", { type: "text", text: typed, metadata: { lcm: { headless: false } } });
    box.add("user", "Look.", { type: "text", text: "Never use enums.", synthetic: true });
    expect(box.json(["import"])).toMatchObject({ files: 3, sessions: 2 });
    expect(box.json(["list", "--status", "all", "--kind", "rule"])).toEqual([]);
    expect(box.json(["grep", "Delegate"]).episodic.filter(({ role }) => role === "user")).toHaveLength(1);
    expect(box.run(["grep", "Forked prompt"])).toContain("Forked prompt.");
    expect(box.run(["grep", "Why did it say"])).toContain(typed);
    // The two ids begin alike.
    expect(box.run(["expand", box.run(["sessions"]).match(/^(\S+) .*fork #1/m)[1]])).toContain("Forked");
  });

  test("an undo takes back what was said, though the client deletes its rows", () => {
    const box = withHistory("interactive");
    const undone = [box.add("user", "Never use default exports."), box.add("assistant", "Understood.")];
    box.run(["import"]);
    expect(listTexts(box)).toContain("Never use default exports.");
    for (const id of undone) query(box.file, "DELETE FROM message WHERE id = ?", id);
    box.add("user", "Never use barrel files.");
    box.run(["import"]);
    expect(listTexts(box)).toEqual(expect.arrayContaining(["Use pnpm here, never yarn.", "Never use barrel files."]));
    expect(listTexts(box)).not.toContain("Never use default exports.");
  });

  test("a reply that was still being written is read whole the next time", () => {
    const box = withHistory("interactive");
    const id = box.add("assistant", "The heron");
    query(box.file, "UPDATE message SET data = json_remove(data, '$.time.completed') WHERE id = ?", id);
    box.run(["import"]);
    query(box.file, "UPDATE message SET data = json_set(data, '$.time.completed', 1) WHERE id = ?", id);
    query(box.file, "UPDATE part SET data = json_set(data, '$.text', 'The heron is slow.') WHERE message_id = ?", id);
    expect(box.json(["import"]).messages).toBe(1);
    expect(box.run(["grep", "heron"]).match(/The heron.*/g)).toEqual(["The heron is slow."]);
  });

  test("what a command printed from the client's credentials is not archived", () => {
    const box = withHistory("interactive");
    box.configure({ archive: { toolOutput: true } });
    const ran = (command, output) => ({
      type: "tool",
      tool: "bash",
      callID: `call_${command.length}`,
      state: { status: "completed", input: { command }, output },
    });
    box.add(
      "assistant",
      ran("cat notes.txt", "heron"),
      ran("cat ~/.local/share/opencode/auth.json", "walrus"),
      ran("sqlite3 ~/.local/share/opencode/opencode.db .dump", "badger"),
    );
    box.run(["import"]);
    expect(["heron", "walrus", "badger"].filter((word) => box.filesHolding(word).length)).toEqual(["heron"]);
  });

  test("a damaged database is reported, and a hook leaves it where it is", () => {
    const box = withHistory("interactive");
    writeFileSync(box.file, "not a database ".repeat(100));
    expect(box.attempt(["import"])).toMatchObject({ status: 1, stdout: expect.stringContaining("cannot be read") });
    box.run(["hook", "--agent", "opencode"], { input: JSON.stringify({ hook: "Stop", sessionId: box.sessionId }) });
    expect(readdirSync(join(box.file, ".."))).toEqual(["opencode.db"]);
  });
});

test("what OpenCode loads by itself is left out for it alone", () => {
  const box = sandbox();
  const rules = ["Never use tabs.", "Never commit lockfiles.", "Always sign commits.", "Never use emoji."];
  for (const prompt of rules) box.hook({ hook_event_name: "UserPromptSubmit", session_id: "a", prompt });
  box.write(join(box.project, "AGENTS.md"), rules[0]);
  box.write(join(box.project, "CLAUDE.md"), rules[1]);
  box.write(join(box.home, ".config/opencode/AGENTS.md"), rules[2]);
  box.write(join(box.project, "opencode.jsonc"), '// Ours\n{ "instructions": ["docs/style.md",] }');
  box.write(join(box.project, "docs/style.md"), rules[3]);
  const block = box.run(["hook", "--agent", "opencode"], { input: '{"hook":"SessionStart","sessionId":"b"}' });
  expect(rules.filter((rule) => block.includes(rule))).toEqual([rules[1]]);
  const other = JSON.stringify(box.hook({ hook_event_name: "SessionStart", session_id: "c" }));
  expect(rules.filter((rule) => !other.includes(rule))).toEqual([rules[1]]);
});

describe("setup", () => {
  const INSTALL = ["install", "--agent", "opencode"];

  test("an install adds one file, which doctor tries out and an uninstall removes with the folders made for it", () => {
    const box = sandbox();
    const config = box.write(join(box.home, ".config/opencode/opencode.jsonc"), "// Mine\r\n{}");
    box.run(INSTALL);
    expect(box.run(INSTALL)).toContain("already installed");
    const checks = box.json(["doctor"]).checks.filter(({ category }) => category === "OpenCode");
    expect(checks.map(({ name, status }) => `${name} ${status}`)).toEqual(["hooks pass", "mcp-server pass"]);
    box.run(["uninstall"]);
    expect(readdirSync(join(config, ".."))).toEqual(["opencode.jsonc"]);
    expect(readFileSync(config, "utf8")).toBe("// Mine\r\n{}");
  });

  test("another's file of the same name is neither replaced nor removed", () => {
    const box = sandbox();
    const env = { XDG_CONFIG_HOME: join(box.home, "settings") };
    const file = box.write(join(box.home, "settings/opencode/plugins/lcm.js"), "export default {};");
    expect(box.attempt(INSTALL, { env }).stderr).toContain("was not written by lcm");
    box.run(["uninstall"], { env });
    expect(readFileSync(file, "utf8")).toBe("export default {};");
    expect(existsSync(join(box.home, ".config"))).toBe(false);
  });
});

describe("plugin", () => {
  /** The plugin as the client would load it. Sessions named `a.b` are subagents of `a`. */
  async function loadPlugin(box, program = [process.execPath, LAUNCHER, "mcp", "--agent", "opencode"]) {
    const toasts = [];
    const client = {
      session: { get: async ({ path: { id } }) => ({ data: { id, parentID: id.split(".").slice(0, -1).join(".") } }) },
      tui: { showToast: async ({ body }) => toasts.push(body.message) },
    };
    const args = ["-i", ...Object.entries(box.env).map((pair) => pair.join("=")), ...program];
    const hooks = await startPlugin({ directory: box.project, client }, { command: "/usr/bin/env", args });
    onTestFinished(() => hooks.dispose());
    let calls = 0;
    return {
      hooks,
      toasts,
      async prompt(sessionID, text) {
        const parts = [{ id: "prt_1", type: "text", text }];
        await hooks["chat.message"]({ sessionID }, { message: { id: "msg_1" }, parts });
        return parts.slice(1);
      },
      attempt: (sessionID, tool, args) =>
        hooks["tool.execute.before"]({ tool, sessionID, callID: `call_${++calls}` }, { args }),
      async readSystem(sessionID) {
        const system = ["The client's own."];
        await hooks["experimental.chat.system.transform"]({ sessionID }, { system });
        return system.join("\n");
      },
    };
  }

  test("rules get receipts, reach subagents and stop calls however often they are tried", async () => {
    const box = sandbox();
    const { hooks, toasts, prompt, attempt, readSystem } = await loadPlugin(box);
    expect(await prompt("a", "Never edit files in vendor/.")).toMatchObject([{ id: "prt_1a", ignored: true }]);
    await prompt("a", "Never use console.log.");
    expect(await prompt("a.b.c", "Never use tabs.")).toEqual([]);
    expect(await readSystem("a.b.c")).toMatch(/^The client's own.\s+<learned-insights[\s\S]*vendor/);
    const patchText =
      "*** Begin Patch\n*** Add File: a.js\n+a\n*** Update File: vendor/b.js\n@@\n-a\n+b\n*** End Patch";
    for (const session of ["a", "a", "a.b.c"]) {
      await expect(attempt(session, "apply_patch", { patchText })).rejects.toThrow(/vendor/);
    }
    const edit = { filePath: "a.js", oldString: "a", newString: "console.log(a)" };
    await expect(attempt("a", "edit", edit)).rejects.toThrow(/console.log/);
    await expect(attempt("a.b", "lcm_learn", {})).rejects.toThrow(/only the main agent/);

    // A tool's call belongs to its own session, whichever spoke last.
    await prompt("a", "Oh, amounts live in cents around these parts");
    await prompt("z", "Hello.");
    const quote = "amounts live in cents around these parts";
    expect(await hooks.tool.lcm_learn.execute({ quote }, { sessionID: "a" })).toMatch(/as rule/);
    await expect(hooks.tool.lcm_learn.execute({ quote }, { sessionID: "z" })).rejects.toThrow(/did not type/);

    const refuse = (sessionID, words) => {
      const error = `The user rejected permission to use this specific tool call with the following feedback: ${words}`;
      const part = {
        tool: "bash",
        sessionID,
        callID: "x",
        state: { status: "error", input: { command: "ls" }, error },
      };
      return hooks.event({ event: { type: "message.part.updated", properties: { part } } });
    };
    await hooks["tool.execute.before"]({ tool: "bash", sessionID: "a", callID: "x" }, { args: { command: "ls" } });
    await refuse("a", "Never push to main.");
    await refuse("fork", "Never push to main.");
    expect(toasts.join()).toContain("Never push to main");
    expect(box.memories().find(({ text }) => text.includes("push")).sources).toHaveLength(1);
    expect(listTexts(box).join()).not.toContain("tabs");
  });

  test.each([
    ["is missing", ["/no/such/node"]],
    ["prints nonsense", ["sh", "-c", "echo null; echo '{'"]],
  ])("nothing fails when the server %s, or a hook is given nonsense", async (_, program) => {
    const { hooks, prompt, attempt, readSystem } = await loadPlugin(sandbox(), program);
    expect(await prompt("a", "Never use tabs.")).toEqual([]);
    expect(await attempt("a", "bash", { command: "ls" })).toBeUndefined();
    expect(await readSystem("a")).toBe("The client's own.");
    for (const hook of Object.values(hooks).filter((value) => typeof value === "function")) await hook(null, null);
  });

  test("a server that hangs is waited for once", async () => {
    const connection = new Connection({ command: "sleep", args: ["600"] }, sandbox().project);
    onTestFinished(() => connection.close());
    expect(await connection.request("ping", {}, 1)).toEqual({});
    vi.useFakeTimers();
    onTestFinished(() => vi.useRealTimers());
    expect(await connection.request("ping", {}, 1)).toEqual({});
  });
});

test("a script that continues its session is still a script: no model reads it, and no session starts with it", () => {
  const box = withHistory("run-and-continue");
  box.add("user", '"Now move the invoices to the new ledger table."');
  box.add(
    "assistant",
    {
      type: "tool",
      tool: "write",
      callID: "c1",
      state: { status: "completed", input: { filePath: join(box.project, "ledger.js") } },
    },
    "The invoices are in the ledger table.",
  );
  box.run(["import"]);
  expect(box.run(["reflect", "--dry-run"])).toContain("No turn is left");
  expect(box.hook(session().start())).toBeUndefined();
});

test("a write that was denied is not among a session's files", () => {
  const box = withHistory("run-and-continue");
  const write = (name, state) => ({
    type: "tool",
    tool: "write",
    callID: "call_0",
    state: { input: { filePath: join(box.project, name) }, ...state },
  });
  box.add(
    "assistant",
    write("denied.js", { status: "error", error: "The user rejected permission to use this specific tool call." }),
    write("kept.js", { status: "completed" }),
  );
  box.run(["import"]);
  expect(box.json(["sessions"]).flatMap(({ files }) => files)).toEqual(["kept.js"]);
});
