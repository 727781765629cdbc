// The same work as in the transcripts, in the rows that OpenCode writes for it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { DatabaseSyncInstance } from "@photostructure/sqlite";
import { DAY_MS } from "../../src/lib/clock.ts";
import { REPOSITORY } from "../rig/scratch.ts";
import { Random } from "./random.ts";
import { type Call, turn } from "./work.ts";

const TOKENS = { total: 49_860, input: 1438, output: 212, reasoning: 0, cache: { write: 0, read: 48_210 } };
const MODEL = { modelID: "scripted", providerID: "mock" };

/** Fills an empty database with so many bytes of rows, and returns how many messages lcm should archive at least. */
export function writeDatabase(db: DatabaseSyncInstance, project: string, bytes: number): number {
  db.exec(readFileSync(join(REPOSITORY, "test/fixtures/opencode/run-and-continue.sql"), "utf8"));
  db.exec("BEGIN; DELETE FROM part; DELETE FROM message; DELETE FROM session");
  const addSession = db.prepare(
    `INSERT INTO session (id, project_id, slug, directory, title, version, time_created, time_updated)
     SELECT ?1, id, 'slug', ?2, 'A session', '1.19.5', ?3, ?3 FROM project`,
  );
  const addMessage = db.prepare("INSERT INTO message VALUES (?1, ?2, ?3, ?3, ?4)");
  const addPart = db.prepare("INSERT INTO part VALUES (?1, ?2, ?3, ?4, ?4, ?5)");
  const random = new Random(8);
  let [written, messages, serial, at, session] = [0, 0, 0, 0, ""];
  const createId = (prefix: string): string =>
    `${prefix}_${(serial++).toString(16).padStart(12, "0")}${random.hex(14)}`;
  const encode = (value: object): string => {
    const json = JSON.stringify(value);
    written += json.length;
    return json;
  };
  const say = (info: object, parts: object[]): void => {
    const id = createId("msg");
    addMessage.run(id, session, at, encode(info));
    for (const part of parts) addPart.run(createId("prt"), id, session, at, encode(part));
    at += random.between(400, 8000);
  };
  const reply = (text: string | undefined, call?: Call): void => {
    const [snapshot, time] = [random.hex(40), { start: at, end: at + 200 }];
    const step = { parentID: createId("msg"), agent: "build", path: { cwd: project, root: project }, tokens: TOKENS };
    say({ role: "assistant", ...step, ...MODEL, time: { created: at, completed: at + 300 } }, [
      { type: "step-start", snapshot },
      ...(text ? [{ type: "text", text, time }] : []),
      ...(call ? [toToolPart(call, time)] : []),
      { type: "step-finish", reason: call ? "tool-calls" : "stop", snapshot, tokens: TOKENS, cost: 0 },
    ]);
    messages += Number(Boolean(text)) + Number(Boolean(call));
  };

  while (written < bytes) {
    at = Math.round(Date.now() - DAY_MS - 730 * DAY_MS * (1 - written / bytes));
    session = createId("ses");
    addSession.run(session, project, at);
    for (let left = random.chance(0.05) ? random.between(40, 200) : random.between(1, 20); left > 0; left--) {
      const { prompt, calls, reply: last } = turn(random, project);
      say({ role: "user", time: { created: at }, agent: "build", model: MODEL }, [{ type: "text", text: prompt }]);
      for (const call of calls) reply(call.remark, call);
      reply(last);
    }
  }
  db.exec("COMMIT");
  db.close();
  return messages;
}

function toToolPart({ id, tool, input, output, response, hasFailed }: Call, time: object): object {
  const { filePath, oldString, newString, answers = {} } = response;
  const diff = `${oldString}\n${newString}`;
  const shapes: Record<string, [name: string, input: object, metadata: object]> = {
    Bash: ["bash", input, { output, exit: hasFailed ? 1 : 0 }],
    Read: ["read", { filePath: input.file_path }, { preview: output.slice(0, 500), display: { text: output } }],
    Edit: ["edit", { filePath, oldString, newString }, { diff, filediff: { file: filePath, patch: diff } }],
    Grep: ["grep", input, { matches: 1 }],
    AskUserQuestion: ["question", input, { answers: [Object.values(answers as object)] }],
  };
  const [name, args, metadata] = shapes[tool] ?? ["plan_exit", {}, {}];
  return { type: "tool", tool: name, callID: id, state: { status: "completed", input: args, output, metadata, time } };
}
