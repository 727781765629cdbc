// Edits that leave every other byte of a JSON text alone: `remove` exactly undoes `append`.
// jsonc-parser's own `modify` reformats the neighbouring lines.
import { createScanner, findNodeAtLocation, type JSONPath, type Node, parseTree } from "jsonc-parser";

export function nodeAt(text: string, path: JSONPath): Node | undefined {
  const root = parseTree(text, [], { allowTrailingComma: true });
  return root && findNodeAtLocation(root, path);
}

export function sliceNode(text: string, node: Node): string {
  return text.slice(node.offset, findEnd(node));
}

export function replace(text: string, node: Node, replacement: string): string {
  return text.slice(0, node.offset) + replacement + text.slice(findEnd(node));
}

/** Adds a last item to an array, or with `key` a last property to an object, in the text's own layout. */
export function append(text: string, container: Node, value: unknown, key?: string): string {
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const margin = newline + readIndentation(text, container.offset);
  const member = (key === undefined ? "" : `${JSON.stringify(key)}: `) + JSON.stringify(value, null, step);
  const lines = `\n${member}`.replaceAll("\n", margin + step);

  const last = container.children?.at(-1);
  if (last) return `${text.slice(0, findEnd(last))},${lines}${text.slice(findEnd(last))}`;
  return replace(text, container, container.type === "array" ? `[${lines}${margin}]` : `{${lines}${margin}}`);
}

/** Removes an item or a property, given its value, with one comma and the blank space before it. Comments stay. */
export function remove(text: string, value: Node): string {
  const member = value.parent?.type === "property" ? value.parent : value;
  const siblings = member.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(member) - 1];
  let before = text.slice(0, member.offset);
  let after = text.slice(findEnd(member));

  const commaAfter = findNextComma(after, 0);
  const commaBefore = previous && findNextComma(before, findEnd(previous));
  if (commaAfter !== undefined) after = withoutCharacter(after, commaAfter);
  else if (commaBefore !== undefined) before = withoutCharacter(before, commaBefore);

  const kept = before.trimEnd();
  const wouldJoinComment = endsInLineComment(kept, previous ? findEnd(previous) : (member.parent?.offset ?? 0));
  return (wouldJoinComment && !/^\r?\n/.test(after) ? before : kept) + after;
}

function findEnd(node: Node): number {
  return node.offset + node.length;
}

function readIndentation(text: string, offset: number): string {
  const line = text.slice(text.lastIndexOf("\n", offset) + 1, offset);
  return line.slice(0, line.length - line.trimStart().length);
}

/** Where the next token is, when it is a comma. */
function findNextComma(text: string, offset: number): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(offset);
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

/** From `gapStart` on, the text holds only punctuation and comments. */
function endsInLineComment(text: string, gapStart: number): boolean {
  return text.includes("//", Math.max(gapStart, text.lastIndexOf("\n")));
}

function withoutCharacter(text: string, offset: number): string {
  return text.slice(0, offset) + text.slice(offset + 1);
}
