// Messages and summaries as `describe` and `expand` show them: as data, and as text for people and models.
import { type ActionType, type Role, renderMessage } from "../domain/message.ts";
import { formatDay, formatIso } from "../lib/clock.ts";
import { LcmError } from "../lib/errors.ts";
import { clip, oneLine, pluralize } from "../lib/text.ts";
import type { Project } from "../project/project.ts";
import type { Archive, ArchivedMessage } from "../store/archive/archive.ts";
import { sessionAt } from "../store/archive/passages.ts";
import { PREDECESSOR, type Summary } from "../store/archive/summaries.ts";

interface MessageNode {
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

interface SummaryNode extends Pick<Summary, "id" | "kind" | "depth" | "author" | "messages" | "text"> {
  sessionId: string;
  /** ISO 8601. */
  startedAt: string;
  endedAt: string;
}

type ArchiveNode = MessageNode | SummaryNode;

/** A node and its neighbours, by id. Of a message it gives only the start. */
export type Description = ArchiveNode & { characters: number; parents: string[]; sources: string[] };

/** A node with its sources, as far down as was asked. */
export type Expansion = ArchiveNode & { sources?: Expansion[] };

const PREVIEW_CHARACTERS = 500;
const SOURCES_NAMED = 40;
const KINDS = { leaf: "summary", condensed: "summary", compaction: "the client's compaction summary" };

/** The message or summary with an id. Looking creates no store. */
export function findNode(project: Project, id: string): NodeReader {
  return NodeReader.find(project.exists ? project.archive : undefined, id);
}

/** A message or summary, and the ways up and down from it. */
export class NodeReader {
  private constructor(
    private readonly archive: Archive,
    private readonly sessionId: string,
    private readonly row: Summary | ArchivedMessage,
  ) {}

  /** Takes the id of a summary, a message or a session, or the start of one. A session stands for its top summary. */
  static find(archive: Archive | undefined, given: string): NodeReader {
    const [row, another] = archive ? findRows(archive, given.trim()) : [];
    const named = `"${clip(oneLine(given), 80)}"`;
    if (another) throw new LcmError(`More than one id starts with ${named}. Give more of it.`);
    const sessionId = row && archive?.findSessionId("kind" in row ? row.session : sessionAt(row.place));
    if (archive && row && sessionId !== undefined) return new NodeReader(archive, sessionId, row);
    throw new LcmError(
      `No summary or message ${named} was found in this project. Their ids start with sum_ or msg_, and a search gives them.`,
    );
  }

  get node(): ArchiveNode {
    const { row, sessionId } = this;
    if (!("kind" in row)) {
      const { id, role, subagentId, action, isAbandoned } = row;
      const [at, text] = [formatIso(row.at), renderMessage(row)];
      return { id, kind: "message", sessionId, role, subagentId, at, action, isAbandoned, text };
    }
    const { id, kind, depth, author, messages, text } = row;
    const times = { startedAt: formatIso(row.startedAt), endedAt: formatIso(row.endedAt) };
    return { id, kind, sessionId, depth, author, messages, ...times, text };
  }

  describe(): Description {
    const { row, node } = this;
    const store = this.archive.summaries;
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

  private *sources(): Generator<NodeReader> {
    const { archive, sessionId, row } = this;
    if (!("kind" in row)) return;
    for (const source of archive.summaries.sources(row, sessionId)) yield new NodeReader(archive, sessionId, source);
  }
}

function isInherited({ author }: Summary): boolean {
  return author === PREDECESSOR;
}

function findRows(archive: Archive, given: string): (Summary | ArchivedMessage)[] {
  const id = given.toLowerCase();
  if (/^sum_[0-9a-f]{1,16}$/.test(id)) return archive.summaries.withPrefix(id);
  if (id.startsWith("msg_")) return archive.messagesWithPrefix(id);
  const sessions = given ? archive.sessions(given) : [];
  const exact = sessions.filter((session) => session.id === given);
  return (exact.length ? exact : sessions.slice(0, 2)).flatMap(({ ref }) => archive.summaries.root(ref) ?? []);
}

export function renderHeading(node: ArchiveNode): string {
  if (node.kind === "message") {
    return `[${node.id}] ${node.role}${node.subagentId ? " (subagent)" : ""}${node.isAbandoned ? " (rewound)" : ""}, ${formatDay(Date.parse(node.at))}`;
  }
  const days = new Set([node.startedAt, node.endedAt].map((at) => formatDay(Date.parse(at))));
  return `[${node.id}] ${KINDS[node.kind]} of ${pluralize(node.messages, "message")}, ${[...days].join(" to ")}`;
}

export function renderDescription(description: Description): string {
  const { sessionId, parents, sources, text } = description;
  const unnamed = sources.length > SOURCES_NAMED ? ` and ${sources.length - SOURCES_NAMED} more` : "";
  const facts = [
    `Session: ${sessionId}`,
    description.kind === "message"
      ? `Length: ${pluralize(description.characters, "character")}`
      : `Depth: ${description.depth}, written by: ${description.author}`,
    parents.length && `Under: ${parents.join(" ")}`,
    sources.length && `Sources: ${sources.slice(0, SOURCES_NAMED).join(" ")}${unnamed}`,
  ];
  return [renderHeading(description), ...facts.filter(Boolean), "", text].join("\n");
}

/** A message word for word, or a summary's sources down to a depth, each under its heading. */
export function* renderExpansion(reader: NodeReader, depth: number): Generator<string> {
  const { node } = reader;
  if (node.kind === "message") yield node.text;
  let separator = "";
  for (const source of reader.descendants(depth)) {
    yield `${separator}${renderHeading(source)}\n${source.text}`;
    separator = "\n\n";
  }
}
