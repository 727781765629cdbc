import * as z from "zod";
import { KINDS, type Kind, ORIGINS } from "../../domain/memory.ts";
import { MAX_NOTE_CHARACTERS } from "../../lib/limits.ts";

export const PREDECESSOR_VERSION = 1;
export const KNOWLEDGE_VERSION = 2;
/** The kinds whose cues cannot be derived from their text, and so are exported with it. */
export const KINDS_WITH_CUES: readonly Kind[] = ["fix", "command"];

// `Date.parse` would take 01/02/2026 too, and guess which is the month.
const isTime = (text: string): boolean => /^\d{4}-\d\d-\d\d/.test(text) && Date.parse(text) > 0;
const time = z.string().refine(isTime, "Expected a date such as 2026-03-01T12:00:00Z");
const label = z.string().max(1000);

/** What `import-knowledge` needs of each exported memory. Only the text is required, so one can be written by hand. */
export const knowledgeEntry = z.object({
  /** Only a string can be one of lcm's ids. Other tools' files may number their entries. */
  id: z.string().optional().catch(undefined),
  text: z
    .string()
    .refine((text) => text.trim() !== "", "Expected some text")
    .refine((text) => [...text].length <= MAX_NOTE_CHARACTERS, "Over the limit of 8,000 characters"),
  folder: label.regex(/^(?![/\\]|\.\.)(?!.*\/\.\.)/, "Expected a folder inside the project").optional(),
  kind: z.enum(KINDS).default("note"),
  status: z.enum(["active", "candidate", "superseded"]).default("active"),
  voice: z.enum(ORIGINS).optional(),
  pinned: z.boolean().default(false),
  tags: z.array(label).max(100).default([]),
  confirmedAt: time.optional(),
  sources: z.array(z.object({ sessionId: label, at: time })).default([]),
  /** The hashed keys by which a fix or a command is recalled, and known again. */
  cues: z.array(z.string().regex(/^[0-9a-f]{16}$/)).default([]),
});

/** An entry of the predecessor's export. */
export const predecessorEntry = z.object({
  content: z.string(),
  tags: z.array(label).max(100).default([]),
  confidence: z.number().default(1),
  createdAt: z
    .string()
    // It writes UTC, without saying so.
    .transform((text) => text.trim().replace(/^(\d{4}-\d\d-\d\d)[ T]([\d:.]+)$/, "$1T$2Z"))
    .pipe(time)
    .optional(),
});

export type PredecessorEntry = z.output<typeof predecessorEntry>;
export type KnowledgeEntry = z.output<typeof knowledgeEntry>;
