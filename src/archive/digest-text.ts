// Writes a digest as the labelled lines that people read.
import { clip, oneLine } from "../lib/text.ts";
import type { Digest, Exchange } from "./digest.ts";

const PASTE_ONLY = "(pasted text)";
/** In characters. With less room than `shortest`, a request and its reply are cut too short to be useful. */
const EXCHANGE = { shortest: 220, longest: 700, mention: 60, requestShare: 0.45 };
const SHARES = { files: 0.2, open: 0.25 };

/** The lines of a summary, within a budget of characters. */
export function writeDigest({ exchanges, files, open }: Digest, budget: number): string[] {
  const quotable = exchanges.filter(({ asked, said }) => asked || said.length);
  const own = quotable.filter(({ delegated }) => !delegated);
  const closing = [
    ...(files.length ? [renderFiles(files, budget * SHARES.files)] : []),
    ...(open.length ? [renderLine("Open", open, budget * SHARES.open)] : []),
  ];
  const candidates = own.length ? own : quotable;
  let room = budget - totalLength(closing);
  const chosen = chooseExchanges(candidates, Math.max(1, Math.floor(room / EXCHANGE.shortest)));
  // The last request is always named, since its reply may come in the next summary.
  const last = candidates.at(-1);
  const mention = last && !chosen.includes(last) ? renderExchange({ ...last, said: [] }, EXCHANGE.mention) : [];
  room -= totalLength(mention);

  // What a short exchange leaves over goes to those after it.
  const lines = chosen.flatMap((exchange, index) => {
    const written = renderExchange(exchange, Math.min(EXCHANGE.longest, room / (chosen.length - index)));
    room -= totalLength(written);
    return written;
  });
  return [...lines, ...mention, ...closing];
}

/** Prefers the last exchange, which tells where things stand, then the first, which set the goal, then the longest. */
function chooseExchanges(exchanges: Exchange[], count: number): Exchange[] {
  const substance = (sentences: string[] = []): number => Math.min(80, totalLength(sentences));
  const weigh = ({ asked, said, isFinal }: Exchange, index: number): number => {
    const weight = substance(asked) + substance(said) * (isFinal ? 1 : 0.5) + index / exchanges.length;
    if (count > 1 && index === exchanges.length - 1) return Number.POSITIVE_INFINITY;
    return index === 0 && asked ? weight + 80 : weight;
  };
  return exchanges
    .map((exchange, index) => ({ exchange, index, weight: weigh(exchange, index) }))
    .sort((a, b) => b.weight - a.weight)
    .slice(0, count)
    .sort((a, b) => a.index - b.index)
    .map(({ exchange }) => exchange);
}

function renderExchange({ asked, said, isFinal, delegated, id }: Exchange, room: number): string[] {
  const lines: string[] = [];
  if (asked) {
    const label = `${delegated ? "Delegated" : "Asked"}${id ? ` [${id}]` : ""}`;
    const share = Math.max(room * EXCHANGE.requestShare, room - totalLength(said) - "Subagent: ".length);
    lines.push(renderLine(label, asked.length ? asked : [PASTE_ONLY], share));
  }
  if (said.length)
    lines.push(renderLine(delegated ? "Subagent" : isFinal ? "Reply" : "Midway", said, room - totalLength(lines)));
  return lines;
}

/** Ends at a sentence if that wastes little room, else at a word. */
export function renderLine(label: string, sentences: string[], room: number): string {
  let line = `${label}:`;
  for (const sentence of sentences) {
    const longer = `${line} ${oneLine(sentence)}`;
    if (longer.length < room) line = longer;
    else if (line.length > room * 0.65 && !line.endsWith(":")) break;
    else return clip(longer, Math.floor(room) - 1).replace(/(?<=.{20})[ ,;:]{1,3}\S{0,40}…$/, "…");
  }
  return line.replace(/[;:,]$/, ".");
}

function renderFiles(files: string[], room: number): string {
  const named: string[] = [];
  for (const file of files) {
    const name = clip(oneLine(file.split("/").slice(-2).join("/")), 60);
    if (named.length && totalLength([...named, name]) + named.length + "Files: , …".length > room) {
      return `Files: ${named.join(", ")}, …`;
    }
    named.push(name);
  }
  return `Files: ${named.join(", ")}`;
}

function totalLength(lines: string[]): number {
  return lines.reduce((sum, line) => sum + line.length + 1, 0);
}
