import { type ActionType, type Role, renderMessage } from "../domain/message.ts";
import { isoOf } from "../lib/clock.ts";
import { LcmError } from "../lib/errors.ts";
import { clip, oneLine } from "../lib/text.ts";
import type { Archive, ArchivedMessage } from "../store/archive/archive.ts";
import { sessionAt } from "../store/archive/passages.ts";
import { PREDECESSOR, type Summary, SummaryStore } from "../store/archive/summaries.ts";

export interface MessageNode {
  id: string;
  kind: "message";
  sessionId: string;
  role: Role;
  /** Set inside a subagent. */
  subagentId?: string;
  /** ISO 8601. */
  at: string;
  /** Set for a tool call. */
  action?: ActionType;
  /** The user rewound the session to before this message. */
  isAbandoned?: boolean;
  text: string;
}

export interface SummaryNode extends Pick<Summary, "id" | "kind" | "depth" | "author" | "messages" | "text"> {
  sessionId: string;
  /** ISO 8601. */
  startedAt: string;
  endedAt: string;
}

export type ArchiveNode = MessageNode | SummaryNode;

/** A node and its neighbours, by id. Of a message it gives only the start. */
export type Description = ArchiveNode & { characters: number; parents: string[]; sources: string[] };

/** A node with its sources, as far down as was asked. */
export type Expansion = ArchiveNode & { sources?: Expansion[] };

const PREVIEW_CHARACTERS = 500;

/** A message or summary, and the ways up and down from it. */
export class Vertex {
  private readonly store: SummaryStore;

  private constructor(
    private readonly archive: Archive,
    private readonly sessionId: string,
    private readonly row: Summary | ArchivedMessage,
  ) {
    this.store = new SummaryStore(archive);
  }

  /** Takes the id of a summary, a message or a session, or the start of one. A session stands for its top summary. */
  static find(archive: Archive | undefined, given: string): Vertex {
    const [row, another] = archive ? rowsStartingWith(archive, given.trim()) : [];
    const named = `"${clip(oneLine(given), 80)}"`;
    if (another) throw new LcmError(`More than one id starts with ${named}. Give more of it.`);
    const sessionId = row && archive?.findSessionId("kind" in row ? row.session : sessionAt(row.place));
    if (archive && row && sessionId !== undefined) return new Vertex(archive, sessionId, row);
    throw new LcmError(
      `No summary or message ${named} was found in this project. Their ids start with sum_ or msg_, and a search gives them.`,
    );
  }

  get node(): ArchiveNode {
    const { row, sessionId } = this;
    if (!("kind" in row)) {
      return {
        id: row.id,
        kind: "message",
        sessionId,
        role: row.role,
        subagentId: row.subagentId,
        at: isoOf(row.at),
        action: row.action,
        isAbandoned: row.isAbandoned,
        text: renderMessage(row),
      };
    }
    const { id, kind, depth, author, messages, text } = row;
    const times = { startedAt: isoOf(row.startedAt), endedAt: isoOf(row.endedAt) };
    return { id, kind, sessionId, depth, author, messages, ...times, text };
  }

  describe(): Description {
    const { row, node, store } = this;
    const parents =
      "kind" in row
        ? store.over(row.session, row.depth + 1, row.first).filter((parent) => isInherited(parent) === isInherited(row))
        : store.over(sessionAt(row.place), 0, row.place);
    return {
      ...node,
      text: node.kind === "message" ? clip(node.text, PREVIEW_CHARACTERS) : node.text,
      characters: node.text.length,
      parents: node.kind === "compaction" ? [] : parents.map(({ id }) => id),
      sources: Array.from(this.sources(), (source) => source.row.id),
    };
  }

  expand(depth: number): Expansion {
    const { node } = this;
    if (depth < 1 || node.kind === "message") return node;
    return { ...node, sources: Array.from(this.sources(), (source) => source.expand(depth - 1)) };
  }

  /** What `expand` holds below this node, in reading order, and read only as it is needed. */
  *descendants(depth: number): Generator<ArchiveNode> {
    for (const source of this.sources()) {
      yield source.node;
      if (depth > 1) yield* source.descendants(depth - 1);
    }
  }

  private *sources(): Generator<Vertex> {
    const { archive, sessionId, row } = this;
    if (!("kind" in row)) return;
    for (const source of this.store.sourcesOf(row, sessionId)) yield new Vertex(archive, sessionId, source);
  }
}

function isInherited({ author }: Summary): boolean {
  return author === PREDECESSOR;
}

function rowsStartingWith(archive: Archive, given: string): (Summary | ArchivedMessage)[] {
  const store = new SummaryStore(archive);
  const id = given.toLowerCase();
  if (/^sum_[0-9a-f]{1,16}$/.test(id)) return store.withPrefix(id);
  if (id.startsWith("msg_")) return archive.messagesWithPrefix(id);
  const sessions = given ? archive.sessions(given) : [];
  const exact = sessions.filter((session) => session.id === given);
  return (exact.length ? exact : sessions.slice(0, 2)).flatMap(({ ref }) => store.root(ref) ?? []);
}
