import * as z from "zod";
import { LcmError } from "../../../lib/errors.ts";
import { MAX_QUERY_CHARACTERS } from "../../../lib/limits.ts";
import type { Project } from "../../../project/project.ts";
import type { ProjectSelection } from "./projects.ts";

/** Something that the page can ask. The page takes its types from here. */
interface Operation<Input extends z.ZodType, Output> {
  input: Input;
  answer(scope: ProjectSelection, body: unknown): Promise<Output>;
}

export function operation<Shape extends z.ZodRawShape, Output>(
  shape: Shape,
  run: (scope: ProjectSelection, input: z.output<z.ZodObject<Shape>>) => Output | Promise<Output>,
): Operation<z.ZodObject<Shape>, Output> {
  const input = z.object(shape);
  return {
    input,
    async answer(scope, body) {
      const { data, error } = input.safeParse(body);
      if (!error) return run(scope, data);
      // Only a refinement's message is written for the user. The rest would be a fault of the page.
      throw new LcmError(error.issues.find(({ code }) => code === "custom")?.message ?? z.prettifyError(error));
    },
  };
}

export const searchWords = z
  .string()
  .trim()
  .refine(({ length }) => length <= MAX_QUERY_CHARACTERS, "The search is too long. Try a few words.")
  .default("");

export const pageNumber = z.int().min(0).max(1_000_000).default(0);

export type Range = Record<"offset" | "limit", number>;

export interface ResultPage<Item> {
  items: Item[];
  /** Counted from 0. It is earlier than the one asked for if that has been emptied. */
  page: number;
  hasMore: boolean;
  faults: string[];
}

/** One page of a list. `read` is asked for one item more, which tells whether another page follows. */
export function paginate<Item>(
  scope: ProjectSelection,
  wanted: number,
  size: number,
  read: (range: Range) => Item[],
): ResultPage<Item> {
  for (const page of new Set([wanted, Math.max(0, wanted - 1), 0])) {
    const items = read({ offset: page * size, limit: size + 1 });
    if (items.length)
      return { items: items.slice(0, size), page, hasMore: items.length > size, faults: [...scope.faults] };
  }
  return { items: [], page: 0, hasMore: false, faults: [...scope.faults] };
}

/** A range of the list that the projects' own lists make together, the highest `rank` first. */
export function mergeLists<Item extends { rank: number }>(
  scope: ProjectSelection,
  { offset, limit }: Range,
  read: (store: Project, range: Range) => Item[],
): Item[] {
  if (!scope.isAll) return scope.readEach((store) => read(store, { offset, limit }));
  const items = scope.readEach((store) => read(store, { offset: 0, limit: offset + limit }));
  return items.sort((a, b) => b.rank - a.rank).slice(offset, offset + limit);
}
