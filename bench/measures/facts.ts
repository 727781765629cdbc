import assert from "node:assert/strict";
import { DEFAULT_AGENT } from "../../src/agents/index.ts";
import type { Event } from "../../src/domain/event.ts";
import { promote } from "../../src/learn/promote.ts";
import { rebuildIndex } from "../../src/learn/rebuild.ts";
import { NO_DEADLINE } from "../../src/lib/clock.ts";
import type { Project } from "../../src/project/project.ts";
import { type Measure, ms, type Row } from "../measure.ts";
import { Scratch } from "../rig/scratch.ts";
import { fillWithMemories } from "../world/memories.ts";
import { styleRule } from "../world/prose.ts";
import { Random } from "../world/random.ts";
import { repository } from "../world/repository.ts";
import { checkedRules } from "../world/rules.ts";

const MEMORIES = 100_000;
const RULES = 10_000;
const LOCK_LIMIT_MS = 100;

/** Rebuilding the index from the facts, and promoting rules that are all different. */
export const facts: Measure = async (size) => {
  const random = new Random(31);
  const [memories, count] = [size.of(MEMORIES), size.of(RULES)];
  const rebuilding = new Scratch(repository());
  const rebuild = rebuilding.inProject((project) => {
    fillWithMemories(random, project, memories);
    const listing = (): string => JSON.stringify(project.memories.find.all());
    const before = listing();
    project.memories.db.exec("UPDATE memory_state SET index_version = 0; UPDATE memories SET text = ''");
    const rows = timed(rebuilding, project, `Rebuilding ${memories} memories`, 30_000, () =>
      rebuildIndex(project, NO_DEADLINE),
    );
    assert(listing() === before);
    return rows;
  });

  const texts = new Set(checkedRules(count / 2).map(({ text }) => text));
  while (texts.size < count) texts.add(styleRule(random));
  const promoting = new Scratch(repository());
  const promotion = promoting.inProject((project) => {
    const start = Date.now() - count * 1000;
    const occasion = { agent: DEFAULT_AGENT.id, hook: "UserPromptSubmit" };
    const events = [...texts].map((text, index): Event => {
      const observation = { type: "rule", text, certain: true } as const;
      return { ...occasion, key: random.hex(20), sessionId: random.uuid(), at: start + index * 1000, observation };
    });
    project.sidecar.events.add(events);
    return timed(promoting, project, `Promoting ${count} rules`, 5000, () =>
      assert.equal(promote(project).promoted, count),
    );
  });
  return [...rebuild, ...promotion];
};

/** Times some work, and each transaction in it. */
function timed(scratch: Scratch, project: Project, label: string, limitMs: number, work: () => void): Row[] {
  const { db } = project.memories;
  const transaction = db.transaction.bind(db);
  let longest = 0;
  db.transaction = (inner) => {
    const began = performance.now();
    const result = transaction(inner);
    longest = Math.max(longest, performance.now() - began);
    return result;
  };
  const baseline = scratch.emptyNode();
  const started = performance.now();
  work();
  const duration = performance.now() - started;
  return [
    {
      label,
      figures: `${ms(duration)}, ${(duration / baseline).toFixed(0)}× of ${ms(baseline)}`,
      target: { text: `< ${limitMs} ms`, isMet: duration < limitMs },
    },
    {
      label: "  its longest lock",
      figures: ms(longest),
      target: { text: `≤ ${LOCK_LIMIT_MS} ms`, isMet: longest <= LOCK_LIMIT_MS },
    },
  ];
}
