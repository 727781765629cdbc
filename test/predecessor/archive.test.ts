import { expect, test } from "vitest";
import { importTranscripts, planImport } from "../../src/app/import/import.ts";
import { takeOver } from "../../src/app/take-over/take-over.ts";
import { findNode } from "../../src/archive/nodes.ts";
import { sandbox } from "../support/sandbox.ts";
import { transcript } from "../support/transcripts.ts";
import { edit, oldProject, projectOf, saidIn } from "./support.ts";

/** The predecessor files `output` under the user. */
const TALK = [
  ["user", "Why does the invoice job hang?"],
  ["output", "     1→import queue\n     2→queue.drain()"],
  ["output", "The job drains the queue every night.\nIt is owned by billing."],
  ["assistant", "I see a lock. Let me look at the worker."],
  ["output", "All workers are idle"],
  ["assistant", "The worker holds the lock."],
  ["output", "src/worker.py:12: lock.acquire()\nsrc/worker.py:40: lock.release()"],
  ["assistant", "It never releases it on a timeout. Shall I fix that?"],
  ["user", "yes"],
  ["output", "The file /srv/worker.py has been updated."],
  ["assistant", "Done. Let me know if it hangs again."],
  ["user", "It failed again with this:\n  File worker.py, line 3\nKeyError: 'id'"],
  ["user", "<bash-stdout>3 jobs waiting</bash-stdout>"],
  ["assistant", "Checking the settings:"],
  ["output", "REGION=north\nSHARD=purple"],
];

test.each([false, true])("tool results are told from the user's words (archive.toolOutput: %s)", (toolOutput) => {
  const box = sandbox();
  const filed = TALK.map(([role, text]) => [role === "output" ? "user" : role, text]);
  oldProject(box, { empty: true }).converse("talk", [...filed, ["tool", "Seven rows"]]);
  box.configure({ archive: { toolOutput } });
  const project = projectOf(box);
  takeOver(project);
  // What may be a `.env`, and the output of a command that is unknown, are never kept.
  const kept = [...TALK, ["output", "Seven rows"]].filter(([, text]) => !/REGION|bash-stdout/.test(text));
  expect(saidIn(project, "talk")).toEqual(kept.filter(([role]) => toolOutput || role !== "output"));
});

test.each(["before", "after"])(
  "a transcript imported %s the takeover replaces its session, and counts once",
  (when) => {
    const box = sandbox();
    const old = oldProject(box, { empty: true });
    const past = transcript(box.folder("transcripts"), { cwd: box.project, daysAgo: 41 });
    past.user("Always use tabs.").bash("make format").assistant("Formatted.").user("Never force-push.");
    old.converse(past.id, [
      ["user", "Always use tabs."],
      ["assistant", "Formatted."],
    ]);
    old.remember(["Always use tabs."], { sessionId: past.id });
    old.queue("user_decision", "Never force-push.", past.id);

    const project = projectOf(box);
    if (when === "after") takeOver(project);
    importTranscripts(project.home, planImport(project.home, [past.file]).transcripts);
    old.converse(past.id, [["user", "Never force-push."]]);
    takeOver(project);
    expect(saidIn(project, past.id).map(([, text]) => text)).toEqual([
      "Always use tabs.",
      "make format",
      "Formatted.",
      "Never force-push.",
    ]);
    const rules = project.memories.find.all({ statuses: ["active"] });
    expect(rules.map(({ id, confidence }) => [confidence, project.memories.facts.sources(id).length])).toEqual([
      [0.5, 1],
      [0.5, 1],
    ]);
  },
);

test.each(["before", "after"])("a transcript that was cut short, imported %s the takeover, loses nothing", (when) => {
  const box = sandbox();
  const texts = ["fix the header", "Fixed.", "and now the footer", "Fixed that too."];
  const start = transcript(box.folder("transcripts"), { cwd: box.project, daysAgo: 41 })
    .user(texts[0])
    .assistant(texts[1]);
  oldProject(box, { empty: true }).converse(
    start.id,
    texts.map((text, index) => [index % 2 ? "assistant" : "user", text]),
  );
  const project = projectOf(box);
  if (when === "after") takeOver(project);
  importTranscripts(project.home, planImport(project.home, [start.file]).transcripts);
  takeOver(project);
  expect(saidIn(project, start.id).map(([, text]) => text)).toEqual(texts);
});

test("a transcript that only continues a session loses nothing of it", () => {
  const box = sandbox();
  const later = transcript(box.folder("transcripts"), { cwd: box.project }).user("and now the footer");
  oldProject(box, { empty: true }).converse(later.id, [["user", "fix the header"]]);
  const project = projectOf(box);
  takeOver(project);
  importTranscripts(project.home, planImport(project.home, [later.file]).transcripts);
  expect(saidIn(project, later.id).map(([, text]) => text)).toEqual(["fix the header", "and now the footer"]);
});

test("a condensed summary expands to its own leaves, redacted, and lcm's tree stands beside it", () => {
  const box = sandbox();
  const old = oldProject(box);
  const [leaf, second, top] = ["sum_5aa9575af38ad429", `sum_${"2".repeat(16)}`, `sum_${"3".repeat(16)}`];
  edit(old.database, (db) =>
    db.exec(`
      INSERT INTO summaries (summary_id, conversation_id, kind, depth, content, token_count) VALUES
        ('${top}', 1, 'condensed', 1, 'Rounding saga', 1), ('${second}', 1, 'leaf', 0, 'API_KEY=hunter2hunter2', 1);
      INSERT INTO summary_messages VALUES ('${second}', 19, 0), ('${second}', 20, 1);
      INSERT INTO summary_parents VALUES ('${top}', '${leaf}', 0), ('${top}', '${second}', 1)`),
  );
  const project = projectOf(box);
  takeOver(project);
  const { sources, sessionId } = findNode(project, top).expand(2);
  expect(sources.map(({ id, sources }) => [id, sources.length])).toEqual([
    [leaf, 18],
    [second, 2],
  ]);
  expect(findNode(project, second).describe()).toMatchObject({ text: "API_KEY=[REDACTED]", parents: [top] });
  expect(findNode(project, sessionId).node).toMatchObject({ author: "local", messages: 26 });
});
