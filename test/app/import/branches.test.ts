import { randomUUID } from "node:crypto";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { recordedSession } from "../../recovery/support.ts";
import { session } from "../../support/payloads.ts";
import { contextOf, sandbox } from "../../support/sandbox.ts";
import { transcript } from "../../support/transcripts.ts";

const messagesUnder = (node) => (node.kind === "message" ? [node] : node.sources.flatMap(messagesUnder));
const messagesIn = (box, id) => messagesUnder(box.json(["expand", id, "--depth", "9"]));

/** Writes records that name their parents. `turn` returns the id of its last record, which a rewind can go back to. */
function linked(written) {
  let last = null;
  const add = (type, fields) => {
    const uuid = randomUUID();
    written.record(type, { uuid, parentUuid: last, ...fields });
    last = uuid;
  };
  return {
    add,
    rewindTo(id) {
      last = id;
    },
    turn(prompt, reply) {
      add("user", { message: { role: "user", content: prompt } });
      add("assistant", { message: { role: "assistant", content: [{ type: "text", text: reply }] } });
      add("system", { subtype: "turn_duration" });
      return last;
    },
  };
}

describe.each(["at once", "turn by turn"])("a rewind that is read %s", (pace) => {
  function setUp() {
    const box = sandbox();
    const { written, live } = recordedSession(box);
    const chain = linked(written);
    const turn = (prompt, reply) => {
      const id = chain.turn(prompt, reply);
      if (pace === "at once") return id;
      // The hook reports a prompt a moment after the transcript's time for it.
      const { timestamp } = JSON.parse(readFileSync(written.file, "utf8").trim().split("\n").at(-3));
      box.hook(live.prompt(prompt), { now: Date.parse(timestamp) + 30 });
      box.hook(live.stop(), { now: Date.parse(timestamp) + 2500 });
      return id;
    };
    const abandoned = () => {
      box.hook(live.end());
      return messagesIn(box, written.id).flatMap(({ role, text, isAbandoned }) =>
        isAbandoned && role === "user" ? text : [],
      );
    };
    return { box, written, chain, turn, abandoned };
  }

  test("leaves the abandoned branch out of summaries, and marks it in search, also once restored", () => {
    const { box, written, chain, turn, abandoned } = setUp();
    const kept = turn("Why is billing slow?", "The invoice query scans the table.");
    turn("Port billing to MongoDB.", "Billing now runs on MongoDB.");
    chain.rewindTo(kept);
    turn("Add an index to the invoice table.", "The index makes it fast.");
    expect(abandoned()).toEqual(["Port billing to MongoDB."]);
    rmSync(written.file);
    for (const isLost of [false, true]) {
      if (isLost) rmSync(box.databaseFile());
      for (const summary of [contextOf(box.hook(session().start())), box.json(["describe", written.id]).text]) {
        expect(summary).toContain("Add an index");
        expect(summary).not.toContain("MongoDB");
      }
      for (const command of ["search", "grep"]) {
        expect(box.json([command, "MongoDB"]).episodic).toMatchObject([{ isAbandoned: true }, { isAbandoned: true }]);
      }
    }
    expect(box.run(["search", "MongoDB"])).toContain("user (rewound)");
  });

  test.each([
    ["Why is billing slow?", ["Always use npm."]],
    ["From now on use pnpm, never npm.", ["Use pnpm, never npm."]],
  ])("takes its rules back, unless they are typed again: %s", (retyped, rules) => {
    const { box, chain, turn, abandoned } = setUp();
    const kept = turn("Always use npm.", "Fine.");
    turn("From now on use pnpm, never npm.", "Fine.");
    chain.rewindTo(kept);
    turn(retyped, "Fine.");
    expect(abandoned()).toHaveLength(1);
    expect(box.memories().flatMap(({ kind, text }) => (kind === "rule" ? text : []))).toEqual(rules);
  });

  test("may reach the first prompt, or be followed by a record that is no prompt", () => {
    const { chain, turn, abandoned } = setUp();
    turn("One?", "Yes.");
    chain.rewindTo(null);
    const kept = turn("Two?", "Yes.");
    turn("Three?", "Yes.");
    chain.rewindTo(kept);
    chain.add("user", { isMeta: true, message: { role: "user", content: "Caveat: local commands follow." } });
    turn("Four?", "Yes.");
    expect(abandoned()).toEqual(["One?", "Three?"]);
  });

  test("is not seen in a compaction or a missing parent", () => {
    const { chain, turn, abandoned } = setUp();
    turn("One?", "Yes.");
    chain.add("system", { subtype: "compact_boundary", parentUuid: null });
    turn("Two?", "Yes.");
    chain.rewindTo(randomUUID());
    turn("Three?", "Yes.");
    expect(abandoned()).toEqual([]);
  });
});

