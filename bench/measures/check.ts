import assert from "node:assert/strict";
import { storeNote } from "../../src/learn/note.ts";
import { latencyRow, type Measure } from "../measure.ts";
import { isChecked, Payloads } from "../rig/payloads.ts";
import { Server } from "../rig/server.ts";
import { code } from "../world/prose.ts";
import { Random } from "../world/random.ts";
import { checkedRules, contentRules } from "../world/rules.ts";
import { CHECKED_RULES, seededHome } from "../world/store.ts";
import { bash, turn } from "../world/work.ts";

/** A command that always fails is objected to as well, in other words. */
const BY_RULE = /stopped by rule|against the user's rule/;
const ATTEMPTS = 3000;
const LARGE_WRITES = 200;
const LARGE_WRITE_CHARACTERS = 300_000;
/** These come on top of the rules about commands and paths. */
const CONTENT_RULES = 50;

/** PreToolUse in a running server, for commands and edits. One attempt in twenty breaks a rule. */
export const check: Measure = async (size) => {
  const scratch = seededHome(size);
  const rules = checkedRules(CHECKED_RULES);
  const bans = contentRules(CONTENT_RULES);
  scratch.inProject((project) => {
    // The target is about the number of rules, so a smaller store gets all of them too.
    for (const { text } of [...rules.slice(size.of(CHECKED_RULES)), ...bans])
      storeNote(project, { text, origin: "user" });
  });
  const random = new Random(12);
  const payloads = new Payloads(random.uuid(), scratch.project);
  const server = await Server.start(scratch);
  const [all, stopped, pings]: [number[], number[], number[]] = [[], [], []];
  while (all.length < ATTEMPTS) {
    for (const harmless of turn(random, scratch.project).calls.filter(isChecked)) {
      const call = random.chance(0.05) ? bash(random, random.pick(rules).breach) : harmless;
      const { ms, text } = await server.hook(payloads.before(call));
      assert.equal(BY_RULE.test(text), call !== harmless, `Misjudged: ${JSON.stringify(call.input)}`);
      all.push(ms);
      if (call !== harmless) stopped.push(ms);
      pings.push(await server.ping());
    }
  }
  let source = "";
  while (source.length < LARGE_WRITE_CHARACTERS) source += `${code(random, 50)}\n`;
  const timeWrites = async (ending: string, isStopped: boolean): Promise<number[]> => {
    const durations: number[] = [];
    while (durations.length < LARGE_WRITES) {
      const input = { file_path: `${scratch.project}/src/large.ts`, content: source + ending };
      const { ms, text } = await server.hook(payloads.before({ ...bash(random, ""), tool: "Write", input }));
      assert.equal(BY_RULE.test(text), isStopped);
      durations.push(ms);
    }
    return durations;
  };
  const [clean, breaking] = [await timeWrites("", false), await timeWrites(random.pick(bans).breach, true)];
  const unread: number[] = [];
  while (unread.length < LARGE_WRITES) {
    const input = { file_path: `${scratch.project}/large.ts`, old_string: source };
    unread.push((await server.hook(payloads.before({ ...bash(random, ""), tool: "Edit", input }))).ms);
  }
  await server.stop();
  scratch.assertNoFaults();
  return [
    latencyRow(`Warm check, ${rules.length + bans.length} rules`, all, { 95: 2 }),
    latencyRow("  those that were stopped", stopped),
    latencyRow("  a Write of 300 kB", clean, { 95: 10 }),
    latencyRow("  the same, stopped", breaking, { 95: 10 }),
    latencyRow("  baseline: 300 kB, unread", unread),
    latencyRow("  baseline: ping", pings),
  ];
};
