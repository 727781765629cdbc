import { type Clause, isTerm, membersOf, type Stance } from "./clause.ts";
import { clausesOf } from "./clauses.ts";
import { gistOf, subjectOf } from "./gist.ts";
import { oncePerRule } from "./per-rule.ts";
import {
  addressSetting,
  assignedSetting,
  branchSetting,
  placeSetting,
  type Setting,
  settingsOf,
  stageSetting,
  statedSetting,
  targetSetting,
} from "./settings.ts";

/** One thing that a rule asks for, in a form that can be compared. */
export interface Claim {
  stance: Stance;
  /** What it is about and where it holds. */
  subject: string;
  settings: Setting[];
  /** Its terms as they were typed, in lower case. */
  words: string[];
  /** One side of a replacement, which stands or falls with the other side. */
  swap: boolean;
}

/** "The rule about npm no longer applies" is "forget the rule about npm". */
const LAPSED = /^((?:the|that|my) (?:old )?rule .{1,90}) no longer applies/i;

export const claimsOf = oncePerRule((rule): Claim[] =>
  clausesOf(rule.replace(LAPSED, "forget $1")).flatMap(spreadList).flatMap(spreadWithdrawal).map(claimOf),
);

/** "Forget the rule about npm" leaves npm neither forbidden nor required. */
function spreadWithdrawal(clause: Clause): Clause[] {
  return clause.withdrawn ? [clause, { ...clause, stance: "waive" }] : [clause];
}

/** "Never use npm or yarn" makes two claims. */
function spreadList(clause: Clause): Clause[] {
  const members = membersOf(clause.core);
  const isList = clause.verb && members.length > 1 && members.every((member) => member.filter(isTerm).length === 1);
  return isList && clause.stance === "forbid" ? members.map((core) => ({ ...clause, core })) : [clause];
}

function claimOf(clause: Clause): Claim {
  const gist = gistOf(clause);
  const keys = clause.core.map((word) => word.key);
  const settings = [
    ...[settingsOf, targetSetting, branchSetting, assignedSetting].flatMap((find) => find(gist)),
    ...[placeSetting, addressSetting].flatMap((find) => find(clause)),
    ...statedSetting(keys, gist),
    ...stageSetting(gist, clause),
  ];
  const terms = [...clause.core, ...clause.phrases.flatMap((phrase) => phrase.words)].filter(isTerm);
  const words = terms.map(({ text }) => text.toLowerCase().split(" ")[0] ?? "");
  return { stance: gist.stance, subject: subjectOf(gist), words, settings, swap: clause.swap };
}

export function agree(a: Claim, b: Claim): boolean {
  return a.stance === b.stance && a.subject === b.subject;
}

const CLASHING_STANCES = new Set(["forbid require", "forbid permit", "require waive"]);

export function clash(a: Claim, b: Claim): boolean {
  if (a.subject === b.subject) return CLASHING_STANCES.has([a.stance, b.stance].sort().join(" "));
  return a.settings.some((one) =>
    b.settings.some((other) => one.name === other.name && differ(one.value, other.value)),
  );
}

/** Python 3.12 is a Python 3. */
function differ(one: string, other: string): boolean {
  return !`${one}.`.startsWith(`${other}.`) && !`${other}.`.startsWith(`${one}.`);
}
