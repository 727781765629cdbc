import { type Memory, shortId } from "../../domain/memory.ts";
import { clip, oneLine } from "../../lib/text.ts";
import type { MemoryReport } from "../../store/memory/report.ts";
import { GLOBAL } from "../../store/project/registry.ts";
import { hanging, paint } from "./output.ts";

/** `lcm why` shows the rest. */
const MAX_LISTED_LENGTH = 400;

/** A memory as a row of a list. */
export function memoryLine(memory: MemoryReport): string {
  return memoryRow(memory, clip(oneLine(memory.text), MAX_LISTED_LENGTH));
}

/** The same with some other wording, which must be safe for a terminal. */
export function memoryRow({ id, project, kind, status, pinned, confidence }: MemoryReport, text: string): string {
  const notes = [status !== "active" && status, pinned && "pinned", project === GLOBAL && "global"].filter(Boolean);
  const standing = notes.length ? paint("yellow", `(${notes.join(", ")}) `) : "";
  const lead = `${paint("dim", shortId(id))}  ${paint("cyan", kind.padEnd(8))}  ${paint("dim", confidence.toFixed(2))}  `;
  return hanging(lead, standing + text);
}

/** What a command did to a memory: "Forgot 1a2b3c4d: …". */
export function doneLine(verb: string, { id, text }: Pick<Memory, "id" | "text">): string {
  return hanging(`${verb} ${shortId(id)}: `, clip(oneLine(text), MAX_LISTED_LENGTH));
}

/** What that did to other memories. */
export function consequenceLines(others: Memory[]): string[] {
  return others.map((other) => doneLine(other.status === "active" ? "Restored" : "Superseded", other));
}
