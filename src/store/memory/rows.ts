import type { Memory } from "../../domain/memory.ts";

/** Selects a `MemoryRow` from `memories`. */
export const MEMORY_COLUMNS = `memories.ref, id, memories.kind, memories.text, status, confidence, tags, memories.voice,
  pinned_at AS pinnedAt, first_at AS firstAt, last_at AS lastAt, superseded_by AS supersededBy`;

export interface MemoryRow extends Omit<Memory, "tags" | "pinned" | "supersededBy"> {
  tags: string;
  pinnedAt: number | null;
  supersededBy: string | null;
}

// Spelled out, because spreading a row costs more than reading it from SQLite.
export function memoryFrom(row: MemoryRow): Memory {
  const { ref, id, kind, text, status, confidence, voice, firstAt, lastAt } = row;
  const [tags, pinned, supersededBy] = [JSON.parse(row.tags), row.pinnedAt !== null, row.supersededBy ?? undefined];
  return { ref, id, kind, text, status, confidence, voice, firstAt, lastAt, tags, pinned, supersededBy };
}

/** A row with `undefined` where SQL has NULL. */
export function withoutNulls<Row extends object>(row: Row): Row {
  const present: Partial<Row> = {};
  for (const column in row) if (row[column] !== null) present[column] = row[column];
  return present as Row;
}
