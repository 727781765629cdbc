import * as z from "zod";
import { LcmError } from "../../../lib/errors.ts";
import { MAX_QUERY_CHARACTERS } from "../../../lib/limits.ts";
import type { Viewed } from "./projects.ts";

/** Something that the page can ask of a project. The page takes its types from here. */
interface Operation<Input extends z.ZodType, Output> {
  input: Input;
  answer(viewed: Viewed, body: unknown): Promise<Output>;
}

export function operation<Shape extends z.ZodRawShape, Output>(
  shape: Shape,
  run: (viewed: Viewed, input: z.output<z.ZodObject<Shape>>) => Output | Promise<Output>,
): Operation<z.ZodObject<Shape>, Output> {
  const input = z.object(shape);
  return {
    input,
    async answer(viewed, body) {
      const parsed = input.safeParse(body);
      if (!parsed.success) throw new LcmError(z.prettifyError(parsed.error));
      return run(viewed, parsed.data);
    },
  };
}

export const searchWords = z
  .string()
  .trim()
  .max(MAX_QUERY_CHARACTERS, "The search is too long. Shorten it.")
  .default("");

export const pageNumber = z.int().min(0).max(1_000_000).default(0);

/** One page of a list. `read` is asked for one item more, which tells whether another page follows. */
export function paginate<Item>(
  page: number,
  size: number,
  read: (range: { offset: number; limit: number }) => Item[],
): { items: Item[]; hasMore: boolean } {
  const items = read({ offset: page * size, limit: size + 1 });
  return { items: items.slice(0, size), hasMore: items.length > size };
}
