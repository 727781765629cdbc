// Reduces a clause to the words that carry its meaning, so that paraphrases come out equal.

import { alternativesOf } from "../reader/alternatives.ts";
import type { Clause, Stance } from "../reader/clauses.ts";
import type { Link } from "../reader/phrasebooks/phrasebook.ts";
import type { Token } from "../reader/tokens.ts";
import { keyOf, keysOf } from "../reader/words.ts";
import { withPlainIdioms } from "./idioms.ts";

export interface Gist {
  stance: Stance;
  core: string[];
  scope: { link: Link; keys: string[] }[];
}

/** Verbs for which "directly" and the choice between "to" and "on" change nothing. */
const WRITES = keysOf("push commit merge edit force-push");
const COPULAS = keysOf("is are be");
const CONTAINERS = keysOf("file folder");
/** To add these is to use them, whereas to add tests is not to run them. */
const ORNAMENTS = keysOf(`emoji comment docstring jsdoc semicolon type-hints hint annotation trailer attribution
  default-exports named-exports function-components class-components`);
const SOURCE_CODE = keysOf("file code script");
const EXPRESSES = keysOf("reply add name speak comment document explain communicate");
const MESSAGE = keyOf("message");
const OPPOSITE: Record<Stance, Stance> = { require: "forbid", forbid: "require", permit: "waive", waive: "permit" };

export function gistOf(clause: Clause): Gist {
  const { stance, core, phrases } = clause;
  const scope = phrases.map(({ link, words }) => ({ link, keys: keysIn(words) }));
  const rewrites = [asPrecondition, withoutSkip, withoutAdd, withPlainTarget, withPurpose, asChoice];
  // "Never run all tests" leaves room for some.
  const extent = stance === "forbid" && core.some(({ text }) => /^(all|every)$/i.test(text)) ? ["all"] : [];
  const literal = inActiveVoice({ stance, core: [...keysIn(core), ...extent], scope }, core);
  return rewrites.reduce((gist, rewrite) => rewrite(gist), withPlainIdioms(literal, clause));
}

/** Equal for gists that are about the same thing in the same place, whatever their stance. */
export function subjectOf({ core, scope }: Gist): string {
  const phrases = scope.map(({ link, keys }) => `${link} ${keys.join(" ")}`);
  return [core.join(" "), ...phrases.sort()].join(" | ");
}

function keysIn(words: Token[]): string[] {
  const kept = words.filter((word) => word.role !== "article" && !COPULAS.has(word.key));
  const keys = kept.flatMap((word) => splitQuantity(word.key));
  return keys.length > 1 && (keys[0] === "run" || keys[0] === "use") ? keys.slice(1) : keys;
}

/** "2-space", "30s" and "python3.12" are each a number and a word. */
function splitQuantity(key: string): string[] {
  const parts =
    /^(\d{1,9})-?([a-z]{1,12}|%)$/.exec(key) ?? /^(python|node|java|port|localhost)[=:@]?(\d[\d.]*)$/.exec(key);
  return parts ? parts.slice(1).map(keyOf) : [key];
}

/** "Secrets must never be committed" is "never commit secrets", and "docs must be in English" is "write docs in English". */
function inActiveVoice(gist: Gist, words: Token[]): Gist {
  const last = words.at(-1);
  if (!last || gist.core.length === 0) return gist;
  const auxiliary = words.at(-2)?.key ?? "";
  if (last.role === "run" && COPULAS.has(auxiliary)) return { ...gist, core: gist.core.slice(0, -1) };
  const isPassive = /^be \w/i.test(last.text) || (auxiliary === "be" && /^[a-z]{3,}ed$/i.test(last.text));
  if (isPassive) return { ...gist, core: [last.key, ...gist.core.slice(0, -1)] };
  const written = ["add", ...gist.core];
  const [phrase] = gist.scope;
  if (COPULAS.has(last.key) && phrase?.link === "in" && isWrittenIn(written, phrase.keys)) {
    return { ...gist, core: written };
  }
  if (auxiliary !== "be" || !isWrittenIn(written.slice(0, -1), [last.key])) return gist;
  return { ...gist, core: written.slice(0, -1), scope: [{ link: "in", keys: [last.key] }, ...gist.scope] };
}

/** "Never push without asking" is "always ask before pushing". */
function asPrecondition(gist: Gist): Gist {
  const [phrase, ...others] = gist.scope;
  if (phrase?.link !== "without" || others.length > 0 || gist.stance === "require") return gist;
  const core = phrase.keys.filter((key) => key !== "first");
  return { stance: OPPOSITE[gist.stance], core, scope: [{ link: "before", keys: gist.core }] };
}

