import { relativeTo } from "../capture/extractor.ts";
import { isRooted } from "../lib/paths.ts";
import { REMARKS_READ, type Turn } from "../store/archive/turns.ts";
import { OMISSION, quoteLooseEnds, quoteReport, quoteRequest } from "./excerpts.ts";

/** The sentences that a summary quotes from one turn. */
export interface Exchange {
  /** Missing when the turn began earlier or with a pleasantry; empty when its prompt is only a paste. */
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

/** The task that the client gives a subagent to fill its cache. */
const WARM_UP = "Warmup";
/** A longer prompt with nothing to quote is a paste, and not "hello" or "ok, thanks". */
const LONGEST_PLEASANTRY = 20;
const WRAP_UP = /^(?:\S+ ){0,3}\/?(?:commit|push)\b.{0,40}$/i;

export function digestTurns(turns: Turn[], worktree = "/"): Digest {
  const last = turns.findLast(({ delegated }) => !delegated);
  const open = last ? findOpenItems(last) : [];
  return {
    exchanges: turns
      .filter(({ prompt }) => prompt !== WARM_UP)
      .map((turn) => digestTurn(turn, turn === last ? open : [])),
    files: listProjectFiles(
      turns.flatMap(({ edits }) => edits),
      worktree,
    ),
    open,
  };
}

/** Each path once, relative to the worktree. What lies outside it is scratch work. */
export function listProjectFiles(paths: string[], worktree = "/"): string[] {
  const place = { worktree, project: worktree };
  return [...new Set(paths.map((path) => relativeTo(place, path)))].filter((path) => !isRooted(path));
}

/** The exchange that says how the work ended: the last with a closing reply, unless that only reports a commit. */
export function findConclusion({ exchanges }: Digest): Exchange | undefined {
  const closed = exchanges.filter(
    ({ isFinal, said }) => isFinal && said.some((sentence) => !sentence.endsWith(OMISSION)),
  );
  return closed.findLast(({ asked = [] }) => !WRAP_UP.test(asked.join(" "))) ?? closed.at(-1);
}

function digestTurn({ place, prompt, remarks, state, delegated }: Turn, open: string[]): Exchange {
  const quoted = quoteRequest(prompt ?? "");
  const asked = quoted.length > 0 || (prompt ?? "").length > LONGEST_PLEASANTRY ? quoted : undefined;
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
