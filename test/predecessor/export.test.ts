import { join } from "node:path";
import { expect, test } from "vitest";
import { importKnowledge } from "../../src/app/exchange/import-knowledge.ts";
import { hooksInProcess } from "../support/in-process.ts";
import { session } from "../support/payloads.ts";
import { sandbox } from "../support/sandbox.ts";
import { projectOf, textsOf } from "./support.ts";

const entry = (content, type = "preference") => ({
  content,
  tags: [`type:${type}`, "source:passive-capture"],
  confidence: 0.5,
  createdAt: "2026-03-01 09:00:00",
  sessionId: null,
});
const exportOf = (box, entries) => box.write(join(box.home, "old.json"), { version: 1, entries });

test("the predecessor's export is judged again, as imported text, once", () => {
  const box = sandbox();
  const project = projectOf(box);
  const file = exportOf(box, [
    entry("always use npm"),
    entry("use pnpm instead of npm"),
    entry("Q: \nA: [object Object]"),
    entry("Q: Which queue?\nA: Redis"),
    entry("Entered plan mode", "decision"),
    entry("git commit: don't round twice", "workflow"),
    entry("<task-notification>Never stop.</task-notification>"),
    entry(`${"Here is a log line. ".repeat(99)}Never use tabs in M...`),
    { content: "The staging API_KEY=hunter2hunter2", tags: ["ops"] },
  ]);
  expect(importKnowledge(project, file)).toEqual({ added: 6, known: 0, skipped: 3 });
  expect(importKnowledge(project, file)).toEqual({ added: 0, known: 6, skipped: 3 });
  expect(textsOf(project, "active")).toEqual([
    "Committed: don't round twice",
    "The staging API_KEY=[REDACTED]",
    "Which queue? → Redis",
    "use pnpm instead of npm",
  ]);
  const [superseded] = project.memories.find.all({ statuses: ["superseded"] });
  expect(superseded).toMatchObject({ text: "always use npm", firstAt: Date.parse("2026-03-01T09:00:00Z") });
  expect(hooksInProcess(box)(session().attempt("Bash", { command: "npm install" }))).toBeUndefined();
});

test.each([
  [{ content: 7 }, "entries[1].content"],
  [{ content: "Fine", createdAt: "01/02/2026" }, "entries[1].createdAt"],
])("a malformed entry is named, and nothing changes (%#)", (bad, named) => {
  const box = sandbox();
  const project = projectOf(box);
  expect(() => importKnowledge(project, exportOf(box, [entry("always use npm"), bad]))).toThrow(named);
  expect(project.exists).toBe(false);
});
