// Finds the places in a rule that hold one value at a time: a port, a limit, a package manager.

import { findAlternatives } from "../reader/alternatives.ts";
import type { Clause } from "../reader/clauses.ts";
import { isCondition, isTerm } from "../reader/tokens.ts";
import { keySet } from "../reader/words.ts";
import { formatSubject, type Gist } from "./gist.ts";

export interface Setting {
  /** The rule's subject with the value left out. */
  name: string;
  value: string;
}

const NUMBER = /^v?\d[\d.]*$/;
/** A number after one of these is a setting; after any other noun ("module 17") it is a name. */
const NUMBERED =
  keySet(`port localhost version timeout limit width length size coverage indent retries concurrency max min node
    node.js nodejs python java jdk go ruby php rust react vue angular postgres mysql typescript ubuntu django rails`);
const UNITS =
  keySet(`space character char column col line word second sec s ms minute min hour day % percent px kb mb gb
  retries attempt worker thread time level`);
const LIMITS = keySet("exceed over above beyond past than");
const SERVES = keySet("server serve app api listen start run");
/** "The default branch is main" names the one value of its noun. */
const SINGULAR = keySet("branch region port timezone license prefix url host address shell");
/** With these, two values can both hold: "support Node 18", "support Node 20". */
const ADDITIVE = keySet("support check verify translate provide allow open expose block accept handle try");
/** Each of these has one target at a time. */
const TARGETS = new Map(
  Object.entries({ branch: "from", "feature branch": "from", "prefix branch": "with", pr: "to", rebase: "to" }).map(
    ([action, link]) => [[...keySet(action)].join(" "), link],
  ),
);
/** A project has one branch at a time for each of these, though it may push to two remotes or test two branches. */
const ON_ONE_BRANCH = keySet("merge push commit work target deploy release pull");
const LONG_LIVED = keySet("main master trunk develop development dev");
const STAGES = keySet("dev development local test qa sandbox staging prod production");
/** Work goes to one of each of these at a time. */
const STAGED = keySet("profile environment env cluster context account workspace namespace database db");
/** A project uses one of each of these at a time, whatever it is called. */
const ONE_AT_A_TIME = keySet("theme palette scheme font typeface license licence locale timezone region currency");
const ASSIGNMENT = /^([\w-]+)=(.+)$/;
const VARIABLE = /^[a-z]+(?:_[a-z]+)+$/;
const REGION = /^[a-z]{2}-[a-z]{4,9}-?\d$/;
const PUTS = /^(put|place|keep|store|save)$/i;
const IS_AT = keySet("is are go goes live belong");
/** A path or an address. */
const PLACE = /\/|^__\w+__$|[\w-]\.[a-z]{2}/i;

export function findSettings(gist: Gist, clause: Clause): Setting[] {
  if (gist.stance !== "require") return valueSettings(gist);
  const finders = [
    valueSettings,
    statedSetting,
    targetSetting,
    branchSetting,
    stageSetting,
    namedSetting,
    assignedSetting,
    placeSetting,
  ];
  return finders.flatMap((find) => find(gist, clause));
}

/** The settings in "use port 3000", "use pnpm" and "use LOG_LEVEL=debug". */
function valueSettings(gist: Gist): Setting[] {
  if (gist.core.some((key) => ADDITIVE.has(key))) return [];
  const parts = [gist.core, ...gist.scope.filter(({ link }) => holdsValues(link)).map(({ keys }) => keys)];
  return parts.flatMap((keys) =>
    keys.flatMap((value, index) => {
      if (gist.stance === "require" && REGION.test(value))
        return { name: nameSetting(gist, keys, index, "region"), value };
      const [, variable, assigned] = (gist.stance === "require" && ASSIGNMENT.exec(value)) || [];
      if (assigned) return { name: nameSetting(gist, keys, index, `${variable}=`), value: assigned };
      const kinds = NUMBER.test(value) ? numberKinds(gist, keys, index) : choiceKinds(gist, keys, index);
      return kinds.map((kind) => ({
        name: nameSetting(gist, keys, index, kind),
        value: value.replace(/^v(?=\d)/, ""),
      }));
    }),
  );
}

const holdsValues = (link: string): boolean => link === "in" || link === "to" || link === "with";

function numberKinds(gist: Gist, keys: string[], index: number): string[] {
  const [before = "", after = ""] = [keys[index - 1], keys[index + 1]];
  const isLimit = LIMITS.has(before) && UNITS.has(after);
  // "Never use port 3000" and "never use port 4000" can both hold, as can two rules "for files over N lines".
  if (gist.stance !== "require") return isLimit && gist.stance === "forbid" && keys === gist.core ? ["limit"] : [];
  if (keys === gist.core) return NUMBERED.has(before) || UNITS.has(after) || after === "port" ? ["number"] : [];
  const isSetTo = keys.length === 1 && gist.core.some((key) => NUMBERED.has(key));
  const isAmount = index === 0 && UNITS.has(after);
  const isServed = before === "port" && gist.core.some((key) => SERVES.has(key));
  return isSetTo || isAmount || isServed ? ["number"] : [];
}

