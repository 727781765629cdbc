import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { growSummaries } from "../../src/archive/grow.ts";
import { summariseMessages } from "../../src/archive/local.ts";
import { NodeReader } from "../../src/archive/nodes.ts";
import { renderMessage } from "../../src/domain/message.ts";
import { Home } from "../../src/lib/home.ts";
import { Project } from "../../src/project/project.ts";
import { ROLES } from "../../src/store/archive/passages.ts";
import { query, sandbox } from "../support/sandbox.ts";
import { transcript } from "../support/transcripts.ts";

const messagesUnder = (node) => (node.kind === "message" ? [node] : node.sources.flatMap(messagesUnder));
const summariesUnder = (node) => (node.kind === "message" ? [] : [node, ...node.sources.flatMap(summariesUnder)]);

describe("the DAG", () => {
  const text = fc.oneof(
    fc.string({ unit: "grapheme", minLength: 1, maxLength: 40 }).map((each) => each.replaceAll("\0", "0")),
    fc.integer({ min: 1, max: 150 }).map((count) => "Move the cart. ".repeat(count)),
    fc.constantFrom("/shop/cart.ts", "yes", "```\ncode", "Asked: x\nOpen: y"),
  );
  const message = fc
    .record({
      role: fc.constantFrom(...ROLES, "user", "assistant", "assistant", "tool"),
      subagentId: fc.constantFrom(undefined, undefined, undefined, "a1"),
      action: fc.constantFrom("question", "edit", "user-command"),
      text,
      endsBatch: fc.boolean(),
    })
    .map((each) => (each.role === "tool" ? each : { ...each, action: undefined }));

  test("holds every message once, however the session grew, and keeps every id", () => {
    const lcm = sandbox();
    const project = new Project(new Home(lcm.data), lcm.project);
    onTestFinished(() => project.close());
    const { archive } = project;
    const { db } = archive;
    let sessions = 0;

    function grow(messages, leafTokens, inBatches) {
      const sessionId = `s${sessions++}`;
      const handedOut = new Set<string>();
      db.transaction(() => {
        for (const [index, each] of messages.entries()) {
          archive.add({ ...each, sessionId, key: `${sessionId}/${index}`, at: index });
          if (index < messages.length - 1 && !(inBatches && each.endsBatch)) continue;
          archive.index();
          growSummaries(archive, archive.session(sessionId), leafTokens);
          for (const id of db.column<string>("SELECT id FROM summaries WHERE session = ?", sessions)) handedOut.add(id);
        }
      });
      return { root: NodeReader.find(archive, sessionId).expand(99), handedOut };
    }

    const session = fc.array(message, { minLength: 1, maxLength: 200, size: "max" });
    const depths = new Set();
    fc.assert(
      fc.property(session, fc.constantFrom(50, 200, 1000), (messages, leafTokens) => {
        const { root, handedOut } = grow(messages, leafTokens, true);
        const spoken = (list) => list.map(({ role, text }) => [role, text]);
        const rendered = messages.map((each) => ({ ...each, text: renderMessage(each) }));
        expect(spoken(messagesUnder(root))).toEqual(spoken(rendered));

        const tree = summariesUnder(root);
        const compactions = messages.filter(({ role, subagentId }) => role === "compaction" && !subagentId);
        expect(handedOut.size).toBe(tree.length + compactions.length);
        for (const id of handedOut) {
          const reader = NodeReader.find(archive, id);
          const node = reader.expand(99);
          expect(node).toMatchObject({ messages: messagesUnder(node).length });
          expect(reader.describe().sources).toEqual(node.sources.map((source) => source.id));
          expect(node.kind === "compaction" || (node.text.length <= 1200 && node.text.isWellFormed())).toBe(true);
        }

        const shape = (top) => summariesUnder(top).map(({ depth, messages, text }) => [depth, messages, text]);
        expect(shape(root)).toEqual(shape(grow(messages, leafTokens, false).root));
        depths.add(tree[0].depth);
      }),
      { seed: 4, numRuns: 40 },
    );
    expect([...depths].sort()).toEqual([0, 1, 2, 3]);
  });

  function longSession(lcm) {
    const past = transcript(lcm.folder("past"), { cwd: lcm.project });
    for (let step = 0; step < 30; step++) past.user(`Tune gear ${step}.`).assistant("The gear is tuned. ".repeat(30));
    return past;
  }

  test("has smaller leaves when compaction.leafTokens is lower", () => {
    const counts = [1000, 100].map((leafTokens) => {
      const lcm = sandbox();
      lcm.configure({ compaction: { leafTokens } });
      lcm.run(["import", longSession(lcm).file]);
      return query(lcm.databaseFile(), "SELECT 1 FROM summaries WHERE kind = 'leaf'").length;
    });
    expect(counts).toEqual([5, 30]);
  });

  test("is not changed by a second import, or by lcm compact", () => {
    const lcm = sandbox();
    const past = longSession(lcm);
    const rows = () => query(lcm.databaseFile(), "SELECT * FROM summaries");
    lcm.run(["import", past.file]);
    const before = rows();
    lcm.run(["import", past.file]);
    expect(lcm.run(["compact"])).toBe("Up to date: 6 summaries of 1 session.\n");
    expect(rows()).toEqual(before);
    expect(lcm.attempt(["compact", "--session", "nope"])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('"nope"'),
    });
  });

  test("is built by lcm compact --all where it is missing, past a database that cannot be read", () => {
    const lcm = sandbox();
    const other = lcm.folder("other");
    transcript(lcm.folder("past"), { cwd: other }).user("Paint the shed.");
    longSession(lcm);
    lcm.run(["import", lcm.folder("past")]);
    query(lcm.databaseFile(), "DELETE FROM summaries");
    query(lcm.databaseFile(other), "UPDATE schema_version SET version = 99");
    const { status, stdout, stderr } = lcm.attempt(["compact", "--all"]);
    expect({ status, stdout }).toEqual({ status: 1, stdout: "Up to date: 6 summaries of 1 session.\n" });
    expect(stderr).toContain(lcm.databaseFile(other));
  });

  test("keeps the client's summary as a node over what it retells", () => {
    const lcm = sandbox();
    const past = transcript(lcm.folder("past"), { cwd: lcm.project })
      .user("Paint the shed.")
      .user("So far: a shed.", { isCompactSummary: true })
      .user("Paint the fence.")
      .user("So far: a shed and a fence.", { isCompactSummary: true })
      .user("Paint the gate.");
    lcm.run(["import", past.file]);
    const [, { id }] = query(lcm.databaseFile(), "SELECT id FROM summaries WHERE kind = 'compaction' ORDER BY ref");
    const node = lcm.json(["expand", String(id), "--depth", "2"]);
    expect(node).toMatchObject({ author: "client", text: "So far: a shed and a fence." });
    expect(messagesUnder(node).map(({ text }) => text)).toEqual(["Paint the fence.", "So far: a shed and a fence."]);
    expect(lcm.json(["describe", node.sources[0].id]).parents).toEqual([lcm.json(["describe", past.id]).id, id]);
  });
});

