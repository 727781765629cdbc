import { existsSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { openMemory } from "../../src/entry/library.ts";
import { sandbox } from "../support/sandbox.ts";
import { transcript } from "../support/transcripts.ts";

const SAID = 'The door code is "plum-4471".\n\tKeep the \u001b[31mtab too.\u0008';

function archived(reply = "It is written on the card.") {
  const lcm = sandbox();
  const past = transcript(lcm.folder("past"), { cwd: lcm.project }).user(SAID).assistant(reply);
  lcm.run(["import", past.file]);
  const leaf = lcm.json(["describe", past.id.slice(0, 8)]);
  return { lcm, leaf };
}

test("a summary leads down to its messages, and a message up to its summary, by the start of an id", () => {
  const { lcm, leaf } = archived();
  expect(leaf).toMatchObject({ kind: "leaf", depth: 0, author: "local", messages: 2, parents: [] });
  expect(lcm.json(["expand", leaf.id.slice(0, 9)]).sources[0]).toMatchObject({ role: "user", text: SAID });
  expect(lcm.json(["describe", leaf.sources[0].slice(0, 12).toUpperCase()]).parents).toEqual([leaf.id]);
  expect(lcm.run(["expand", leaf.sources[0]])).toContain('"plum-4471".\n\tKeep the tab too.\n');

  const memory = openMemory(lcm.project, { home: lcm.data });
  onTestFinished(() => memory.close());
  expect(memory.describe(leaf.id)).toEqual(leaf);
  expect(memory.expand(leaf.id)).toEqual(lcm.json(["expand", leaf.id]));
});

test("an unknown or ambiguous id is named", () => {
  const lcm = sandbox();
  expect(lcm.attempt(["expand", "sum_0123"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('"sum_0123"'),
  });
  expect(existsSync(lcm.databaseFile())).toBe(false);

  const past = transcript(lcm.folder("past"), { cwd: lcm.project });
  for (let step = 0; step < 20; step++) past.user(`Step ${step}`, { uuid: `step-${step}` });
  lcm.run(["import", past.file]);
  const memory = openMemory(lcm.project, { home: lcm.data });
  onTestFinished(() => memory.close());
  for (const id of ["", "sum_", "msg_%", "' OR 1 --", "msg_ffffffffffffffff"]) {
    expect(() => memory.describe(id)).toThrow(`No summary or message "${id}"`);
  }
  const starts = memory.describe(past.id).sources.map((id) => id.slice(0, 5));
  const shared = starts.find((start, index) => starts.indexOf(start) < index);
  expect(() => memory.describe(shared)).toThrow(`More than one id starts with "${shared}"`);
});

test("the tools give exact words as plain text, and pages reach every character", async () => {
  const huge = Array.from({ length: 5000 }, (_, index) => `${index}😀😀😀`).join("");
  const { lcm, leaf } = archived(huge);
  const server = await lcm.mcp();

  async function allPages(nodeId) {
    let whole = "";
    for (let offset: number | undefined = 0; offset !== undefined; ) {
      const { content, structuredContent } = await server.call("lcm_expand", { nodeId, offset });
      expect(structuredContent).toBeUndefined();
      expect(content[0].text.length).toBeLessThan(16_200);
      const [, page, next] = /^[^\n]*\n(.*?)(?:\n\[There is more. Call again with offset=(\d+).\])?$/s.exec(
        content[0].text,
      );
      whole += page;
      offset = next ? Number(next) : undefined;
    }
    return whole;
  }

  expect(await allPages(leaf.sources[0])).toBe(SAID);
  expect(await allPages(leaf.sources[1])).toBe(huge);
  expect((await allPages(leaf.id)).split(/\s*\[msg_\w+\] .*\n/)).toEqual(["", SAID, huge]);
  expect((await server.call("lcm_describe", { nodeId: leaf.id })).content[0].text).toContain(leaf.sources.join(" "));
  expect(await server.call("lcm_expand", { nodeId: leaf.id, offset: 1e6 })).toMatchObject({ isError: true });
  expect(await server.call("lcm_describe", { nodeId: "sum_x" })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining('"sum_x"') }],
  });
});
