import { relativeTo } from "../capture/extractor.ts";
import { isRooted } from "../lib/paths.ts";
import type { Turn } from "../store/archive/turns.ts";
import { quoteLooseEnds, quoteReport, quoteRequest } from "./excerpts.ts";

/** The sentences that a summary quotes from one turn. */
export interface Exchange {
  /** Missing when the turn began earlier; empty when the prompt has nothing to quote. */
  asked?: string[];
  said: string[];
  /** Whether `said` is from the closing reply, and not a remark made on the way. */
  isFinal: boolean;
  delegated: boolean;
  /** Where the turn began, if known. */
  place?: number;
  /** A summary to expand for the exact words. */
  id?: string;
}

/** What a local summary says. */
export interface Digest {
  exchanges: Exchange[];
  files: string[];
  open: string[];
}

/** How far back to look for a remark that reports something. */
export const REMARKS_READ = 3;
/** The task that the client gives a subagent to fill its cache. */
const WARM_UP = "Warmup";

export function digestTurns(turns: Turn[], worktree = "/"): Digest {
  const place = { worktree, project: worktree };
  const edited = [...new Set(turns.flatMap(({ edits }) => edits))].map((path) => relativeTo(place, path));
  const last = turns.findLast(({ delegated }) => !delegated);
  const open = last ? findOpenItems(last) : [];
  return {
    exchanges: turns
      .filter(({ prompt }) => prompt !== WARM_UP)
      .map((turn) => digestTurn(turn, turn === last ? open : [])),
    // What lies outside the project is scratch work.
    files: edited.filter((path) => !isRooted(path)),
    open,
  };
}

function digestTurn({ place, prompt, remarks, state, delegated }: Turn, open: string[]): Exchange {
  const asked = prompt === undefined ? undefined : quoteRequest(prompt);
  for (const [age, remark] of remarks.slice(-REMARKS_READ).reverse().entries()) {
    const isFinal = age === 0 && state === "replied";
    // In the middle of a turn, a sentence that ends in a colon only announces the next tool call.
    const said = quoteReport(remark).filter((sentence) =>
      isFinal ? !open.includes(sentence) : !sentence.endsWith(":"),
    );
    if (said.length) return { place, asked, said, isFinal, delegated };
  }
  return { place, asked, said: [], isFinal: false, delegated };
}

function findOpenItems({ state, remarks }: Turn): string[] {
  if (state === "interrupted") return ["The user interrupted this work."];
  return state === "replied" ? quoteLooseEnds(remarks.at(-1) ?? "") : [];
}

/** One digest of several that follow one another. A turn that spans them keeps its request and its latest report. */
export function mergeDigests(digests: Digest[]): Digest {
  const exchanges: Exchange[] = [];
  for (const exchange of digests.flatMap((digest) => digest.exchanges)) {
    // Subagents run side by side, so there is no telling whose report this is.
    const begun = !exchange.asked && !exchange.delegated && exchanges.findLast(({ delegated }) => !delegated);
    if (!begun) exchanges.push({ ...exchange });
    else if (exchange.isFinal || !begun.isFinal) Object.assign(begun, { ...exchange, asked: begun.asked });
  }
  const last = digests.findLast((digest) => digest.exchanges.some(({ delegated }) => !delegated));
  return { exchanges, files: [...new Set(digests.flatMap(({ files }) => files))], open: last?.open ?? [] };
}
