// Validates facts that arrive from another machine. It is apart from the types because hooks must not load zod.
import * as z from "zod";
import { checksSchema } from "../checks/schema.ts";
import { type Fact, OUTCOMES, RULINGS } from "../domain/fact.ts";
import { KINDS, ORIGINS } from "../domain/memory.ts";

const text = z.string();
const texts = z.array(text);

const body = z
  .union([
    z.object({ kind: z.enum(KINDS), text }),
    z.object({
      kind: z.literal("rule"),
      text,
      folder: text.optional(),
      checks: checksSchema.optional(),
      proposedChecks: checksSchema.optional(),
    }),
    z.object({ kind: z.literal("decision"), question: text, answer: text, reason: text.optional() }),
    z.object({ kind: z.literal("plan"), title: text, summary: text }),
    z.object({ kind: z.literal("fix"), lesson: text, commands: texts }),
    z.object({
      kind: z.literal("git"),
      operation: z.enum(["commit", "merge", "rebase", "switch"]),
      branch: text.optional(),
      subject: text.optional(),
    }),
    z.object({ kind: z.literal("env"), manager: text, packages: texts, removed: z.literal(true).optional() }),
    z.object({ kind: z.literal("finding"), text, files: texts.optional() }),
    z.object({ kind: z.literal("command"), purpose: text, command: text, folder: text }),
  ])
  .and(z.object({ cites: texts.optional() }));

const saying = z.object({
  body,
  quote: text.optional(),
  isParaphrase: z.boolean().optional(),
  origin: z.enum(ORIGINS),
  trust: z.enum(["firm", "unsure", "retracting", "passing", "tentative"]),
  tags: texts,
  scripted: z.boolean().optional(),
  toolUseId: text.optional(),
  steps: z
    .array(z.object({ step: z.enum(["failed", "via", "fixed"]), at: z.number(), toolUseId: text.optional() }))
    .optional(),
  cues: texts.optional(),
});

const stamp = z.object({
  id: text,
  memory: text,
  author: text,
  agent: text.optional(),
  at: z.number(),
  clock: z.number(),
});

const fact = z.discriminatedUnion("type", [
  stamp.extend({ type: z.literal("said"), key: text, session: text.optional(), content: saying.optional() }),
  stamp.extend({
    type: z.literal("ruled"),
    ruling: z.enum(RULINGS),
    key: text.optional(),
    content: z.object({ body }).optional(),
  }),
  stamp.extend({ type: z.literal("linked"), target: text, relation: z.enum(["same", "conflict", "unrelated"]) }),
  stamp.extend({ type: z.literal("counted"), outcome: z.enum(OUTCOMES), key: text }),
  stamp.extend({ type: z.literal("erased"), target: text }),
]);

/** Fields that a later version added are allowed, and the caller keeps them. */
export function isFact(value: unknown): value is Fact {
  return fact.safeParse(value).success;
}

/** The dotted path of every field, however deep. Assignability alone would miss a new optional field. */
type Fields<T> = T extends readonly (infer Item)[]
  ? Fields<Item>
  : T extends object
    ? { [Name in keyof T & string]: Name | `${Name}.${Fields<T[Name]>}` }[keyof T & string]
    : never;
type Within<Part extends Whole, Whole> = Part;
type Parsed = z.infer<typeof fact>;

/** If this fails to compile, a type in src/domain has changed: make the same change to the schemas above. */
export type SchemaMatchesTypes = [
  Within<Fact, Parsed>,
  Within<Parsed, Fact>,
  Within<Exclude<Fields<Fact>, Fields<Parsed>>, never>,
];
