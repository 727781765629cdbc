import * as z from "zod";
import { getAgentName } from "../../../agents/index.ts";
import { listCopies, othersCopies } from "../../../app/curation/purge.ts";
import { carryOut, planPurge } from "../../../app/curation/purge-plan.ts";
import type { ArchiveNode } from "../../../archive/nodes.ts";
import { findNode } from "../../../archive/nodes.ts";
import { LcmError } from "../../../lib/errors.ts";
import { clip } from "../../../lib/text.ts";
import type { Project } from "../../../project/project.ts";
import { search } from "../../../search/search.ts";
import { listSessions } from "../../../search/sessions.ts";
import { type Marked, marker } from "./marked.ts";
import { operation, pageNumber, paginate, searchWords } from "./operation.ts";

const PAGE_SIZE = 30;
/** A longer message is sent whole only when it is asked for by its id. */
const MESSAGE_CHARACTERS = 1500;

export type ShownNode = ArchiveNode & Marked & { isClipped: boolean };

export const SESSION_OPERATIONS = {
  sessions: operation({ page: pageNumber }, ({ project }, { page }) => {
    let total = 0;
    const listed = paginate(page, PAGE_SIZE, (range) => {
      const found = listSessions(project, range);
      total = found.total;
      return found.sessions.map((session) => ({
        ...session,
        agentName: getAgentName(session.agent),
        endedAt: Date.parse(session.endedAt),
      }));
    });
    return { ...listed, total };
  }),

  hits: operation({ query: searchWords, page: pageNumber }, ({ project }, { query, page }) =>
    paginate(page, PAGE_SIZE, (range) => search(project, query, { layers: ["episodic"], ...range }).episodic),
  ),

  /** A session's top summary, and the `trail` of ids that leads from `target` up to it. */
  session: operation({ id: z.string(), target: z.string().optional(), query: searchWords }, ({ project }, input) => {
    const session = project.exists ? project.archive.session(input.id) : undefined;
    if (!session) throw new LcmError("This session is not in the archive. It was purged, or has yet to be read.");
    return {
      ...session,
      agentName: getAgentName(session.agent),
      root: shown(findNode(project, session.id).node, marker(input.query)),
      trail: input.target ? trailFrom(project, input.target) : [],
    };
  }),

  /** What a summary stands for: summaries one step down, or messages. */
  sources: operation({ id: z.string(), query: searchWords }, ({ project }, { id, query }) => {
    const mark = marker(query);
    return Array.from(findNode(project, id).descendants(1), (node) => shown(node, mark));
  }),

  wholeText: operation(
    { id: z.string(), query: searchWords },
    ({ project }, { id, query }): Marked => marker(query)(findNode(project, id).node.text),
  ),

  /** How many backups and damaged files any purge deletes too, and the copies that are not lcm's to erase. */
  copies: operation({}, ({ project }) => ({
    own: listCopies(project).length,
    ...othersCopies(project.home, [project]),
  })),

  purge: operation({ sessionId: z.string().optional() }, ({ project }, { sessionId }) => {
    const plan = planPurge(project, sessionId);
    carryOut(plan);
    return { sessionId: plan.sessionId };
  }),
};

function shown(node: ArchiveNode, mark: (text: string) => Marked): ShownNode {
  const text = node.kind === "message" ? clip(node.text, MESSAGE_CHARACTERS) : node.text;
  return { ...node, ...mark(text), isClipped: text !== node.text };
}

function trailFrom(project: Project, id: string): string[] {
  const { parents } = findNode(project, id).describe();
  return [id, ...parents.flatMap((parent) => trailFrom(project, parent))];
}