test.each(["hooks", "an import"])("%s put subagents, a workflow's too, where they happened", (route) => {
  const box = sandbox();
  const { written, live } = recordedSession(box);
  const subagents = join(written.file.replace(/\.jsonl$/, ""), "subagents");
  const delegate = (folder, agentId) => {
    const { timestamp } = JSON.parse(readFileSync(written.file, "utf8").trim().split("\n").at(-1));
    const common = { sessionId: written.id, isSidechain: true, agentId, timestamp };
    transcript(folder, { cwd: box.project, id: `agent-${agentId}`, ...common }).assistant(`Report ${agentId}.`);
  };
  written.user("Audit the shop.");
  delegate(join(subagents, "workflows", "wf_1"), "z");
  written.assistant("Halfway.");
  delegate(subagents, "a");
  written.assistant("Done.");
  if (route === "hooks") box.hook(live.stop());
  else box.run(["import"]);
  const texts = messagesIn(box, written.id).map(({ text }) => text);
  expect(texts).toEqual(["Audit the shop.", "Report z.", "Halfway.", "Report a.", "Done."]);
});

test("a notice of the client's is kept, but is not the agent's reply", () => {
  const box = sandbox();
  const { written } = recordedSession(box);
  written.user("Why is billing slow?").assistant("The query scans the table.");
  written.record("assistant", {
    message: { model: "<synthetic>", content: [{ type: "text", text: "Out of credit." }] },
  });
  box.run(["import"]);
  expect(box.json(["describe", written.id]).text).toBe(
    "Asked: Why is billing slow?\nReply: The query scans the table.",
  );
  expect(messagesIn(box, written.id).at(-1)).toMatchObject({ role: "system", text: "Out of credit." });
});

describe("with a fork", () => {
  function setUp() {
    const box = sandbox();
    const parent = recordedSession(box)
      .written.user("Always mention zanzibar in commits.")
      .assistant("Noted: zanzibar.");
    const fork = transcript(join(parent.file, ".."), { cwd: box.project, daysAgo: 0.005 });
    fork.record("queue-operation", { uuid: undefined });
    writeFileSync(fork.file, readFileSync(parent.file, "utf8").replaceAll(parent.id, fork.id), { flag: "a" });
    fork.user("Always mention timbuktu in reviews.").assistant("Noted: timbuktu.");
    return { box, parent, fork };
  }

  test.each(["was never read", "was read later", "has since been deleted"])(
    "that was read first, purging a parent whose transcript %s erases its words there too",
    (fate) => {
      const { box, parent, fork } = setUp();
      box.run(["import", fork.file]);
      if (fate !== "was never read") box.run(["import", parent.file]);
      if (fate === "has since been deleted") rmSync(parent.file);
      box.run(["purge", "--session", parent.id, "--yes"]);
      expect(box.filesHolding("zanzibar")).toEqual([]);
      rmSync(box.databaseFile());
      box.run(["import"]);
      expect(box.filesHolding("zanzibar")).toEqual([]);
      expect(messagesIn(box, fork.id)).toHaveLength(2);
      expect(box.memories().map(({ text }) => text)).toEqual(["Always mention timbuktu in reviews."]);
    },
  );

  test("purging the fork leaves its parent whole", () => {
    const { box, parent, fork } = setUp();
    box.run(["import"]);
    box.run(["purge", "--session", fork.id, "--yes"]);
    expect([box.filesHolding("timbuktu"), messagesIn(box, parent.id).length]).toEqual([[], 2]);
  });

  test("purging the project covers transcripts that were never read, and no later session", () => {
    const { box } = setUp();
    box.run(["store", "Always use tabs."]);
    box.run(["purge", "--yes"]);
    const later = transcript(box.folder("inbox"), { cwd: box.project, daysAgo: 0 }).user("What now?");
    box.run(["import"]);
    box.run(["import", later.file]);
    expect([box.filesHolding("zanzibar"), box.json(["stats"]).archive.messages]).toEqual([[], 1]);
  });
});
