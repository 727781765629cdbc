import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { doctor, noise, recordedSession } from "../test/recovery/support.ts";
import { session } from "../test/support/payloads.ts";
import { sandbox } from "../test/support/sandbox.ts";
import { dice, expectSound, report, sized } from "./trial.ts";

const ROUNDS = sized(30, 2);
const PACKAGES = 150;
const PAGE = 4096;

test("--fix makes a sound store of any mix of ruined pages, and loses and doubles nothing", () => {
  const box = sandbox();
  const { below } = dice("damage");
  const { written } = recordedSession(box);
  for (let index = 0; index < PACKAGES; index++)
    written.bash(`npm install part-${index}`).assistant(`Part ${index} is in.`);
  box.run(["import"]);
  rmSync(written.file);
  const files = [box.sidecarFile(), box.databaseFile()];
  const originals = files.map((file) => readFileSync(file));
  const known = box.memories().map(({ text }) => text);
  let kept = 0;

  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, file] of files.entries()) {
      const bytes = Buffer.from(originals[index]);
      // Never the first page, whose loss the other trials cover.
      for (let count = 1 + below(4); count > 0; count--) {
        noise(PAGE, `${round} ${count}`).copy(bytes, PAGE * (1 + below(bytes.length / PAGE - 1)));
      }
      for (const suffix of ["-wal", "-shm"]) rmSync(file + suffix, { force: true });
      for (const name of readdirSync(dirname(file))) if (name.includes(".damaged-")) rmSync(`${dirname(file)}/${name}`);
      writeFileSync(file, bytes);
    }
    if (round % 2) box.hook(session().start());
    expect(doctor(box, "--fix").troubles).not.toMatch(/"Storage"/);
    expectSound(box);
    const memories = box.memories("all");
    expect(memories.filter(({ text, sources }) => !known.includes(text) || sources.length > 1)).toEqual([]);
    expect(memories.map(({ text }) => text).sort()).toEqual(known.toSorted());
    kept += memories.length;
  }
  report("Damage", `${ROUNDS} rounds of ruined pages in both databases: ${kept} of ${ROUNDS * PACKAGES} memories kept`);
});
