// What the page may ask. It imports only the types, so each is declared once, by the code that answers.
import type * as z from "zod";
import { MEMORY_OPERATIONS } from "./memories.ts";
import { OVERVIEW_OPERATIONS } from "./overview.ts";
import { SESSION_OPERATIONS } from "./sessions.ts";

export const OPERATIONS = { ...OVERVIEW_OPERATIONS, ...MEMORY_OPERATIONS, ...SESSION_OPERATIONS };

export type OperationName = keyof typeof OPERATIONS;
export type Input<Name extends OperationName> = z.input<(typeof OPERATIONS)[Name]["input"]>;
export type Output<Name extends OperationName> = Awaited<ReturnType<(typeof OPERATIONS)[Name]["answer"]>>;
