import * as z from "zod";
import { getAgentName } from "../../../agents/index.ts";
import { describePurge, erase, planPurge } from "../../../app/erase/purge-plan.ts";
import { pullFromDevices } from "../../../app/sync/sync.ts";
import { findNode } from "../../../archive/nodes.ts";
import { renderBody } from "../../../domain/memory.ts";
import { renderMessage } from "../../../domain/message.ts";
import { LcmError } from "../../../lib/errors.ts";
import { clip } from "../../../lib/text.ts";
import type { Project } from "../../../project/project.ts";
import { searchArchive } from "../../../search/messages.ts";
import { reportSession } from "../../../search/sessions.ts";
import type { ArchivedMessage, ArchivedSession } from "../../../store/archive/archive.ts";
import { hasActivity } from "../../../store/archive/outline.ts";
import { marker, markQuote } from "./marked.ts";
import { mergeLists, operation, pageNumber, paginate, type Range, searchWords } from "./operation.ts";
import { getPageId } from "./projects.ts";

const PAGE_SIZE = 30;
const MESSAGES = { shown: 60, beforeTarget: 20 };
/** A longer message is sent whole only when it is the target, or is asked for by its id. */
const MESSAGE_CHARACTERS = 1500;

const sessionId = z.string().optional();

export const SESSION_OPERATIONS = {
  sessions: operation({ page: pageNumber }, (scope, { page }) => {
    const read = (store: Project, { offset, limit }: Range) => {
      const found = [];
      for (const session of store.archive.sessions()) {
        if (found.length === offset + limit) break;
        if (hasActivity(store.archive, session)) found.push({ store, session, rank: session.endedAt });
      }
      return found.slice(offset);
    };
    return paginate(scope, page, PAGE_SIZE, (range) =>
      mergeLists(scope, range, read).map(({ store, session }) => showSession(store, session)),
    );
  }),

  hits: operation({ query: searchWords, page: pageNumber }, (scope, { query, page }) =>
    paginate(scope, page, PAGE_SIZE, (range) =>
      mergeLists(scope, range, (store, { offset, limit }) =>
        searchArchive(store.archive, query, { limit: offset + limit })
          .slice(offset)
          .map((hit) => ({ ...hit, project: getPageId(store), rank: hit.score })),
      ),
    ),
  ),

  /**
   * A session's summary and a run of its messages. The run starts at index `from`, or else surrounds the target: the
   * message or summary `hit`, or the message in which `memory` was learned at the time `saidAt`.
   */
  session: operation(
    {
      id: z.string(),
      query: searchWords,
      from: z.int().min(0).optional(),
      hit: z.string().optional(),
      memory: z.string().optional(),
      saidAt: z.number().optional(),
    },
    ({ one: { project } }, { id, query, hit, memory, saidAt = 0, ...input }) => {
      const session = project.exists ? project.archive.session(id) : undefined;
      if (!session) throw new LcmError("This session is not in the archive. It was purged, or has yet to be read.");
      const messages = [...project.archive.messages(session.id)];
      const summaries = project.archive.summaries;
      // A session that is still running may have no summary yet.
      const [summary = summaries.root(session.ref)] = hit?.startsWith("sum_") ? summaries.withPrefix(hit) : [];
      const source = memory ? findSource(project, memory, saidAt, messages) : undefined;
      const targetId = source?.id ?? hit;
      const target = messages.findIndex(
        ({ id, place }) => id === targetId || (summary && summary.id === hit && place >= summary.first),
      );
      const from = input.from ?? Math.max(0, target - MESSAGES.beforeTarget);
      const to = Math.min(from + MESSAGES.shown, messages.length);
      const mark = marker(query);
      return {
        ...showSession(project, session),
        summary: summary && { ...mark(summary.text), isTarget: summary.id === hit },
        earlier: from > 0 ? Math.max(0, from - MESSAGES.shown) : undefined,
        later: to < messages.length ? to : undefined,
        shown: messages.slice(from, to).map((message) => {
          const { id, role, subagentId, at, isAbandoned } = message;
          const isTarget = id === targetId;
          const whole = renderMessage(message);
          const text = isTarget ? whole : clip(whole, MESSAGE_CHARACTERS);
          const marked = isTarget && source ? markQuote(text, source.quote) : mark(text);
          return { id, role, subagentId, at, isAbandoned, isTarget, isClipped: text !== whole, ...marked };
        }),
      };
    },
  ),

  wholeText: operation({ id: z.string(), query: searchWords }, ({ one }, { id, query }) =>
    marker(query)(findNode(one.project, id).node.text),
  ),

  planPurge: operation({ sessionId }, ({ one }, input) => describePurge(planPurge(one.project, input.sessionId))),

  purge: operation({ sessionId }, async ({ one }, input) => {
    await pullFromDevices(one.project);
    const { lines, caveats } = await erase(planPurge(one.project, input.sessionId));
    return { lines: [...lines, ...caveats] };
  }),
};

function showSession(store: Project, session: ArchivedSession) {
  return { ...reportSession(store, session), project: getPageId(store), agentName: getAgentName(session.agent) };
}

/** A source has no message id. Its message is the nearest in time, among those that hold its words if any does. */
function findSource(project: Project, memory: string, saidAt: number, messages: ArchivedMessage[]) {
  const byNearness = (a: { at: number }, b: { at: number }): number =>
    Math.abs(a.at - saidAt) - Math.abs(b.at - saidAt);
  const [source] = project.stores.flatMap(({ memories }) => memories.facts.sources(memory)).sort(byNearness);
  if (!source) return undefined;
  const { quote = renderBody(source.content.body) } = source.content;
  const holders = messages.filter(({ text }) => text.includes(quote));
  const typed = holders.filter(({ role }) => role === "user");
  const [message] = ([typed, holders].find(({ length }) => length) ?? [...messages]).sort(byNearness);
  return { id: message?.id, quote };
}
