import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { session } from "../support/payloads.ts";
import { sandbox } from "../support/sandbox.ts";
import { transcript } from "../support/transcripts.ts";

const decisionConfidence = (value) =>
  `{ "compaction": { "promotionThresholds": { "eventConfidence": { "decision": ${value}, } } } }`;

test.each([
  ["a BOM, CRLF, comments and trailing commas", `\ufeff// mine\r\n${decisionConfidence(0.9)}\r\n`, 0.9],
  ["an empty file", "", 0.5],
  ["a value of the wrong type", decisionConfidence('"high"'), 0.5],
  ["a value out of range", decisionConfidence(7), 0.5],
])("config.json with %s", (_, config, confidence) => {
  const box = sandbox();
  box.configure(config);
  box.hook(session().prompt("Always use tabs."));
  expect(box.memories()).toMatchObject([{ confidence }]);
});

test.each([
  ["cannot be parsed", '{ "security": '],
  ["has a pattern that will not compile", { security: { sensitivePatterns: ["ACME-("] } }],
  ["has patterns of the wrong type", { security: { sensitivePatterns: "ACME-\\d+" } }],
])("while config.json %s capture waits, the user is told, and the transcript fills the gap", (_, config) => {
  const box = sandbox();
  const prompt = "Always mention ACME-123 in commits.";
  const { id, file } = transcript(box.folder("inbox"), { cwd: box.project }).user(prompt);
  const s = session(id, { transcript_path: file });
  box.configure(config);
  expect(box.hook(s.start()).systemMessage).toContain("capture is waiting");
  for (const payload of [s.prompt(prompt), s.stop(), s.end()]) box.hook(payload);
  expect(box.attempt(["store", prompt]).status).toBe(1);
  expect(box.filesHolding("ACME-123")).toEqual([]);

  box.configure({ security: { sensitivePatterns: ["ACME-\\d+"] } });
  box.hook(session().start());
  expect(box.memories()).toMatchObject([{ text: "Always mention [REDACTED] in commits." }]);
});

test("a running server takes up a changed configuration", async () => {
  const box = sandbox();
  const server = await box.mcp();
  await server.hook(session().prompt("Always use tabs."));
  box.configure(decisionConfidence(0.9));
  await server.hook(session().prompt("Never push to main."));
  expect(box.memories().map(({ confidence }) => confidence)).toEqual([0.9, 0.5]);
});

test("LCM_HOME moves the data folder, and looking creates nothing", () => {
  const box = sandbox();
  const env = { LCM_HOME: join(box.home, "elsewhere") };
  box.hook(session().prompt("Always use tabs."), { env });
  expect(box.memories("active", { env })).toHaveLength(1);
  for (const args of [["list"], ["search", "tabs"], ["export"], ["review"], ["promote"], ["demo"]]) box.run(args);
  expect(existsSync(box.data)).toBe(false);
});
