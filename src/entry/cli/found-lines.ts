import { dayOf } from "../../lib/clock.ts";
import { type Snippet, snippetOf } from "../../lib/language/snippet.ts";
import { oneLine } from "../../lib/text.ts";
import type { Found } from "../../search/search.ts";
import { GLOBAL } from "../../store/project/registry.ts";
import { memoryRow } from "./memory-lines.ts";
import { hanging, paint } from "./output.ts";

const SESSION_ID_SHOWN = 8;

export function foundLines({ promoted, episodic, nextOffset, note }: Found, namesProjects = false): string[] {
  const memories = promoted.map((memory) => {
    const origin = namesProjects && memory.project !== GLOBAL ? paint("dim", `  ${oneLine(memory.project)}`) : "";
    return memoryRow(memory, highlighted(snippetOf(memory.text, memory.highlights)) + origin);
  });
  const advice = [
    episodic.length > 0 && `\`lcm expand ID${namesProjects ? " --project DIR" : ""}\` shows the whole text.`,
    nextOffset !== undefined && "There is more: raise --limit.",
  ].filter(Boolean);
  const sections = [
    section("Memories", memories),
    section("Messages and summaries", episodic.flatMap(hitLines)),
    advice.length ? [hanging("", paint("dim", advice.join(" ")))] : [],
  ].filter((lines) => lines.length);
  if (sections.length === 0) return [hanging("", note ?? "Nothing found.")];
  return sections.flatMap((lines, index) => (index ? ["", ...lines] : lines));
}

function section(title: string, lines: string[]): string[] {
  return lines.length ? [paint("bold", title), ...lines] : [];
}

function hitLines(hit: Found["episodic"][number]): string[] {
  const origin = [dayOf(Date.parse(hit.at)), `session ${hit.sessionId.slice(0, SESSION_ID_SHOWN)}`, hit.project ?? []];
  const about = `${paint("cyan", hit.isAbandoned ? `${hit.role} (rewound)` : hit.role)}  ${paint("dim", origin.flat().map(oneLine).join("  "))}`;
  return [hanging(`${hit.id}  `, about), hanging("  ", highlighted(hit))];
}

function highlighted({ snippet, highlights }: Snippet): string {
  let copied = 0;
  let text = "";
  for (const [start, end] of highlights) {
    text += snippet.slice(copied, start) + paint("yellow", snippet.slice(start, end));
    copied = end;
  }
  return text + snippet.slice(copied);
}
