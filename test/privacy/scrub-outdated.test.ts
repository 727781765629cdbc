import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { REDACTION_VERSION } from "../../src/lib/privacy/redact.ts";
import { recordedSession } from "../recovery/support.ts";
import { session } from "../support/payloads.ts";
import { query, sandbox } from "../support/sandbox.ts";

const TAIL = "Xq2mTz81";
const versionFile = (box) => join(dirname(box.databaseFile()), "redaction-version.txt");

/** A store in which an older release cut a password short at its `;`, and kept it where it had no label. */
function leakyStore() {
  const box = sandbox();
  const { live, written } = recordedSession(box);
  box.hook(live.ran("./walnut LEAK"));
  written.assistant(`The pecan login takes k9;${TAIL}`);
  box.hook(live.stop());
  query(box.sidecarFile(), `UPDATE events SET data = replace(data, 'LEAK', 'DB_PASSWORD=[REDACTED];${TAIL}')`);
  rmSync(versionFile(box), { force: true });
  expect(box.filesHolding(TAIL).length).toBeGreaterThan(1);
  return box;
}

test("a session start has an older release's leak erased in the background", async () => {
  const box = leakyStore();
  box.hook(session().start());
  await expect.poll(() => readFileSync(versionFile(box), "utf8"), { timeout: 25_000 }).toMatch(/^\d+$/);
  // The process may still be closing its files.
  await expect.poll(() => box.filesHolding(TAIL)).toEqual([]);
  for (const word of ["walnut", "pecan"]) await expect.poll(() => box.filesHolding(word).length).toBeGreaterThan(0);
}, 30_000);

test("a scrub that was killed is done again, and a finished one is not", () => {
  const box = leakyStore();
  writeFileSync(versionFile(box), String(REDACTION_VERSION));
  box.run(["promote"]);
  expect(box.filesHolding(TAIL)).not.toEqual([]);
  writeFileSync(versionFile(box), "unfinished");
  box.run(["promote"]);
  expect(box.filesHolding(TAIL)).toEqual([]);
});

test("until it is erased, an older release's leak is in no output", () => {
  const box = sandbox();
  box.run(["store", "Always use LEAK for the VPN."]);
  query(
    box.databaseFile(),
    `UPDATE memories SET text = replace(text, 'LEAK', 'pw: ${TAIL}'), body = replace(body, 'LEAK', 'pw: ${TAIL}')`,
  );
  const readAll = () => JSON.stringify([box.run(["list"]), box.hook(session().subagentStart())]);
  expect(readAll()).toContain(TAIL);
  rmSync(versionFile(box));
  expect(readAll().match(/pw: \[REDACTED]/g)).toHaveLength(2);
  expect(readAll()).not.toContain(TAIL);
});
