import type { Memory } from "../domain/memory.ts";
import type { Wreck } from "../store/database/wreck.ts";
import type { MemoryStore } from "../store/memory/memory-store.ts";
import { type Remains, remainsIn, restoreEvidence, restoreIdentity, restoreRecords } from "../store/memory/salvage.ts";
import { scrubEvidence } from "../store/memory/scrub.ts";
import type { Project } from "../store/project/project.ts";
import { relativesOf } from "./deduplicate.ts";
import { reword, settle } from "./settle.ts";
import { cuesOfWording } from "./wording.ts";

/** Merges a damaged database's memories with those learned since it was set aside. Returns how many could be read. */
export function salvageMemories(project: Project, wreck: Wreck): number {
  const store = project.memories;
  const found = remainsIn(wreck, project.redact);
  project.transaction(() => {
    const learnedSince = store.find.all({ statuses: ["active", "candidate", "superseded", "forgotten"] });
    const unmatched = new Map(learnedSince.map((memory) => [memory.ref, memory]));
    const byText = new Map(learnedSince.map((memory) => [memory.text, memory]));
    const refs = new Map<unknown, number>();
    for (const remains of found) {
      const { twins, rivals } = learnedSince.length ? relativesOf(store, remains) : { twins: [], rivals: [] };
      const twin = twinOf(store, remains, unmatched, [byText.get(remains.text) ?? [], twins].flat());
      const ref = twin ? merge(store, twin, remains) : revive(store, remains);
      restoreIdentity(store, ref, remains);
      restoreEvidence(store, ref, remains);
      for (const rival of rivals) if (rival.ref !== ref) store.addRivals(ref, rival.ref);
      unmatched.delete(ref);
      refs.set(remains.ref, ref);
    }
    restoreRecords(store, wreck, refs);
    scrubEvidence(store, project.redact);
    settle(project, refs.values());
  });
  return found.length;
}

/** The memory that was learned again from the same event, or else said again. */
function twinOf(store: MemoryStore, remains: Remains, among: Map<number, Memory>, alike: Memory[]): Memory | undefined {
  const citing = remains.sources.flatMap(({ key }) => store.sources.citing(String(key)));
  const candidates = [...citing, ...alike.map(({ ref }) => ref)].map((ref) => among.get(ref));
  return candidates.find((memory) => memory?.kind === remains.kind);
}

function merge(store: MemoryStore, twin: Memory, { tags, text, row }: Remains): number {
  store.addTags(twin, tags);
  if (row.edited_at && !store.rulings(twin.ref).editedAt) reword(store, twin, text);
  return twin.ref;
}

function revive(store: MemoryStore, { kind, text, tags }: Remains): number {
  const ref = store.insert(kind, text, tags);
  store.cues.setFromWording(ref, cuesOfWording(kind, text));
  return ref;
}
