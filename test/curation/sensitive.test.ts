import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { describe, expect, test } from "vitest";
import { session } from "../support/payloads.ts";
import { query, sandbox } from "../support/sandbox.ts";
import { invent } from "../support/secrets.ts";
import { transcript } from "../support/transcripts.ts";

const redacted = (lcm, text, options = {}) => lcm.json(["sensitive", "test", text], options).redacted;
const patternsFile = (lcm) => join(dirname(lcm.databaseFile()), "sensitive-patterns.txt");

describe("patterns", () => {
  test("hold for this project, or with --global for all", () => {
    const lcm = sandbox();
    const elsewhere = { cwd: lcm.folder("blog") };
    lcm.run(["sensitive", "add", "ACME-\\d+"]);
    lcm.run(["sensitive", "add", "--global", "(?i)falcon"]);
    expect(lcm.run(["sensitive", "add", "ACME-\\d+"])).toContain("Already");
    expect(lcm.json(["sensitive", "list"])).toEqual([
      { number: 1, scope: "global", pattern: "(?i)falcon" },
      { number: 2, scope: "project", pattern: "ACME-\\d+" },
    ]);
    expect(redacted(lcm, "Falcon ACME-7")).toBe("[REDACTED] [REDACTED]");
    expect(redacted(lcm, "Falcon ACME-7", elsewhere)).toBe("[REDACTED] ACME-7");
    lcm.run(["sensitive", "remove", "2"]);
    lcm.run(["sensitive", "remove", "(?i)falcon"]);
    expect(lcm.json(["sensitive", "test", "Falcon ACME-7"])).toEqual({ redacted: "Falcon ACME-7", changed: false });
  });

  test("reach a server that is already running", async () => {
    const lcm = sandbox();
    const server = await lcm.mcp();
    await server.hook(session().prompt("Always use tabs"));
    lcm.run(["sensitive", "add", "ACME-\\d+"]);
    await server.hook(session().prompt("Always bill releases to ACME-77"));
    expect(lcm.filesHolding("ACME-77")).toEqual([]);
    expect(lcm.filesHolding("bill releases")).not.toEqual([]);
  });

  test("keep the config's comments", () => {
    const lcm = sandbox();
    const before =
      '{\n  // mine\n  "security": {\n    "sensitivePatterns": [\n      "one1", // first\n    ],\n  },\n}\n';
    const file = lcm.configure(before);
    lcm.run(["sensitive", "add", "--global", "two2"]);
    expect(redacted(lcm, "one1 two2")).toBe("[REDACTED] [REDACTED]");
    expect(readFileSync(file, "utf8")).toMatch(/\/\/ mine.*\/\/ first/s);
  });

  test("may start with #, or be exact text from stdin, which is not echoed", () => {
    const lcm = sandbox();
    const { text, secrets } = invent("{hex:24}+$(");
    lcm.run(["sensitive", "add", "#\\d{6}"]);
    const added = lcm.run(["sensitive", "add", "--literal", "-"], { input: `${text}\n` });
    expect(redacted(lcm, `#123456 ${text}`)).toBe("[REDACTED] [REDACTED]");
    expect(added + lcm.run(["sensitive", "list"]) + lcm.run(["sensitive", "list", "--json"])).not.toContain(secrets[0]);
    expect(lcm.run(["sensitive", "list", "--reveal"])).toContain(secrets[0]);
    lcm.run(["sensitive", "remove", "#\\d{6}"]);
  });

  test.each([
    ["falcon(", "missing closing )"],
    ["falcon(?!ry)", "lookahead"],
    [".*", "most ordinary text"],
    [" ", "empty"],
    ["x".repeat(1001), "1,000"],
  ])("are refused with the cause (%#)", (pattern, cause) => {
    const lcm = sandbox();
    expect(lcm.attempt(["sensitive", "add", pattern])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(cause),
    });
    expect(existsSync(patternsFile(lcm))).toBe(false);
  });

  test("can be found and removed when broken", () => {
    const lcm = sandbox();
    lcm.write(patternsFile(lcm), "\ufeff# mine\r\nfalcon(\r\nACME-\\d+\r\n");
    expect(lcm.attempt(["sensitive", "test", "ACME-7"])).toMatchObject({ status: 1, stdout: "" });
    expect(lcm.json(["sensitive", "list"])[0].problem).toContain("missing closing )");
    lcm.run(["sensitive", "remove", "falcon("]);
    expect(redacted(lcm, "ACME-7")).toBe("[REDACTED]");
    expect(readFileSync(patternsFile(lcm), "utf8")).toContain("# mine");
  });

  test("are not added to a config that cannot be parsed", () => {
    const lcm = sandbox();
    const file = lcm.configure("{ oops");
    expect(lcm.attempt(["sensitive", "add", "--global", "falcon"]).stderr).toContain("cannot be parsed");
    expect(readFileSync(file, "utf8")).toBe("{ oops");
  });
});

