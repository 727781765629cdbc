// Nodes as text, for people and for the model alike.
import { dayOf } from "../lib/clock.ts";
import { counted } from "../lib/text.ts";
import type { ArchiveNode, Description, Vertex } from "./nodes.ts";

const SOURCES_NAMED = 40;

const KINDS = { leaf: "summary", condensed: "summary", compaction: "the client's compaction summary" };

export function headingOf(node: ArchiveNode): string {
  if (node.kind === "message") {
    return `[${node.id}] ${node.role}${node.subagentId ? " (subagent)" : ""}${node.isAbandoned ? " (rewound)" : ""}, ${dayOf(Date.parse(node.at))}`;
  }
  const days = new Set([node.startedAt, node.endedAt].map((at) => dayOf(Date.parse(at))));
  return `[${node.id}] ${KINDS[node.kind]} of ${counted(node.messages, "message")}, ${[...days].join(" to ")}`;
}

export function descriptionText(description: Description): string {
  const { sessionId, parents, sources, text } = description;
  const unnamed = sources.length > SOURCES_NAMED ? ` and ${sources.length - SOURCES_NAMED} more` : "";
  const facts = [
    `Session: ${sessionId}`,
    description.kind === "message"
      ? `Length: ${counted(description.characters, "character")}`
      : `Depth: ${description.depth}, written by: ${description.author}`,
    parents.length && `Under: ${parents.join(" ")}`,
    sources.length && `Sources: ${sources.slice(0, SOURCES_NAMED).join(" ")}${unnamed}`,
  ];
  return [headingOf(description), ...facts.filter(Boolean), "", text].join("\n");
}

/** A message word for word, or a summary's sources down to a depth, each under its heading. */
export function* expansionText(vertex: Vertex, depth: number): Generator<string> {
  const { node } = vertex;
  if (node.kind === "message") yield node.text;
  let separator = "";
  for (const source of vertex.descendants(depth)) {
    yield `${separator}${headingOf(source)}\n${source.text}`;
    separator = "\n\n";
  }
}