function choiceKinds(gist: Gist, keys: string[], index: number): string[] {
  if (gist.stance !== "require" || keys !== gist.core) return [];
  const groups = findAlternatives(keys[index] ?? "");
  const others = keys.filter((key, at) => at !== index && !NUMBER.test(key));
  const isChoice = others.every((key) => key === "reply");
  return groups.filter(({ programs }) => isChoice || (programs && index === 0)).map(({ name }) => name);
}

function nameSetting(gist: Gist, keys: string[], index: number, kind: string): string {
  // Tabs rule out "4 spaces" as well as "spaces".
  const blanked = keys.with(index, `<${kind}>`).filter((key) => kind !== "indentation" || !NUMBER.test(key));
  const blank = (part: string[]): string[] => (part === keys ? blanked : part);
  const scope = gist.scope.map((phrase) => ({ ...phrase, keys: blank(phrase.keys) }));
  return formatSubject({ ...gist, core: blank(gist.core), scope });
}

/** The setting in a statement such as "the default branch is main". */
function statedSetting(gist: Gist, { core }: Clause): Setting[] {
  const [noun = "", verb, value] = core.slice(-3).map(({ key }) => key);
  if (verb !== "is" || !SINGULAR.has(noun) || !value) return [];
  return [{ name: formatSubject({ ...gist, core: gist.core.with(-1, "<stated>") }), value }];
}

/** The setting in "branch from main", "open PRs against main" or "prefix branches with feat/". */
function targetSetting(gist: Gist): Setting[] {
  const link = TARGETS.get(gist.core.join(" "));
  const keys = gist.scope.find((phrase) => phrase.link === link)?.keys ?? [];
  const [target, ...more] = keys;
  if (!target || more.length > 0) return [];
  return [{ name: nameSetting(gist, keys, 0, "target"), value: target.replace(/^origin\//, "") }];
}

/** The setting in "merge into develop" or "deploy from the main branch". */
function branchSetting(gist: Gist): Setting[] {
  if (!ON_ONE_BRANCH.has(gist.core[0] ?? "")) return [];
  const bare = (keys: string[]): string[] => keys.filter((key) => key !== "branch");
  const plain = {
    ...gist,
    core: bare(gist.core),
    scope: gist.scope.map(({ link, keys }) => ({ link, keys: bare(keys) })),
  };
  const places = plain.scope.filter(({ link }) => !isCondition(link)).map(({ keys }) => keys);
  const [keys, ...others] = [plain.core, ...places].filter((part) => LONG_LIVED.has(part.at(-1) ?? ""));
  const value = keys?.at(-1);
  return keys && value && others.length === 0
    ? [{ name: nameSetting(plain, keys, keys.length - 1, "branch"), value }]
    : [];
}

/** The setting in "use the dev profile". To reset or to back up one database rules out no other. */
function stageSetting(gist: Gist, { verb }: Clause): Setting[] {
  const index = gist.core.findIndex((key) => STAGES.has(key));
  const isChoice = verb === "use" && gist.core.some((key) => STAGED.has(key));
  if (!isChoice || index < 0) return [];
  // "prod" is "production".
  return [{ name: nameSetting(gist, gist.core, index, "stage"), value: gist.core[index]?.slice(0, 3) ?? "" }];
}

/** The setting in "use the blue theme". To use the date helper rules out no other helper. */
function namedSetting(gist: Gist, { verb }: Clause): Setting[] {
  const [value = "", ...noun] = gist.core;
  const isChoice = verb === "use" && ONE_AT_A_TIME.has(noun.at(-1) ?? "");
  return isChoice ? [{ name: nameSetting(gist, gist.core, 0, "named"), value }] : [];
}

/** The setting in "set LOG_LEVEL to debug". */
function assignedSetting(gist: Gist): Setting[] {
  const [verb, variable = ""] = gist.core;
  const keys = gist.scope.find(({ link }) => link === "to")?.keys ?? [];
  if (verb !== "set" || !VARIABLE.test(variable) || keys.length === 0) return [];
  return [{ name: nameSetting(gist, keys, 0, "assigned"), value: keys.join(" ") }];
}

/** The setting in "staging lives at stage.example.com" or "put tests in test/". To add tests in one folder rules out no other. */
function placeSetting(_: Gist, { core, phrases }: Clause): Setting[] {
  const [phrase, ...others] = phrases;
  const [place, ...more] = phrase?.words.filter((word) => isTerm(word) && word.key !== "folder") ?? [];
  if (!place || !PLACE.test(place.text) || others.length + more.length > 0) return [];
  const terms = core.filter(isTerm);
  const isPut = PUTS.test(terms[0]?.text ?? "") && terms.at(-1)?.text.endsWith("s");
  const things = isPut ? terms.slice(1) : IS_AT.has(terms.at(-1)?.key ?? "") ? terms.slice(0, -1) : [];
  if (things.length === 0 || (phrase?.link !== "in" && phrase?.link !== "to")) return [];
  return [{ name: `<place> ${things.map(({ key }) => key).join(" ")}`, value: place.key }];
}