describe("patterns as people save them", () => {
  test.each([
    ["a dotted key", '{ "security.sensitivePatterns": ["Falconridge"] }', "Falconridge"],
    ["no section", '{ "SensitivePatterns": ["Falconridge"] }', "Falconridge"],
    ["a repeated section", '{ "security": { "sensitivePatterns": ["Falconridge"] }, "security": {} }', "Falconridge"],
    ["a single backslash before b", '{ "security": { "sensitivePatterns": ["\\bFalconridge\\b"] } }', "Falconridge"],
    ["slashes", { security: { sensitivePatterns: ["/Falcon\\w+/"] } }, "Falconridge"],
    ["slashes and flags", { security: { sensitivePatterns: ["/falconridge/gi"] } }, "FALCONRIDGE"],
    ["a path", { security: { sensitivePatterns: ["/srv/see/"] } }, "/srv/see/"],
    ["composed letters", { security: { sensitivePatterns: ["Z[üö]rich.서울"] } }, "Zürich-서울".normalize("NFD")],
    ["decomposed letters", { security: { sensitivePatterns: ["Zürich".normalize("NFD")] } }, "Zürich"],
  ])("work, and can be removed, with %s", (_, config, text) => {
    const lcm = sandbox();
    lcm.configure(config);
    expect(redacted(lcm, `cafe\u0301 see ${text} now`)).toBe("cafe\u0301 see [REDACTED] now");
    lcm.run(["sensitive", "remove", "1"]);
    expect(lcm.json(["sensitive", "list"])).toEqual([]);
  });

  test.each([
    ["UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le"), "Save it as UTF-8"],
    ["UTF-16 without a BOM", (text) => Buffer.from(text, "utf16le").swap16(), "Save it as UTF-8"],
    ["Windows-1252", (text) => Buffer.from(text, "latin1"), "Save it as UTF-8"],
  ])("hold up capture and name the cause in %s", (_, encode, cause) => {
    const lcm = sandbox();
    for (const [file, text] of [
      [patternsFile(lcm), "Zürich\r\n"],
      [join(lcm.data, "config.json"), '{ "security": { "sensitivePatterns": ["Zürich"] } }'],
    ]) {
      writeFileSync(lcm.write(file, ""), encode(text));
      expect(lcm.hook(session().start()).systemMessage).toContain(cause);
      lcm.hook(session().prompt("Always deploy to Zürich."));
      expect(lcm.filesHolding("deploy to")).toEqual([]);
      expect(lcm.attempt(["doctor"]).stdout).toContain(cause);
      lcm.write(file, "");
    }
  });
});

