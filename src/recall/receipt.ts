import { findEnforcement } from "../checks/enforcement.ts";
import { NOTICE_PREFIX } from "../domain/injected.ts";
import { getFolder, isRetraction, type Memory, shortId } from "../domain/memory.ts";
import type { Change } from "../learn/writer.ts";
import { clip, oneLine } from "../lib/text.ts";
import type { Project } from "../project/project.ts";
import { GLOBAL } from "../project/registry.ts";

const MAX_NAMED = 3;

/** One line that tells the user which rules were learned or replaced, with the command that undoes it. */
export function formatReceipt(changes: Change[]): string | undefined {
  const memories = changes.map(({ memory }) => memory);
  const replaced = memories.filter(({ supersededBy, origin }) => supersededBy !== undefined && origin !== "model");
  const replacedBy = ({ id }: Memory): Memory | undefined => replaced.find(({ supersededBy }) => supersededBy === id);
  const learned = memories.filter(
    (memory) => memory.status === "active" && (memory.kind === "rule" || replacedBy(memory)?.kind === "rule"),
  );
  if (learned.length === 0) return describeEnded(changes) ?? describeOffer(changes);
  const stores = new Map(changes.map(({ memory, store }) => [memory, store]));
  const describeEnforcement = (memory: Memory): string | undefined =>
    findEnforcement(memory, stores.get(memory) as Project);
  if (learned.length > MAX_NAMED) {
    return `${NOTICE_PREFIX}learned ${learned.length} rules, ${learned.filter((memory) => describeEnforcement(memory) === "enforced").length} of them enforced. See them with: lcm list. Undo one with: lcm forget ID`;
  }

  const quote = ({ text }: Memory): string => `"${clip(oneLine(text), 120 / learned.length)}"`;
  const items = learned.map((memory) => {
    const former = replacedBy(memory);
    const enforcement = describeEnforcement(memory);
    return [
      quote(memory) + describeScope(memory, stores.get(memory)),
      former && `in place of ${quote(former)}`,
      enforcement && `(${enforcement})`,
    ]
      .filter(Boolean)
      .join(" ");
  });
  const ids = learned.map(({ id }) => shortId(id)).join(" ");
  const restore = learned.some(replacedBy) ? " --restore" : "";
  return `${NOTICE_PREFIX}learned ${items.join(", ")}. Undo: lcm forget ${ids}${restore}`;
}

function describeScope(memory: Memory, store?: Project): string {
  if (store?.path === GLOBAL) return " for every project";
  const folder = getFolder(memory.body);
  return folder ? ` for ${oneLine(folder)}/` : "";
}

function describeEnded(changes: Change[]): string | undefined {
  const memories = changes.map(({ memory }) => memory);
  const ended = memories.filter(({ status, supersededBy }) => {
    const successor = memories.find(({ id }) => id === supersededBy);
    // A retraction that is said a second time does not change, so it is not among these.
    return status === "superseded" && supersededBy && (!successor || isRetraction(successor));
  });
  const rules = ended.filter(
    (memory) =>
      memory.kind === "rule" && changes.some((change) => change.memory === memory && change.from === "active"),
  );
  if (rules.length === 0) return undefined;
  return `${NOTICE_PREFIX}ended ${quoteAll(rules)}. Undo: lcm confirm ${rules.map(({ id }) => shortId(id)).join(" ")}`;
}

function describeOffer(changes: Change[]): string | undefined {
  const { memory, challenges } = changes.find((change) => change.challenges) ?? {};
  if (!memory || !challenges) return undefined;
  return `${NOTICE_PREFIX}kept ${quoteAll(challenges)}. To change that for good: lcm confirm ${shortId(memory.id)}`;
}

function quoteAll(memories: Memory[]): string {
  const named = memories
    .slice(0, MAX_NAMED)
    .map(({ text }) => `"${clip(oneLine(text), 120 / Math.min(memories.length, MAX_NAMED))}"`);
  return named.join(", ") + (memories.length > MAX_NAMED ? ` and ${memories.length - MAX_NAMED} more` : "");
}
