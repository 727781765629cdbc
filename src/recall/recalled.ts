import type { Event } from "../domain/event.ts";
import type { MemoryOutcome } from "../domain/fact.ts";
import type { HookContext } from "../domain/hook-event.ts";
import { type Memory, ORIGINS, withFolder } from "../domain/memory.ts";
import { mayOverrule } from "../learn/compare.ts";
import { findRelatives } from "../learn/deduplicate.ts";
import { type Change, writeMemories } from "../learn/writer.ts";
import { fingerprint } from "../lib/text.ts";
import type { Project } from "../project/project.ts";

/** A memory, with the store that holds it: the project's own or the global one. */
export interface StoredMemory {
  memory: Memory;
  store: Project;
}

/** Text for the model, and the memories in it. */
export interface RecallText {
  text: string;
  shown: StoredMemory[];
}

/** A context is a session's main agent since its last compaction, or one of its subagents. */
export type Context = Pick<HookContext, "sessionId" | "subagentId" | "isPrivate">;

const shownMark = ({ subagentId = "" }: Context): string => `shown:${subagentId}`;

/** Looks in each store that holds here, and leaves out what another of them overrides. */
export function recallFrom(project: Project, lookUp: (store: Project) => Memory[]): StoredMemory[] {
  return project.stores
    .flatMap((store) => lookUp(store).map((memory) => ({ memory, store })))
    .filter((item) => !isOverridden(project, item));
}

/**
 * Whether another store repeats or contradicts a memory with more authority. The stronger origin wins, and between
 * equals the project's own store. `standsIn` says whether a repeat can take the memory's place.
 */
export function isOverridden(
  project: Project,
  { memory, store }: StoredMemory,
  standsIn: (repeat: Memory) => boolean = () => true,
): boolean {
  const isOwn = store === project;
  const winners = ORIGINS.slice(0, ORIGINS.indexOf(memory.origin) + (isOwn ? 0 : 1)).filter(
    (origin) => origin !== "model" && origin !== "team",
  );
  if (winners.length === 0) return false;
  const others = project.stores.filter((other) => (other === project) !== isOwn);
  return others.some(({ memories }) => {
    const { duplicates, conflicts } = findRelatives(memories, memory.body);
    const rivals = [...duplicates.filter(standsIn), ...conflicts.filter(({ body }) => mayOverrule(body, memory.body))];
    return rivals.some(({ status, origin }) => status === "active" && winners.some((winner) => winner === origin));
  });
}

export function wasShown(project: Project, context: Context, memory: Memory): boolean {
  return project.sidecar.marks.has(context.sessionId, shownMark(context), memory.id);
}

/** Reminders are counted apart: a memory that the opening block listed is given once more when a tool call needs it. */
export function wasReminded(project: Project, context: Context, memory: Pick<Memory, "id">): boolean {
  return project.sidecar.marks.has(context.sessionId, shownMark(context), `reminder:${memory.id}`);
}

export function noteReminded(project: Project, context: Context, memory: Pick<Memory, "id">): void {
  project.sidecar.marks.add(context.sessionId, shownMark(context), [`reminder:${memory.id}`]);
}

/** A memory as the model reads it, with the folder that a rule is limited to. */
export function formatMemory({ body, text, kind, origin, pinned }: Memory): string {
  const line = withFolder(text, body) + (kind === "decision" && origin === "imported" ? " (imported)" : "");
  // Other lines stand under a heading or label that says whose they are.
  return pinned && (kind === "finding" || origin === "model") ? `(An agent's, not the user's word) ${line}` : line;
}

/** Compaction drops what the model was shown, so it may be shown again. */
export function forgetShown(project: Project, context: Context): void {
  project.sidecar.marks.clear(context.sessionId, shownMark(context));
}

export function noteShown(project: Project, context: Context, shown: StoredMemory[]): void {
  const ids = shown.map(({ memory }) => memory.id);
  project.sidecar.marks.add(context.sessionId, shownMark(context), ids);
  if (!context.isPrivate) countOutcome(shown, "shown", fingerprint(context.sessionId, context.subagentId ?? ""));
}

/** Counts an outcome for each of some memories, once for each `key`. */
export function countOutcome(items: StoredMemory[], outcome: MemoryOutcome, key: string, at?: number): void {
  for (const store of new Set(items.map((item) => item.store))) {
    writeMemories(store, (writer) => {
      for (const item of items) {
        if (item.store === store) writer.record({ type: "counted", memory: item.memory.id, outcome, key, at });
      }
    });
  }
}

/** What was just said, answered or fixed is in the context already, and must not be handed back as news. */
export function noteSaid(project: Project, context: Context, events: Event[], changes: Change[] = []): void {
  const said = events
    .filter(({ observation }) => ["rule", "decision", "plan"].includes(observation.type))
    .flatMap(({ key }) =>
      project.stores.flatMap(({ memories }) =>
        memories.facts.fromEvent(key).map(({ memory }) => memories.index.resolve(memory)),
      ),
    );
  const learned = changes.filter(({ memory, from }) => memory.kind === "fix" && !from).map(({ memory }) => memory.id);
  const ids = [...learned, ...said];
  project.sidecar.marks.add(context.sessionId, shownMark(context), ids);
}