/** "Never skip the tests" is "always run the tests". */
function withoutSkip(gist: Gist): Gist {
  const [verb, ...object] = gist.core;
  return verb === "skip" && object.length > 0 ? { ...gist, stance: OPPOSITE[gist.stance], core: object } : gist;
}

/** "Never add emojis to commits" is "no emojis in commits". */
function withoutAdd(gist: Gist): Gist {
  const [verb, ...object] = gist.core;
  if (verb !== "add" || !ORNAMENTS.has(object.at(-1) ?? "")) return gist;
  return {
    ...gist,
    core: object,
    scope: gist.scope.map(({ link, keys }) => ({ link: link === "to" ? "in" : link, keys })),
  };
}

/** "Commit directly on the main branch" is "commit to main", and "edit files in dist/" is "edit dist". */
function withPlainTarget(gist: Gist): Gist {
  const verb = gist.core.find((key, index) => WRITES.has(key) && gist.core[index + 1] !== MESSAGE);
  if (!verb) return gist;
  const scope = gist.scope.filter(({ link }) => link !== "directly");
  if (verb !== "edit") {
    const targets = scope.map(({ link, keys }) => ({
      link: link === "in" ? "to" : link,
      keys: keys.length > 1 ? keys.filter((key) => key !== "branch") : keys,
    }));
    return {
      ...gist,
      core: gist.core.filter((key, index) => !CONTAINERS.has(key) || !gist.core[index - 1]?.includes(".")),
      scope: targets,
    };
  }
  const named = (keys: string[]): string[] => keys.filter((key) => !CONTAINERS.has(key));
  const [place, ...others] = scope;
  const core = named(gist.core);
  if (core.length > 1) return { ...gist, core, scope };
  return place?.link === "in" ? { ...gist, core: [verb, ...named(place.keys)], scope: others } : { ...gist, scope };
}

/** "Use ruff for linting" names the job for which the tool has rivals. */
function withPurpose(gist: Gist): Gist {
  const jobs = gist.scope.flatMap(({ keys }) => keys).map((key) => `${gist.core.join(" ")}:${key}`);
  const job = jobs.find(isAlternative);
  if (job) return { ...gist, core: [job] };
  // "Lint with ruff"
  const [means, ...others] = gist.scope;
  const done = `${means?.keys.join(" ")}:${gist.core[0]}`;
  if (means?.link !== "with" || !isAlternative(done)) return gist;
  return { ...gist, core: [done], scope: [{ link: "in", keys: gist.core }, ...others] };
}

/** "Indent with tabs" and "use tabs for indentation" are "use tabs". */
function asChoice(gist: Gist): Gist {
  const means = gist.scope.find(
    ({ link, keys }) =>
      keys.some(isAlternative) && (link === "with" || (link === "in" && isWrittenIn(gist.core, keys))),
  );
  const choice = means?.keys ?? gist.core;
  const member = choice.find(isAlternative);
  if (!member) return gist;
  const groups = alternativesOf(member);
  const telling = (keys: string[]): string[] => keys.filter((key) => !groups.some(({ implied }) => implied.has(key)));
  // "Install pnpm" and "npm install" are more than a choice of tool.
  const isCommand = groups.some(({ programs }) => programs) && choice.includes("install");
  const core = isCommand ? choice : telling(choice);
  const purpose = means ? [{ link: "in" as const, keys: gist.core }] : [];
  const scope = [...purpose, ...gist.scope.filter((phrase) => phrase !== means)].flatMap(({ link, keys }) => {
    if (!["in", "to", "with"].includes(link)) return [{ link, keys }];
    return telling(keys).length > 0 ? [{ link, keys: telling(keys) }] : [];
  });
  return { ...gist, core, scope };
}

/** "Reply in English" picks a language; "add semicolons in TypeScript" only says where. */
function isWrittenIn(core: string[], [language = "", ...more]: string[]): boolean {
  const groups = alternativesOf(language).map(({ name }) => name);
  if (!EXPRESSES.has(core[0] ?? "") || more.length > 0) return false;
  if (groups.includes("script language")) return core.length === 1 || SOURCE_CODE.has(core.at(-1) ?? "");
  return groups.some((name) => ["language", "spelling", "case"].includes(name));
}

const isAlternative = (key: string): boolean => alternativesOf(key).length > 0;
