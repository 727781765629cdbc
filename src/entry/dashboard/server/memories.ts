import * as z from "zod";
import { getAgentName } from "../../../agents/index.ts";
import { isLiftable, lift } from "../../../app/curation/lift.ts";
import { lookUp } from "../../../app/curation/lookup.ts";
import { reviewQueue } from "../../../app/curation/review.ts";
import { addByHand, confirm, edit, forget, pin, type Ruled, unpin } from "../../../app/curation/rulings.ts";
import { why } from "../../../app/curation/why.ts";
import { exportKnowledge } from "../../../app/exchange/export.ts";
import { findEnforcement } from "../../../checks/enforcement.ts";
import { NO_SESSION } from "../../../domain/fact.ts";
import { KINDS, type Memory, STATUSES } from "../../../domain/memory.ts";
import { queryTerms } from "../../../lib/language/search-terms.ts";
import { GLOBAL } from "../../../project/registry.ts";
import { marker } from "./marked.ts";
import { operation, pageNumber, paginate, searchWords } from "./operation.ts";

const PAGE_SIZE = 50;
const REVIEW_PAGE_SIZE = 20;

const id = z.string();

export const MEMORY_OPERATIONS = {
  memories: operation(
    {
      query: searchWords,
      status: z.enum(STATUSES).optional(),
      kind: z.enum(KINDS).optional(),
      pinned: z.boolean().optional(),
      sessionId: z.string().optional(),
      page: pageNumber,
    },
    ({ project }, { query, status, kind, page, ...rest }) => {
      const find = project.exists ? project.memories.find : undefined;
      const filter = { statuses: status && [status], kinds: kind && [kind], ...rest };
      const mark = marker(query, { isUnfinished: true });
      const found = paginate(page, PAGE_SIZE, (range) => {
        const wanted = { ...filter, ...range };
        const memories = query ? find?.matchingSoFar(queryTerms(query), wanted) : find?.all(wanted);
        return (memories ?? []).map((memory) => ({
          ...memory,
          ...mark(memory.text),
          enforcement: findEnforcement(memory, project),
        }));
      });
      return { ...found, total: query ? undefined : (find?.count(filter) ?? 0) };
    },
  ),

  why: operation({ id }, ({ project }, input) => {
    const found = lookUp(project, input.id);
    const provenance = why(found, project);
    const sources = provenance.sources.map((source) => ({
      ...source,
      agentName: source.agent && getAgentName(source.agent),
      isByHand: source.sessionId === NO_SESSION,
    }));
    return { ...provenance, sources, isGlobal: found.store.path === GLOBAL, isLiftable: isLiftable(found) };
  }),

  review: operation({ page: pageNumber }, ({ project }, { page }) =>
    paginate(page, REVIEW_PAGE_SIZE, ({ offset, limit }) =>
      reviewQueue(project, offset + limit)
        .slice(offset)
        .map(({ memory, proposal, reason }) => ({ ...memory, proposal, reason })),
    ),
  ),

  confirm: operation({ id }, ({ project }, input): Ruled => confirm(lookUp(project, input.id))),
  pin: operation({ id }, ({ project }, input): Ruled => pin(lookUp(project, input.id))),
  unpin: operation({ id }, ({ project }, input): Ruled => unpin(lookUp(project, input.id))),
  lift: operation({ id }, ({ project }, input): Memory => lift(lookUp(project, input.id))),
  edit: operation({ id, text: z.string() }, ({ project }, input): Ruled => edit(lookUp(project, input.id), input.text)),
  forget: operation(
    { id, restore: z.boolean().optional() },
    ({ project }, input): Ruled => forget(lookUp(project, input.id), input),
  ),

  add: operation({ text: z.string() }, ({ project }, { text }): Ruled => addByHand(project, text)),

  export: operation({}, ({ project }) => exportKnowledge(project)),
};
