import { randomUUID } from "node:crypto";
import { copyFileSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { DatabaseSync } from "@photostructure/sqlite";
import { onTestFinished } from "vitest";
import { Home } from "../../src/lib/home.ts";
import { openProject } from "../../src/project/open.ts";

const FIXTURES = fileURLToPath(new URL("../fixtures/predecessor", import.meta.url));
const SAMPLE_TIME = "2026-12-31 13:06:00";

export const SESSIONS = [1, 2, 3].map((n) => `0000000${n}-0000-4000-8000-00000000000${n}`);
export const PASSIVE = ["source:passive-capture", "category:preference", "hook:UserPromptSubmit"];

export function edit(file, work) {
  const db = new DatabaseSync(file, { timeout: 5000 });
  try {
    return work(db);
  } finally {
    db.close();
  }
}

/** Puts the predecessor's files for a folder into a sandbox: the sample, moved back in time, or its empty tables. */
export function oldProject(box, { folder = box.project, daysAgo = 40, empty = false, meta = true } = {}) {
  const sidecar = box.sidecarFile(folder);
  const database = join(dirname(box.databaseFile(folder)), "db.sqlite");
  for (const [from, to, dated] of [
    ["events.db", sidecar, ["events"]],
    ["db.sqlite", database, ["promoted", "messages"]],
  ]) {
    mkdirSync(dirname(to), { recursive: true });
    copyFileSync(join(FIXTURES, from), to);
    const shift = `(unixepoch('now', '-${daysAgo} days') - unixepoch('${SAMPLE_TIME}')) || ' seconds'`;
    edit(to, (db) => {
      if (empty && to === database)
        db.exec(
          "PRAGMA secure_delete = ON; DELETE FROM messages_fts; DELETE FROM context_items; DELETE FROM summary_messages; DELETE FROM conversations",
        );
      for (const table of dated)
        db.exec(empty ? `DELETE FROM ${table}` : `UPDATE ${table} SET created_at = datetime(created_at, ${shift})`);
    });
  }
  copyFileSync(join(FIXTURES, "config.json"), join(box.data, "config.json"));
  if (meta) box.write(join(dirname(database), "meta.json"), { cwd: folder });

  const when = (at = Date.now() - daysAgo * 86_400_000) => new Date(at).toISOString().slice(0, 19).replace("T", " ");
  return {
    sidecar,
    database,
    patterns: join(dirname(database), "sensitive-patterns.txt"),
    queue: (type, data, sessionId = "queued") =>
      edit(sidecar, (db) => {
        const sql =
          "INSERT INTO events (session_id, type, category, data, source_hook, created_at) VALUES (?, ?, ?, ?, 'UserPromptSubmit', ?)";
        db.prepare(sql).run(sessionId, type, type.split("_")[0], data, when());
      }),
    remember(texts, { tags = PASSIVE, sessionId = "remembered", at = undefined, open = undefined } = {}) {
      const sql =
        "INSERT INTO promoted (id, content, tags, project_id, session_id, created_at) VALUES (?, ?, ?, 'p', ?, ?)";
      const time = when(at);
      const insert = (db) =>
        texts.map((text) => db.prepare(sql).run(randomUUID(), text, JSON.stringify(tags), sessionId, time));
      return open ? insert(open) : edit(database, insert);
    },
    /** Appends `[role, text]` pairs to a session. */
    converse: (sessionId, messages) =>
      edit(database, (db) => {
        db.exec("BEGIN");
        const known = db.prepare("SELECT conversation_id AS id FROM conversations WHERE session_id = ?").get(sessionId);
        const id =
          known?.id ?? db.prepare("INSERT INTO conversations (session_id) VALUES (?)").run(sessionId).lastInsertRowid;
        const insert = db.prepare(
          `INSERT INTO messages (conversation_id, seq, role, content, token_count, created_at)
           SELECT ?1, coalesce(max(seq) + 1, 0), ?2, ?3, 1, ?4 FROM messages WHERE conversation_id = ?1`,
        );
        for (const [role, text] of messages) insert.run(id, role, text, when());
        db.exec("COMMIT");
      }),
  };
}

/** A sandbox's project in this process, with nothing taken over yet. */
export function projectOf(box, folder = box.project) {
  const { project } = openProject(new Home(box.data), folder);
  onTestFinished(() => project.close());
  return project;
}

export const textsOf = (project, status) =>
  project.memories.find
    .all({ statuses: [status] })
    .map(({ text }) => text)
    .sort();

export const saidIn = (project, sessionId) =>
  Array.from(project.archive.messages(sessionId), ({ role, text }) => [role, text]);
