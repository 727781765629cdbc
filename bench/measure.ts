import { median, percentile } from "./statistics.ts";

export interface Size {
  name: "full" | "tenth" | "real";
  /** A folder of real transcripts, which then stand in for generated ones. */
  transcripts?: string;
  /** The share of a full-size count that this size uses. */
  of(full: number): number;
}

export const FULL: Size = { name: "full", of: (count) => count };
export const TENTH: Size = { name: "tenth", of: (count) => count / 10 };

/** One line of the report. */
export interface Row {
  label: string;
  figures: string;
  target?: { text: string; isMet: boolean };
}

/** Each file in `measures/` exports one. It throws unless the work that it timed was really done. */
export type Measure = (size: Size) => Promise<Row[]>;

export function ms(duration: number): string {
  return `${duration.toFixed(Math.abs(duration) < 10 ? 2 : 1)} ms`;
}

export function megabytes(bytes: number): string {
  return `${(bytes / 1e6).toFixed(1)} MB`;
}

/** Durations whose percentiles have limits, as in `{ 50: 1, 99: 10 }`. */
export function latencyRow(label: string, durations: number[], limitsMs: Record<number, number> = {}): Row {
  const tails = [50, 95, 99].map((rank) => `p${rank} ${ms(percentile(durations, rank))}`);
  const limits = Object.entries(limitsMs);
  const target = {
    text: limits.map(([rank, limit]) => `p${rank} < ${limit} ms`).join(", "),
    isMet: limits.every(([rank, limit]) => percentile(durations, Number(rank)) < limit),
  };
  return {
    label,
    figures: `${tails.join(", ")} (n = ${durations.length})`,
    target: limits.length ? target : undefined,
  };
}

/** Durations whose median may be at most `limit` times their baseline's. */
export function ratioRow(label: string, durations: number[], baseline: number[], limit?: number): Row {
  const ratio = median(durations) / median(baseline);
  const own = `p50 ${ms(median(durations))}, p95 ${ms(percentile(durations, 95))}`;
  return {
    label,
    figures: `${ratio.toFixed(2)}× of ${ms(median(baseline))}: ${own} (n = ${durations.length})`,
    target: limit === undefined ? undefined : { text: `≤ ${limit}×`, isMet: ratio <= limit },
  };
}
