// The only form in which a model may propose a check. It holds words and globs, never code or a regular expression.

import * as z from "zod";
import { ACCESSES, BRANCH_OPERATIONS, type Check, LINE_SHAPES, TEXT_PLACES } from "../domain/check.ts";
import { LcmError } from "../lib/errors.ts";
import { compileCheck } from "./compile.ts";

/** What a model is told about checks. */
export const CHECK_GUIDE = `Checks let lcm stop a tool call that breaks the rule, once the user confirms them. Every match must be a breach, but checks need not catch every breach: cover the part of the rule that a form can see. Where it names a kind of command, file, call or word, list the usual spellings, since one that never occurs does no harm. Give none for a matter of judgement. Forms:
{kind:"command",commands:["git push","npm run dev"],instead?:[allowed commands],without?:[flags, one of which is required]} (more arguments still match)
{kind:"line",shape:"chained"|"alone"|"piped",commands?:[…]} (stops these when joined to others by && or ;, when not so joined, or when last in a pipe; "chained" without commands stops every chain)
{kind:"manager",manager:"npm",instead:["pnpm"]} (only changing dependencies)
{kind:"branch",operation:"push"|"force-push"|"commit"|"merge",branch:"main"} (local git commands into that branch)
{kind:"path",access:["edit"|"delete"|"stage"|"read"],paths:[globs],existing?:true}
{kind:"content",in:"code"|"import"|"file"|"commit"|"pr",texts:[whole words, calls as "name(", module names, "<emoji>" or "<issue>" for #12],paths?:[globs]} (newly added text, in source files unless "file" has paths; "code" skips comments and strings)
{kind:"order",run:[commands, one of which must pass after the last edit],before:[any commands]}
{kind:"tool",tool:"mcp__server__name*"}
Add ask:true if it is allowed when the user agrees.`;

const text = z
  .string()
  .trim()
  .min(1)
  .max(120)
  .regex(/^\P{Cc}*$/u);
const texts = z.array(text).min(1).max(16);
const flag = z.boolean().optional();
const form = <Kind extends string, Shape extends z.ZodRawShape>(kind: Kind, shape: Shape) =>
  z.strictObject({ kind: z.literal(kind), ask: flag, ...shape });

const checkSchema: z.ZodType<Check> = z.discriminatedUnion("kind", [
  form("command", { commands: texts, instead: texts.optional(), without: texts.optional() }),
  form("line", { shape: z.enum(LINE_SHAPES), commands: texts.optional() }),
  form("manager", { manager: text, instead: texts }),
  form("branch", { operation: z.enum(BRANCH_OPERATIONS), branch: text }),
  form("path", { access: z.array(z.enum(ACCESSES)).min(1).max(ACCESSES.length), paths: texts, existing: flag }),
  form("content", { in: z.enum(TEXT_PLACES), texts, paths: texts.optional() }),
  form("order", { run: texts, before: texts }),
  form("tool", { tool: text.startsWith("mcp__") }),
]);

export const checksSchema = z
  .array(checkSchema.refine((check) => compileCheck(check) !== undefined, "it names no plain command, path or text"))
  .max(8);

/** The checks that a model gave, or an error that teaches it the forms. */
export function readProposedChecks(given: unknown): Check[] {
  const { data, error } = checksSchema.safeParse(given);
  if (data) return data;
  throw new LcmError(`These are not valid checks: ${z.prettifyError(error)}\n${CHECK_GUIDE}`);
}
