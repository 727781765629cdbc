import type { Sentence } from "../reading.ts";
import { asksForWork, besideBuilding, dictatedElsewhere } from "./errands.ts";
import { limitedByNeighbours } from "./limits.ts";

/** What the rest of a prompt makes of its sentences. */
export interface Surroundings {
  /** They are for today only, or are not addressed to the agent. */
  setAside: Set<Sentence>;
  /** They may be details of what is to be built. */
  details: Set<Sentence>;
}

export function surroundingsOf(sentences: Sentence[]): Surroundings {
  const limited = sentences.length > 1 ? limitedByNeighbours(sentences) : [];
  if (!sentences.some(asksForWork)) return { setAside: new Set(limited), details: new Set() };
  return {
    setAside: new Set([...limited, ...dictatedElsewhere(sentences)]),
    details: new Set(besideBuilding(sentences)),
  };
}
