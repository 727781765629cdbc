import { INJECTED_TAGS, type InjectedTag } from "../domain/injected.ts";
import { oneLine } from "../lib/text.ts";

/** lcm's own tags, and those that the model takes for the client's. */
const RESERVED_TAG = new RegExp(`<(?=[\\s/]{0,20}(${INJECTED_TAGS.join("|")}|system|task-notification))`, "gi");

/** Stored text as one line that can neither close lcm's block nor pose as another. */
export function inert(text: string): string {
  return oneLine(text.replace(/[\u200b\u2060\ufeff]/g, "")).replace(RESERVED_TAG, "&lt;");
}

/** Collects whole lines for the model within a budget that includes the tags around them. */
export class Envelope {
  private readonly lines: string[] = [];
  /** The characters that are left. */
  room: number;

  constructor(
    private readonly tag: InjectedTag,
    private readonly preface: string,
    budget: number,
  ) {
    this.room = budget - this.wrap([]).length;
  }

  fits(...lines: string[]): boolean {
    return measureLines(lines.map(inert)) <= this.room;
  }

  /** Adds all of the lines, or none when they do not fit. */
  add(...lines: string[]): boolean {
    const safe = lines.map(inert);
    if (measureLines(safe) > this.room) return false;
    this.room -= measureLines(safe);
    this.lines.push(...safe);
    return true;
  }

  /** Nothing when nothing was added. */
  seal(): string | undefined {
    return this.lines.length ? this.wrap(this.lines) : undefined;
  }

  private wrap(lines: string[]): string {
    return [`<${this.tag}>`, this.preface, ...lines, `</${this.tag}>`].join("\n");
  }
}

function measureLines(lines: string[]): number {
  return lines.reduce((sum, line) => sum + line.length + 1, 0);
}
