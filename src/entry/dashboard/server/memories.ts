import * as z from "zod";
import { getAgentName } from "../../../agents/index.ts";
import { isLiftable, lift } from "../../../app/curation/lift.ts";
import { ANSWERS, type AnswerName, openReviewQueue } from "../../../app/curation/review.ts";
import {
  addByHand,
  confirm,
  edit,
  forget,
  pin,
  type RulingResult,
  undoForget,
  unpin,
} from "../../../app/curation/rulings.ts";
import { why } from "../../../app/curation/why.ts";
import { exportKnowledge } from "../../../app/exchange/export.ts";
import { findEnforcement } from "../../../checks/enforcement.ts";
import { NO_SESSION } from "../../../domain/fact.ts";
import { KINDS, renderBody, STATUSES } from "../../../domain/memory.ts";
import { LcmError } from "../../../lib/errors.ts";
import { queryTerms } from "../../../lib/language/search-terms.ts";
import { readEveryProject } from "../../../project/open.ts";
import type { Project } from "../../../project/project.ts";
import { GLOBAL } from "../../../project/registry.ts";
import type { StoredMemory } from "../../../recall/recalled.ts";
import type { MemoryFilter } from "../../../store/memory/memory-finder.ts";
import { marker } from "./marked.ts";
import { mergeLists, operation, pageNumber, paginate, type Range, searchWords } from "./operation.ts";
import { getPageId, type ProjectSelection } from "./projects.ts";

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
    (scope, { query, status, kind, page, ...rest }) => {
      const filter = { statuses: status && [status], kinds: kind && [kind], ...rest };
      const mark = marker(query, { isUnfinished: true });
      const found = paginate(scope, page, PAGE_SIZE, (range) => findMemories(scope, filter, range, query));
      return {
        ...found,
        items: found.items.map((item) => ({ ...showMemory(item), ...mark(item.memory.text) })),
        total: query ? undefined : countMemories(scope, filter),
        /** An empty list says what there is instead. */
        stored: found.items.length ? undefined : countByStatus(scope),
      };
    },
  ),

  why: operation({ id }, (scope, input) => {
    const found = getMemory(scope, input.id);
    const provenance = why(found);
    const sources = provenance.sources.map((source) => ({
      ...source,
      agentName: source.agent && getAgentName(source.agent),
      isByHand: source.sessionId === NO_SESSION,
      sessionProject: found.store.path === GLOBAL ? findSessionProject(scope, source.sessionId) : undefined,
    }));
    const wording = renderBody(found.memory.body);
    return { ...provenance, project: getPageId(found.store), wording, sources, isLiftable: isLiftable(found) };
  }),

  review: operation({ page: pageNumber }, (scope, { page }) => {
    const queue = openQueue(scope);
    const found = paginate(scope, page, REVIEW_PAGE_SIZE, ({ offset, limit }) =>
      queue.read(offset + limit).slice(offset),
    );
    const items = found.items.map((item) => ({
      ...showMemory(item),
      wording: renderBody(item.memory.body),
      proposal: item.proposal,
      reason: item.explain(),
      answers: item.answers.map((name) => ({ name, label: ANSWERS[name].label })),
    }));
    return { ...found, items };
  }),

  waiting: operation({}, (scope) => openQueue(scope).length),

  answer: operation({ id, name: z.enum(Object.keys(ANSWERS) as AnswerName[]) }, async (scope, { id, name }) =>
    showRuled(await ANSWERS[name].apply(getMemory(scope, id))),
  ),

  confirm: ruling(confirm),
  pin: ruling(pin),
  unpin: ruling(unpin),
  lift: ruling(lift),
  restore: ruling(undoForget),
  edit: operation({ id, text: z.string() }, (scope, { id, text }) => showRuled(edit(getMemory(scope, id), text))),
  forget: operation({ id, restore: z.boolean().optional() }, (scope, input) =>
    showRuled(forget(getMemory(scope, input.id), input)),
  ),
  add: operation({ text: z.string() }, ({ one }, { text }) => showRuled(addByHand(one.project, text))),

  export: operation({}, ({ one }) => exportKnowledge(one.project)),
};

/** The latest first or, with a query, each project's best match first. */
export function findMemories(scope: ProjectSelection, filter: MemoryFilter, range: Range, query = ""): StoredMemory[] {
  if (query) {
    return mergeLists(scope, range, (store, part) =>
      store.memories.find
        .matchingSoFar(queryTerms(query), { ...filter, ...part })
        .map((memory, index) => ({ memory, store, rank: -index })),
    );
  }
  const refs = mergeLists(scope, range, (store, part) =>
    store.memories.find.listRefs({ ...filter, ...part }).map(([ref, rank]) => ({ store, ref, rank })),
  );
  const read = (store: Project, ref: number): StoredMemory[] => {
    const memory = store.memories.find.byRef(ref);
    return memory ? [{ memory, store }] : [];
  };
  return refs.flatMap(({ store, ref }) => scope.readEach(() => read(store, ref), [store]));
}

function countMemories(scope: ProjectSelection, filter: MemoryFilter): number {
  return scope.readEach(({ memories }) => [memories.find.count(filter)]).reduce((a, b) => a + b, 0);
}

export function countByStatus(scope: ProjectSelection): Record<(typeof STATUSES)[number], number> {
  const counts = STATUSES.map((status) => [status, countMemories(scope, { statuses: [status] })]);
  return Object.fromEntries(counts);
}

/** A memory as a row of a list. */
export function showMemory({ memory, store }: StoredMemory) {
  const { id, kind, text, status, pinned, origin, lastAt } = memory;
  const enforcement = findEnforcement(memory, store);
  return { id, project: getPageId(store), kind, text, status, pinned, origin, lastAt, enforcement };
}

function getMemory({ one: { project } }: ProjectSelection, id: string): StoredMemory {
  const memory = project.exists ? project.memories.find.get(id) : undefined;
  if (!memory) throw new LcmError("No memory has the id that was asked for. It may have been purged.");
  return { memory, store: project };
}

/** A global rule may have been said in a session of any project. */
function findSessionProject({ home }: ProjectSelection, id: string): string | undefined {
  if (id === NO_SESSION) return undefined;
  return readEveryProject(home, (project) => (project.archive.session(id) ? [getPageId(project)] : []))[0];
}

/** A project's queue also holds what waits among the global rules, as `lcm review` does. */
function openQueue(scope: ProjectSelection) {
  const project = scope.isAll ? undefined : scope.one.project;
  return openReviewQueue((read) => scope.readEach(read, project?.stores), project);
}

function ruling(apply: (found: StoredMemory) => RulingResult) {
  return operation({ id }, (scope, input) => showRuled(apply(getMemory(scope, input.id))));
}

function showRuled({ lines, caveats, copies, ...ruled }: RulingResult) {
  return { lines: [...lines, ...caveats], memory: showMemory(ruled), copies: copies.map(showMemory) };
}
