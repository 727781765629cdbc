// The only form in which a model may propose a check. It holds words and globs, never code or a regular expression.

import { z } from "zod";
import { ACCESSES, BRANCH_OPERATIONS, type Check, TEXT_PLACES } from "../domain/check.ts";

const text = z.string().trim().min(1).max(120);
const texts = z.array(text).min(1).max(12);
const ask = z.boolean().optional();

const checkSchema: z.ZodType<Check> = z.discriminatedUnion("kind", [
  z.strictObject({
    kind: z.literal("command"),
    command: text,
    instead: texts.optional(),
    bare: z.boolean().optional(),
    ask,
  }),
  z.strictObject({ kind: z.literal("manager"), manager: text, instead: texts, ask }),
  z.strictObject({ kind: z.literal("branch"), operation: z.enum(BRANCH_OPERATIONS), branch: text, ask }),
  z.strictObject({
    kind: z.literal("path"),
    access: z.array(z.enum(ACCESSES)).min(1).max(ACCESSES.length),
    paths: texts,
    existing: z.boolean().optional(),
    whole: z.boolean().optional(),
    ask,
  }),
  z.strictObject({ kind: z.literal("content"), in: z.enum(TEXT_PLACES), texts, paths: texts.optional(), ask }),
  z.strictObject({ kind: z.literal("order"), run: texts, before: text, ask }),
  z.strictObject({ kind: z.literal("tool"), tool: text, ask }),
]);

export const checksSchema = z.array(checkSchema).max(8);