describe("a new pattern", () => {
  test.each([
    ["added here", (lcm) => lcm.run(["sensitive", "add", "Falconridge"])],
    ["added everywhere", (lcm) => lcm.run(["sensitive", "add", "--global", "Falconridge"])],
    ["saved by hand beside a broken one", (lcm) => lcm.write(patternsFile(lcm), "oops(\nFalconridge\n")],
  ])("%s hides stored text in every output at once", async (how, addPattern) => {
    const lcm = sandbox();
    const server = await lcm.mcp();
    const past = transcript(lcm.folder("past"), { cwd: lcm.project })
      .user("Tune the gears of Falconridge today. Never use npm, because Falconridge forbids it.")
      .assistant(`${"Gears turn. ".repeat(40)}and so on: Falconridge is tuned.`);
    lcm.run(["import", past.file]);
    lcm.run(["store", "--global", "Always greet Falconridge politely."]);
    await server.call("lcm_store", { text: "The gears of Falconridge need whale oil", tags: ["Falconridge"] });
    lcm.hook(session().prompt("Always use tabs for Falconridge."));
    const ids = lcm.memories().map(({ id }) => id);
    const nodes = lcm.json(["grep", "gears"]).episodic.map(({ id }) => id);

    addPattern(lcm);
    const live = session();
    const outputs = [
      await server.hook(live.start()),
      await server.hook(live.attempt("Bash", { command: "npm install" })),
      await server.call("lcm_search", { query: "gears falcon" }),
      await server.call("lcm_expand", { nodeId: nodes.at(-1), depth: 9 }),
      ...[["list"], ["search", "greet"], ["grep", "gears"]].map((args) => lcm.json(args)),
      ...ids.map((id) => lcm.json(["why", id])),
      lcm.run(["expand", nodes[0]]),
    ];
    if (!how.includes("broken")) {
      outputs.push(lcm.json(["export"]), await server.hook(session().prompt("Never use tabs for Falconridge.")));
    }
    for (const output of outputs.map((value) => JSON.stringify(value))) {
      expect(output).toContain("[REDACTED]");
      expect(output).not.toContain("Falc");
    }
    expect(lcm.run(["describe", nodes[0]])).not.toContain("Falc");
  });

  test("hides a match that was cut short or split in two, and its removal loses nothing", () => {
    const lcm = sandbox();
    const past = transcript(lcm.folder("past"), { cwd: lcm.project });
    lcm.run(["import", past.user(`Look: <<${"plum7 ".repeat(600)}>> done`).assistant("Almonds.").file]);
    lcm.run(["store", "The plan was to move Project Her…"]);
    lcm.write(patternsFile(lcm), "<<.*>>\nProject Heron\n");
    expect(lcm.memories()).toMatchObject([{ text: "The plan was to move [REDACTED]" }]);
    const { episodic } = lcm.json(["search", "done", "--scope", "messages"]);
    expect(episodic).toMatchObject([{ snippet: "Look: [REDACTED] done" }]);
    expect(lcm.run(["expand", episodic[0].id])).not.toContain("plum7");
    lcm.write(patternsFile(lcm), "");
    expect(lcm.run(["expand", episodic[0].id])).toContain("plum7");
  });
});

