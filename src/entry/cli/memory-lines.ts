// How commands print a memory.

import { getAgentName } from "../../agents/index.ts";
import type { RulingResult } from "../../app/curation/rulings.ts";
import type { Provenance, RuleReport } from "../../app/curation/why.ts";
import { NO_SESSION } from "../../domain/fact.ts";
import { shortId, withFolder } from "../../domain/memory.ts";
import { formatDay } from "../../lib/clock.ts";
import { clip, oneLine } from "../../lib/text.ts";
import { GLOBAL } from "../../project/registry.ts";
import type { MemoryReport } from "../../store/memory/report.ts";
import { complain, hanging, paint, say } from "./output.ts";

/** `lcm why` shows the rest. */
const MAX_LISTED_LENGTH = 400;

/** A memory as a row of a list, with the agents that it was learned in. */
export function memoryLine(memory: RuleReport): string {
  const agents = [...new Set(memory.sources.flatMap(({ agent }) => agent ?? []))].map(getAgentName);
  const from = agents.length ? paint("dim", ` [${oneLine(agents.join(", "))}]`) : "";
  return memoryRow(memory, formatText(memory) + from);
}

/** The same with some other wording, which must be safe for a terminal. */
export function memoryRow(
  { id, project, kind, status, pinned, confidence, voice }: MemoryReport,
  text: string,
): string {
  const notes = [
    status !== "active" && status,
    pinned && "pinned",
    project === GLOBAL && "global",
    voice === "model" && "the agent's",
  ].filter(Boolean);
  const remarks = notes.length ? paint("yellow", `(${notes.join(", ")}) `) : "";
  const lead = `${paint("dim", shortId(id))}  ${paint("cyan", kind.padEnd(8))}  ${paint("dim", confidence.toFixed(2))}  `;
  return hanging(lead, remarks + text);
}

/** A memory after some words of introduction: "Stopped by rule 1a2b3c4d: …". */
export function doneLine(verb: string, { id, text }: Pick<RuleReport, "id" | "text">): string {
  return hanging(`${verb} ${shortId(id)}: `, clip(oneLine(text), MAX_LISTED_LENGTH));
}

function formatText({ text, enforcement, ...scope }: RuleReport): string {
  return clip(oneLine(withFolder(text, scope)), MAX_LISTED_LENGTH) + (enforcement ? ` (${enforcement})` : "");
}

/** Prints what a ruling did. With `json`, only its caveats, which go to stderr. */
export function printRuled({ lines, caveats }: RulingResult, { json = false } = {}): void {
  if (!json) say(...lines);
  for (const caveat of caveats) complain(caveat);
}

const MAX_SOURCES = 10;

const day = (iso: string): string => formatDay(Date.parse(iso));
const heading = (text: string): string => `\n${paint("bold", text)}`;
const field = (name: string, value: string): string => hanging(`  ${paint("dim", name.padEnd(10))}  `, oneLine(value));

/** What `lcm why` prints. */
export function provenanceLines(memory: Provenance): string[] {
  const { id, kind, status, confidence, pinned, checked, project, tags, supersededBy, replacement } = memory;
  const state = [status, pinned && "pinned", memory.voice === "model" && "the agent's word", memory.enforcement]
    .filter(Boolean)
    .join(", ");
  const outcomes = Object.entries(memory.outcomes).filter(
    ([name, count]) =>
      count > 0 ||
      ["shown", ...(kind === "fix" ? ["worked", "failed"] : []), ...(checked ? ["followed", "broken"] : [])].includes(
        name,
      ),
  );
  return [
    hanging("", paint("bold", oneLine(withFolder(memory.text, memory)))),
    "",
    field(kind, id),
    field("status", state),
    ...memory.checks.map((check) => field("check", check)),
    ...(memory.proposedChecks
      ? [field("proposed", `${memory.proposedChecks} To enforce it: lcm confirm ${shortId(id)}`)]
      : []),
    field("confidence", confidence.toFixed(2)),
    field("project", project === GLOBAL ? "every project" : project),
    field("tags", tags.join(" ")),
    field("outcomes", outcomes.map(([name, count]) => `${name} ${count}`).join(", ")),
    ...memory.supersedes.map((former) => field("supersedes", `${shortId(former.id)} ${former.text}`)),
    ...(supersededBy ? [field("gave way to", `${shortId(supersededBy)} ${replacement ?? "(since forgotten)"}`)] : []),
    heading("Sources"),
    ...sourceLines(memory),
    heading("History"),
    ...memory.history.map(historyLine),
  ];
}

export function sourceLines({ sources }: Provenance, limit = MAX_SOURCES): string[] {
  // The steps of a fix all carry its text, so the one that worked stands for them.
  const sayings = sources.filter(({ step }) => step === undefined || step === "fixed");
  const lines = sayings.slice(-limit).flatMap(({ at, sessionId, agent, author, text, scripted }) => {
    const session = `session ${sessionId}${agent ? ` in ${getAgentName(agent)}` : ""}`;
    const byHand = author ? `shared by ${author}` : "added by hand";
    const where = sessionId === NO_SESSION ? byHand : session;
    return [field(day(at), `${where}${scripted ? " (a script)" : ""}`), field("", `"${text}"`)];
  });
  return sayings.length > limit ? [field("", `${sayings.length - limit} earlier; --json has all`), ...lines] : lines;
}

function historyLine({ at, change, detail }: Provenance["history"][number]): string {
  if (!detail) return field(day(at), change);
  return field(day(at), change === "superseded" ? `superseded by ${shortId(detail)}` : `${change}; it was "${detail}"`);
}
