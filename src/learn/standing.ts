// A memory's standing is a function of its evidence, never of the order in which the evidence arrived.
import { type Kind, type Rulings, type Status, VOICES, type Voice } from "../domain/memory.ts";
import type { Thresholds } from "../lib/config.ts";
import type { Rival, Standing } from "../store/memory/memory-store.ts";
import type { Testimony } from "../store/memory/sources.ts";

/** The session id of what was stored by hand or read from a file. */
export const NO_SESSION = "manual";

export interface Evidence {
  kind: Kind;
  /** At least one, the earliest first. */
  testimonies: Testimony[];
  rulings: Rulings;
  rivals: Rival[];
  /** How many sessions have used a file, tool or skill that it names. */
  touchingSessions: number;
}

const CONFIDENCE_KEYS: Record<Kind, keyof Thresholds["eventConfidence"]> = {
  rule: "decision",
  decision: "decision",
  note: "decision",
  plan: "plan",
  fix: "errorFix",
  role: "batch",
  git: "batch",
  env: "batch",
};

export function standingOf(evidence: Evidence, thresholds: Thresholds): Standing {
  const { testimonies, rulings, rivals } = evidence;
  const believed = believedAmong(testimonies);
  const voice = rulings.confirmedAt ? "user" : strongestVoice(believed.length ? believed : testimonies);
  const assertedAt = latest([lastSaid(believed), rulings.confirmedAt]);
  const overruler = assertedAt === undefined ? undefined : overrulerOf(rivals, voice, assertedAt);
  const status = statusOf(rulings, believed, assertedAt, overruler);
  const firstAt = testimonies[0]?.firstAt ?? 0;
  return {
    status,
    voice,
    assertedAt: status === "forgotten" && rulings.withdrawnAt ? undefined : assertedAt,
    firstAt,
    lastAt: assertedAt ?? lastSaid(testimonies) ?? firstAt,
    confidence: confidenceOf(evidence, thresholds),
    supersededBy: status === "superseded" ? overruler?.id : undefined,
  };
}

/** The words to keep: the first that were believed, in the strongest voice. */
export function wordingOf(testimonies: Testimony[]): string | undefined {
  const believed = believedAmong(testimonies);
  const voice = strongestVoice(believed);
  return (believed.find((testimony) => testimony.voice === voice) ?? testimonies[0])?.text;
}

/** "You can push to main now" is firm where something earlier said otherwise, and else only a remark. */
export function withRetractionsJudged(testimonies: Testimony[], rivals: Rival[]): Testimony[] {
  const takesBack = ({ trust, lastAt }: Testimony): boolean =>
    trust === "retracting" && rivals.some(({ firstAt }) => firstAt > 0 && firstAt < lastAt);
  return testimonies.map((testimony) => (takesBack(testimony) ? { ...testimony, trust: "firm" } : testimony));
}

/** What makes a memory active: firm sources, or else unsure ones from more than one session. */
function believedAmong(testimonies: Testimony[]): Testimony[] {
  const personal = testimonies.filter(({ scripted }) => !scripted);
  const firm = personal.filter(({ trust }) => trust === "firm");
  if (firm.length) return firm;
  const unsure = personal.filter(({ trust }) => trust === "unsure");
  return sessionCount(unsure) > 1 ? unsure : [];
}

function statusOf(rulings: Rulings, believed: Testimony[], assertedAt?: number, overruler?: Rival): Status {
  const { forgottenAt, retiredAt } = rulings;
  const saidAnew = believed.some(({ voice, lastAt }) => voice === "user" && lastAt > (forgottenAt ?? 0));
  if (forgottenAt && !saidAnew) return "forgotten";
  if (assertedAt === undefined) return "candidate";
  return overruler || (retiredAt && retiredAt >= assertedAt) ? "superseded" : "active";
}

/** The latest rival that has a stronger voice, or the same one and was asserted later. The model overrules no one. */
function overrulerOf(rivals: Rival[], voice: Voice, assertedAt: number): Rival | undefined {
  const overrules = (rival: Rival): boolean =>
    rival.voice === voice ? (rival.assertedAt ?? 0) > assertedAt : VOICES.indexOf(rival.voice) < VOICES.indexOf(voice);
  return rivals
    .filter((rival) => rival.voice !== "model" && rival.assertedAt !== undefined && overrules(rival))
    .sort((a, b) => (b.assertedAt ?? 0) - (a.assertedAt ?? 0))[0];
}

/** Beyond so many sessions that say a memory, it is believed and its confidence is at the most. */
export function mostSayingsThatCount({ reinforcementBoost, maxConfidence }: Thresholds): number {
  const repeats = Math.ceil(maxConfidence / reinforcementBoost) || 1;
  return Math.min(1 + repeats, Number.MAX_SAFE_INTEGER);
}

/** Beyond so many sessions that use what a memory names, its confidence cannot rise. */
export function mostTouchesThatCount({ eventConfidence, reinforcementBoost, maxConfidence }: Thresholds): number {
  const boost = eventConfidence.pattern * reinforcementBoost;
  return boost > 0 ? Math.min(Math.ceil(maxConfidence / boost), Number.MAX_SAFE_INTEGER) : 0;
}

function confidenceOf({ kind, testimonies, touchingSessions }: Evidence, thresholds: Thresholds): number {
  const { eventConfidence, reinforcementBoost, maxConfidence } = thresholds;
  const isByHand = testimonies.some(({ voice, sessionIds }) => voice === "user" && sessionIds.includes(NO_SESSION));
  if (isByHand) return maxConfidence;
  const repeats = Math.max(0, sessionCount(testimonies.filter(({ scripted }) => !scripted)) - 1);
  const boosts = repeats + touchingSessions * eventConfidence.pattern;
  const confidence = eventConfidence[CONFIDENCE_KEYS[kind]] + boosts * reinforcementBoost;
  return Math.min(maxConfidence, Number(confidence.toFixed(6)));
}

function strongestVoice(testimonies: Testimony[]): Voice {
  return VOICES.find((voice) => testimonies.some((testimony) => testimony.voice === voice)) ?? "model";
}

function sessionCount(testimonies: Testimony[]): number {
  return new Set(testimonies.flatMap(({ sessionIds }) => sessionIds)).size;
}

function lastSaid(testimonies: Testimony[]): number | undefined {
  return latest(testimonies.map(({ lastAt }) => lastAt));
}

function latest(times: (number | undefined)[]): number | undefined {
  const known = times.filter((time) => time !== undefined);
  return known.length ? Math.max(...known) : undefined;
}