describe("scrubbing", () => {
  const WORD = "zq7falcon9";
  const PATTERN = "zq\\dfalcon\\d";

  function indexedWords(file) {
    const db = new DatabaseSync(file);
    const words = ["memory_index", "passage_index", "summary_index"].flatMap((index) => {
      db.exec(`CREATE VIRTUAL TABLE temp.of_${index} USING fts5vocab(main, ${index}, row)`);
      return db.prepare(`SELECT term FROM of_${index}`).all();
    });
    db.close();
    return words.map(({ term }) => term);
  }

  test("leaves no half of a match that was cut short", () => {
    const lcm = sandbox();
    const live = session();
    lcm.run(["store", "The plan was to move Project Her…"]);
    for (const padding of ["", "to be "]) lcm.hook(live.approved(`# Move ${padding}${"QZXJ-204817 ".repeat(30)}`));
    lcm.hook(live.end());
    expect(lcm.filesHolding("QZX")).not.toEqual([]);
    for (const pattern of ["Project Heron", "[A-Z]{4}-\\d{6}"]) lcm.run(["sensitive", "add", pattern]);
    lcm.run(["sensitive", "scrub"]);
    expect(["Project Her…", "QZX"].flatMap(lcm.filesHolding)).toEqual([]);
  });

  test("leaves the text in no byte, beside a running server, and everything else whole", async () => {
    const lcm = sandbox();
    const server = await lcm.mcp();
    const live = session();
    const long = `${"Some filler. ".repeat(300)}${WORD} ${"More filler. ".repeat(300)}The end.`;
    const past = transcript(lcm.folder("past"), { cwd: lcm.project })
      .user(`Always deploy to the ${WORD} cluster`)
      .assistant(long)
      .user(`Summary: we moved to ${WORD}`, { isCompactSummary: true })
      .assistant("Almonds come last.");
    lcm.run(["import", past.file]);
    await server.hook(live.ran(`git commit -m "Move to ${WORD}"`));
    await server.call("lcm_store", { text: `Keys are with ${WORD}`, tags: [WORD] });
    lcm.hook(live.stop());
    query(lcm.sidecarFile(), "INSERT INTO error_log (hook, error) VALUES ('Stop', ?)", `no ${WORD}`);
    const [{ id: edited }] = [lcm.json(["store", "The vault is locked."])].flat();
    for (const text of [`The vault was ${WORD}`, "The vault is shut."]) lcm.run(["edit", edited, text]);
    lcm.write(join(lcm.data, "logs", "events.log"), `${JSON.stringify({ hook: "Stop", error: `no ${WORD}` })}\n`);
    const [{ data }] = query(lcm.sidecarFile(), "SELECT data FROM events WHERE type = 'git'");
    lcm.write(join(lcm.sidecarFile().replace(/db$/, "spool"), "1.json"), `[${data}]`);

    expect(lcm.run(["sensitive", "add", PATTERN])).toContain("lcm sensitive scrub");
    expect(indexedWords(lcm.databaseFile())).toContain(WORD);
    expect(lcm.run(["sensitive", "scrub"])).toMatch(/Scrubbed 3 memories, \d messages/);

    expect(lcm.filesHolding("falcon9")).toEqual([]);
    expect(indexedWords(lcm.databaseFile())).not.toContain(WORD);
    expect(query(lcm.databaseFile(), "PRAGMA integrity_check")).toEqual([{ integrity_check: "ok" }]);
    const passages = query(lcm.databaseFile(), "SELECT text FROM passages ORDER BY place").map(({ text }) => text);
    expect(passages.join("")).toContain(long.replace(WORD, "[REDACTED]"));
    expect(lcm.json(["search", "almonds"]).episodic).toContainEqual(
      expect.objectContaining({ id: expect.stringMatching(/^msg_/) }),
    );

    await server.hook(session().prompt(`Always deploy to the ${WORD} cluster`));
    lcm.run(["import", past.user("Walnuts came later.").file]);
    expect(lcm.json(["search", "walnuts"]).episodic).toContainEqual(
      expect.objectContaining({ id: expect.stringMatching(/^msg_/) }),
    );
    const rules = lcm.memories("all").filter(({ kind }) => kind === "rule");
    expect(rules.map(({ text }) => text)).toEqual(["Always deploy to the [REDACTED] cluster"]);
    expect(lcm.filesHolding("falcon9")).toEqual([]);
  });

  test("finds a match that lies across two passages", () => {
    const lcm = sandbox();
    const past = transcript(lcm.folder("past"), { cwd: lcm.project });
    lcm.run(["import", past.user(`Look: <<${"plum7 ".repeat(600)}>> done`).assistant("Almonds.").file]);
    lcm.run(["sensitive", "add", "--scrub", "<<.*>>"]);
    expect(lcm.filesHolding("plum7")).toEqual([]);
    expect(lcm.json(["grep", "done"]).episodic[0].snippet).toContain("Look: [REDACTED] done");
  });

  test("with --global covers every project, and names what it could not rewrite", () => {
    const lcm = sandbox();
    const blog = lcm.folder("blog");
    for (const args of [[], ["--global"], ["--project", blog]]) lcm.run(["store", `Ask ${WORD} first`, ...args]);
    const damaged = lcm.write(`${lcm.databaseFile(blog)}.damaged-1`, WORD);
    expect(lcm.run(["sensitive", "add", "--global", "--scrub", PATTERN])).toContain(damaged);
    expect(lcm.filesHolding("falcon9")).toEqual([damaged]);
  });

  test("fails aloud for a database that cannot be read, and still scrubs the other", () => {
    const lcm = sandbox();
    lcm.run(["store", `Ask ${WORD} first`]);
    lcm.write(lcm.sidecarFile(), "noise ".repeat(1000));
    const { status, stderr } = lcm.attempt(["sensitive", "add", "--scrub", PATTERN]);
    expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringContaining("Not fully scrubbed") });
    expect(lcm.filesHolding("falcon9")).toEqual([]);
  });
});
