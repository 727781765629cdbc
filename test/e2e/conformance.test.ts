// The same stories in every real client. A client joins with one file in `drivers/`.
import { chmodSync, existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { processesIn } from "./client.ts";
import type { Driver } from "./driver.ts";

const DRIVERS = Object.values(import.meta.glob<Driver>("./drivers/*.ts", { eager: true, import: "driver" }));

const SEED = `#!/bin/sh
[ "$1" = --create-schema ] || { echo "Error: ENOSCHEMA the schema does not exist" >&2; exit 1; }
`;

/** The texts that lcm has given the model at the start of a context. */
const findBlocks = (shown) => (shown.match(/<learned-insights[\s\S]*?<\/learned-insights>/g) ?? []).join("\n");

function repository() {
  const box = sandbox();
  box.git(box.project, "init", "-q");
  return box;
}

async function installIn(box, driver) {
  const client = await driver.connect(box);
  await client.install();
  return client;
}

/** A session's first prompt may be a script's, so each story has a greeting first. */
async function startTalking(client) {
  const session = await client.start();
  await session.prompt("Hello.", ["Hello."]);
  return session;
}

test.each(DRIVERS)("in $name, what one session teaches reaches the next, and is counted once", async (driver) => {
  const box = repository();
  const client = await installIn(box, driver);
  chmodSync(box.write(join(box.project, "seed.sh"), SEED), 0o755);
  const quote = "amounts live in cents around these parts";

  const first = await startTalking(client);
  await first.prompt("Never edit files in vendor/.", ["Understood."]);
  await first.prompt("Always write commit messages in the imperative.", ["Understood."]);
  await first.prompt(`Oh, ${quote}`, [client.callLcm("lcm_learn", { quote }), "Noted."]);
  expect(client.lastShown()).toMatch(/(Learned|Already known) as rule/);
  const seed = client.shell("./seed.sh");
  await first.prompt("Fill the database.", [seed, client.shell("./seed.sh --create-schema"), "Filled."]);
  await first.compact();
  await first.prompt("Carry on.", ["Carrying on."]);
  expect(findBlocks(client.lastShown())).toContain("vendor/");
  await first.end();

  box.write(join(box.project, driver.instructionFile), "- Always write commit messages in the imperative.\n");
  const second = await startTalking(client);
  expect(findBlocks(client.lastShown())).toContain("live in cents");
  expect(findBlocks(client.lastShown())).not.toContain("imperative");
  const [vendored, own] = ["vendor/patch.js", "src/patch.js"].map((path) => join(box.project, path));
  await second.prompt("Go on.", [client.writeFile(vendored, "one"), client.writeFile(own, "one"), "Done."]);
  expect([vendored, own].map((file) => existsSync(file))).toEqual([false, true]);
  expect(client.lastShown()).toMatch(/the user said: \W{0,4}Never edit files in vendor/);
  await second.prompt("Start afresh.", [seed, "I know this one."]);
  expect(client.lastShown().split("Start afresh.").at(-1)).toContain("./seed.sh --create-schema");
  await second.end();

  const leftOver = () => processesIn(box.home).filter(({ command }) => command.includes("lcm.cjs"));
  await expect.poll(leftOver, { timeout: 30_000 }).toEqual([]);
  const listSources = () => box.memories().map(({ text, sources }) => `${sources.length} ${text}`);
  const learnedLive = listSources().sort();
  box.run(["import"]);
  expect(listSources().sort()).toEqual(learnedLive);
  expect(learnedLive).toContainEqual(expect.stringMatching(/^1 Never edit files in vendor/));
  expect(box.json(["sessions"]).map(({ agent }) => agent)).toEqual([driver.id, driver.id]);
  expect(box.json(["doctor"]).checks.filter(({ status }) => status === "fail")).toEqual([]);
  expect(client.listFaults()).toEqual([]);
});

test("a rule said to one agent starts and stops the others, which can search that conversation", async () => {
  const box = repository();
  const topics = [
    { folder: "vendor", animal: "heron", place: "Lisbon" },
    { folder: "generated", animal: "badger", place: "Oslo" },
    { folder: "legacy", animal: "walrus", place: "Quito" },
  ];
  const agents = [];
  for (const [index, driver] of DRIVERS.entries()) {
    agents.push({ ...driver, ...topics[index], client: await installIn(box, driver) });
  }

  for (const { client, folder, animal, place } of agents) {
    const session = await startTalking(client);
    await session.prompt(`Never edit files in ${folder}/.`, ["Understood."]);
    await session.prompt("Which server is slow?", [`The ${animal} server in ${place}.`]);
    await session.end();
  }

  for (const { client, id } of agents) {
    const session = await startTalking(client);
    for (const { folder, animal, place } of agents.filter((other) => other.id !== id)) {
      expect(findBlocks(client.lastShown()), id).toContain(`Never edit files in ${folder}/`);
      const file = join(box.project, folder, "patch.js");
      await session.prompt("Go on.", [client.writeFile(file, "one"), "Stopped."]);
      expect(existsSync(file), id).toBe(false);
      await session.prompt("Look it up.", [client.callLcm("lcm_search", { query: animal }), "Found."]);
      expect(client.lastShown().split("Look it up.").at(-1), id).toContain(place);
    }
    await session.end();
    expect(client.listFaults()).toEqual([]);
  }

  const rows = box.run(["list", "--kind", "rule"]).split("\n");
  for (const { name, folder } of agents) {
    const row = rows.find((line) => line.includes(`${folder}/`));
    expect(row).toContain(`[${name}]`);
    expect(box.run(["why", row.slice(0, 8)])).toContain(` in ${name}`);
    expect(box.run(["sessions"])).toContain(name);
  }
});
