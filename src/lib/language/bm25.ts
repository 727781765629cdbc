interface Bm25 {
  /** How long repeats go on counting. */
  k: number;
  /** How much a text's length counts against it, from 0 to 1. */
  b: number;
}

/** BM25's inverse document frequency. */
export function inverseDocumentFrequency(holders: number, total: number): number {
  return Math.log(1 + (Math.max(total - holders, 0) + 0.5) / (holders + 0.5));
}

/** BM25's term frequency: repeats count less and less, and less in a text that is longer than the average. */
export function saturateFrequency(count: number, relativeLength: number, { k, b }: Bm25): number {
  return (count * (k + 1)) / (count + k * (1 - b + b * relativeLength));
}
