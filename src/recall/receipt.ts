import { NOTICE_PREFIX } from "../domain/injected.ts";
import { type Memory, shortId } from "../domain/memory.ts";
import type { Change } from "../learn/writer.ts";
import { clip, oneLine } from "../lib/text.ts";

const MAX_NAMED = 3;

/** One line that tells the user which rules were learned or replaced, with the command that undoes it. */
export function receipt(changes: Change[]): string | undefined {
  const memories = changes.map(({ memory }) => memory);
  const replaced = memories.filter(({ supersededBy, origin }) => supersededBy !== undefined && origin !== "model");
  const replacedBy = ({ id }: Memory): Memory | undefined => replaced.find(({ supersededBy }) => supersededBy === id);
  const learned = memories.filter(
    (memory) => memory.status === "active" && (memory.kind === "rule" || replacedBy(memory)?.kind === "rule"),
  );
  if (learned.length === 0) return undefined;
  if (learned.length > MAX_NAMED) {
    return `${NOTICE_PREFIX}learned ${learned.length} rules. See them with: lcm list. Undo one with: lcm forget ID`;
  }

  const quote = ({ text }: Memory): string => `"${clip(oneLine(text), 120 / learned.length)}"`;
  const items = learned.map((memory) => {
    const former = replacedBy(memory);
    return former ? `${quote(memory)} in place of ${quote(former)}` : quote(memory);
  });
  const ids = learned.map(({ id }) => shortId(id)).join(" ");
  const restore = learned.some(replacedBy) ? " --restore" : "";
  return `${NOTICE_PREFIX}learned ${items.join(", ")}. Undo: lcm forget ${ids}${restore}`;
}
