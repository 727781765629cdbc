import type { Redact } from "../../lib/privacy/redact.ts";
import type { MemoryStore } from "./memory-store.ts";

/** lcm's own tags, which it searches by. */
const OWN_TAG = /^(?:source|hook|category):[\w-]{1,24}$/;

/** Redacts sources, history and tags again. Returns how many rows changed. */
export function scrubEvidence({ db }: MemoryStore, redact: Redact): number {
  const redactTags = (json: string): string => {
    const tags: string[] = JSON.parse(json);
    return JSON.stringify(tags.map((tag) => (OWN_TAG.test(tag) ? tag : redact(tag))));
  };
  const isMemoryId = (detail: string): boolean => db.get("SELECT 1 FROM memories WHERE id = ?", detail) !== undefined;
  return (
    db.rewrite("sources", "text", redact) +
    db.rewrite("history", "detail", (detail) => (isMemoryId(detail) ? detail : redact(detail))) +
    db.rewrite("memories", "tags", redactTags)
  );
}

/** Of every memory, the forgotten ones too. */
export function everyRef({ db }: MemoryStore): number[] {
  return db.column("SELECT ref FROM memories");
}