describe("the local summariser", () => {
  const summaryOf = (...lines) =>
    summariseMessages(
      lines.map(([speaker, text, subagentId], place) => {
        const [role, action] = speaker.split(":");
        return { role, action, text, subagentId, place, isInterruption: text === "(stopped)" };
      }),
      "/shop",
    );

  test("says what was asked, what was done and what is open", () => {
    const reply = [
      "Perfect! Here's a summary:",
      "## Changes",
      "- **Rounding** now happens once per order",
      "```ts\nround(total)\n```",
      "## Next steps",
      "- Backfill old invoices",
      "Let me know if you need anything else!",
    ];
    expect(
      summaryOf(
        ["user", "Totals are off by a cent. Can you fix it?\n```\nAssertionError: 1001\n```"],
        ["assistant", "Let me look at the cart."],
        ["tool:edit", "/shop/src/cart.ts"],
        ["tool:write", "/tmp/scratch.js"],
        ["assistant", reply.join("\n")],
      ).split("\n"),
    ).toEqual([
      "Asked: Totals are off by a cent. Can you fix it?",
      "Reply: Rounding now happens once per order.",
      "Files: src/cart.ts",
      "Open: Backfill old invoices.",
    ]);
  });

  test.each([
    ["a remark on the way", ["tool:command", "make"], "Midway: The cache is stale."],
    ["an interruption", ["system", "(stopped)"], "Midway: The cache is stale.\nOpen: The user interrupted this work."],
    [
      "a shrug at a notification",
      ["assistant", "An old build finished. No action needed."],
      "Reply: The cache is stale.",
    ],
    ["a subagent's report", ["assistant", "I read nine files.", "a1"], "Reply: The cache is stale."],
    ["a word of thanks", ["user", "Great work, thanks!"], "Reply: The cache is stale."],
    ["a command for the client", ["user", "/model small"], "Reply: The cache is stale."],
  ])("does not take %s for the reply", (_, last, ending) => {
    const summary = summaryOf(["user", "Why is it slow?"], ["assistant", "The cache is stale."], last);
    expect(summary).toBe(`Asked: Why is it slow?\n${ending}`);
  });

  test("skips a long preamble to reach the request", () => {
    const prompt =
      "The export is slow. It was fine in May. We have more rows now. Nobody knows why. Can you profile it?";
    expect(summaryOf(["user", prompt])).toBe("Asked: The export is slow. Can you profile it?");
  });

  test("joins a request to the reply that came a summary later, and to no other", () => {
    const lcm = sandbox();
    const written = transcript(lcm.folder("past"), { cwd: lcm.project });
    written.user("Rework the checkout page.").assistant("The checkout is reworked.").user("Deploy it.");
    written.bash(`make deploy ${"x ".repeat(3000)}`).assistant("It is live.");
    lcm.run(["import", written.file]);
    expect(lcm.json(["describe", written.id])).toMatchObject({
      depth: 1,
      text: expect.stringMatching(/Reply: The checkout is .*\nAsked: Deploy it.\nReply: It is live.$/),
    });
  });

  test.each(["a", " ", "*", "[", "`", ".", "\n", "- ", "😀", "yes "])("is short for a megabyte of %j", (unit) => {
    const huge = unit.repeat(1_000_000);
    const summary = summaryOf(["user", huge], ["tool:edit", huge], ["assistant", huge]);
    expect(summary.length).toBeLessThanOrEqual(1200);
    expect(summary.isWellFormed()).toBe(true);
  });
});
