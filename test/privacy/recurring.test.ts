import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Home } from "../../src/lib/home.ts";
import { createRedactor } from "../../src/lib/privacy/redact.ts";
import { createSessionRedactor } from "../../src/project/session-secrets.ts";
import { recordedSession } from "../recovery/support.ts";
import { query, sandbox } from "../support/sandbox.ts";

const PASSWORD = "k9;Xq2mTz81";
const TAIL = "Xq2mTz81";

/** Each text goes to a new redactor, as it would in separate hook processes. */
function inSession(box, sessionId = "one") {
  return (text) => createSessionRedactor(new Home(box.data), sessionId, createRedactor([]))(text);
}

test.each([
  [PASSWORD, "I used ‹›, and ./connect -p‹› worked; see /x?q=‹k9%3BXq2mTz81›"],
  ["БерёзаКлён2031", "Вхожу с ‹›."],
  ["correct horse battery staple", "I typed ‹› there"],
  ["swordfish", "Try `‹›`"],
  ["swordfish", "I logged in with ‹›"],
  ["swordfish", "Add swordfish to the menu"],
  ["postgres", "Log in to `postgres` as postgres"],
  ["plum77", "plum777 and aplum77 are other words"],
])("after the password %s: %s", (password, template) => {
  const box = sandbox();
  const redact = inSession(box);
  expect(redact(`the password is ${password}`)).toBe("the password is [REDACTED]");
  const text = template.replace(/‹(.*?)›/g, (_, spelling) => spelling || password);
  expect(redact(text)).toBe(template.replace(/‹.*?›/g, "[REDACTED]"));
  expect(inSession(box, "another")(text)).toBe(text);
});

test("a value is kept only as its length and 20 bits, until its session is purged", () => {
  const box = sandbox();
  const { live, written } = recordedSession(box);
  box.hook(live.prompt(`Always connect with DB_PASSWORD=${PASSWORD}`));
  const folder = join(box.data, "redacted");
  const [, entry] = readFileSync(join(folder, readdirSync(folder)[0]), "utf8").split("\n");
  const [length, hash] = entry.split(" ").map(Number);
  expect(length).toBe(PASSWORD.length);
  expect(Math.abs(hash)).toBeLessThanOrEqual(2 ** 19);
  box.run(["purge", "--session", written.id, "--yes"]);
  expect(readdirSync(folder)).toEqual([]);
});

test("hooks, the warm server and a transcript read in slices all hide what one of them redacted", async () => {
  const box = sandbox();
  const server = await box.mcp();
  const { live, written } = recordedSession(box);
  await server.hook(live.ran("ls"));
  box.hook(live.prompt(`DB_PASSWORD=${PASSWORD}`));
  await server.hook(live.ran(`./walnut '${PASSWORD}'`));
  box.hook(live.prompt(`Always start the almond job with ${PASSWORD}`));
  for (const reply of [`The pecan login takes ${PASSWORD}.`, `So does hazelnut: ${PASSWORD}`]) {
    written.assistant(reply);
    box.hook(live.stop());
  }
  for (const word of ["walnut", "almond", "pecan", "hazelnut"]) expect(box.filesHolding(word)).not.toEqual([]);
  expect(box.filesHolding(TAIL)).toEqual([]);
});

test("so does an import, of a password that was the answer to a question", () => {
  const box = sandbox();
  const { written } = recordedSession(box);
  written
    .assistant("What is the password?")
    .user(PASSWORD)
    .assistant(`Trying ${PASSWORD} on pecan`)
    .bash(`./go '${PASSWORD}'`);
  box.run(["import", written.file]);
  expect(box.filesHolding("pecan")).not.toEqual([]);
  expect(box.filesHolding(TAIL)).toEqual([]);
});

test("a prompt counts once, whether its secret was known before it or only after", () => {
  const box = sandbox();
  const { live, written } = recordedSession(box);
  for (const prompt of ["Always tag builds with plum77x", "the password is plum77x", "Never print plum77x in logs"]) {
    box.hook(live.prompt(prompt));
    written.user(prompt);
  }
  const keys = () => query(box.sidecarFile(), "SELECT key FROM events ORDER BY key");
  const before = keys();
  box.hook(live.stop());
  expect(box.json(["grep", "builds"])).not.toEqual([]);
  expect(keys()).toEqual(before);
});

test("a value that a session redacted is redacted in a note", () => {
  const box = sandbox();
  const { live } = recordedSession(box);
  box.hook(live.prompt(`the password is ${PASSWORD}`));
  box.run(["store", `The walnut host takes ${PASSWORD} for now`]);
  expect(box.memories().map(({ text }) => text)).toEqual(["The walnut host takes [REDACTED] for now"]);
  expect(box.filesHolding(TAIL)).toEqual([]);
});
