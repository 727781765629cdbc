// Reduces a clause to the words that carry its meaning, so that paraphrases come out equal.

import { findAlternatives } from "../reader/alternatives.ts";
import type { Clause, Stance } from "../reader/clauses.ts";
import type { Link } from "../reader/phrasebooks/phrasebook.ts";
import type { Token } from "../reader/tokens.ts";
import { keySet, toKey } from "../reader/words.ts";

export interface Gist {
  stance: Stance;
  core: string[];
  scope: { link: Link; keys: string[] }[];
}

/** Verbs for which "directly" and the choice between "to" and "on" change nothing. */
const WRITES = keySet("push commit merge edit force-push");
const COPULAS = keySet("is are be");
const CONTAINERS = keySet("file folder");
/** To add these is to use them, whereas to add tests is not to run them. */
const ORNAMENTS = keySet(`emoji comment docstring jsdoc semicolon type-hints hint annotation trailer attribution
  default-exports named-exports function-components class-components`);
const SOURCE_CODE = keySet("file code script");
const EXPRESSES = keySet("reply add name speak comment document explain communicate");
const MESSAGE = toKey("message");
const OPPOSITE: Record<Stance, Stance> = { require: "forbid", forbid: "require", permit: "waive", waive: "permit" };

export function findGist(clause: Clause): Gist {
  const { stance, core, phrases } = clause;
  const scope = phrases.map(({ link, words }) => ({ link, keys: findKeys(words) }));
  const rewrites = [asPrecondition, withoutSkip, withoutAdd, withPlainTarget, withPurpose, asChoice];
  // "Never run all tests" leaves room for some.
  const extent = stance === "forbid" && core.some(({ text }) => /^(all|every)$/i.test(text)) ? ["all"] : [];
  const literal = inActiveVoice({ stance, core: [...findKeys(core), ...extent], scope }, core);
  return rewrites.reduce((gist, rewrite) => rewrite(gist), withPlainIdioms(literal, clause));
}

/** Equal for gists that are about the same thing in the same place, whatever their stance. */
export function formatSubject({ core, scope }: Gist): string {
  const phrases = scope.map(({ link, keys }) => `${link} ${keys.join(" ")}`);
  return [core.join(" "), ...phrases.sort()].join(" | ");
}

function findKeys(words: Token[]): string[] {
  const kept = words.filter((word) => word.role !== "article" && !COPULAS.has(word.key));
  const keys = kept.flatMap((word) => splitQuantity(word.key));
  return keys.length > 1 && (keys[0] === "run" || keys[0] === "use") ? keys.slice(1) : keys;
}

/** "2-space", "30s" and "python3.12" are each a number and a word. */
function splitQuantity(key: string): string[] {
  const parts =
    /^(\d{1,9})-?([a-z]{1,12}|%)$/.exec(key) ?? /^(python|node|java|port|localhost)[=:@]?(\d[\d.]*)$/.exec(key);
  return parts ? parts.slice(1).map(toKey) : [key];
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

/** "Use ruff for linting" names the job for which the tool has alternatives. */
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
  const groups = findAlternatives(member);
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
  const groups = findAlternatives(language).map(({ name }) => name);
  if (!EXPRESSES.has(core[0] ?? "") || more.length > 0) return false;
  if (groups.includes("script language")) return core.length === 1 || SOURCE_CODE.has(core.at(-1) ?? "");
  return groups.some((name) => ["language", "spelling", "case"].includes(name));
}

const isAlternative = (key: string): boolean => findAlternatives(key).length > 0;

// Things that English says in several ways, each brought to one: a port, a base branch, a line length.

const SERVERS = keySet("server app api backend frontend service storybook");
const SERVING = keySet("use run start serve listen launch set");
const BRANCHING = keySet("add new start cut base make");
const PROPOSING = keySet("open add raise submit make target new");
const ABOUT_LENGTH = keySet("keep wrap limit max set line length width under below character char column col");
const LENGTHS = keySet("length width character char column col");
const SIZES = keySet("short small");
const MAKING = keySet("make give add");
const LINE = toKey("line");
const REBASE = toKey("rebase");

const isNumber = (key: string | undefined): boolean => /^\d+$/.test(key ?? "");

function withPlainIdioms(gist: Gist, clause: Clause): Gist {
  return [asPort, asBaseBranch, asTargetBranch, asLineLength, asAmount, asKept].reduce(
    (plain, rewrite) => rewrite(plain, clause) ?? plain,
    gist,
  );
}

/** "Run the API on port 80" and "the API port is 80" are "use port 80 for the API". */
function asPort(gist: Gist, { verb, core }: Clause): Gist | undefined {
  const [phrase, ...others] = gist.scope;
  const isInPhrase = phrase && ["in", "to"].includes(phrase.link) && isNumber(phrase.keys.at(-1));
  const keys = isInPhrase ? [...gist.core, ...phrase.keys] : gist.core;
  const [noun, port = ""] = keys.slice(-2);
  if (noun !== "port" || !isNumber(port)) return undefined;
  const server = keys.slice(0, -2).filter((key) => !SERVING.has(key));
  // "Expose the API on port 80" leaves room for another port.
  const serves = verb || core.some(({ key }) => SERVING.has(key) || key === "is" || key === "be");
  if (!serves || !SERVERS.has(server.at(-1) ?? "")) return undefined;
  return { ...gist, core: [noun, port], scope: [{ link: "in", keys: server }, ...(isInPhrase ? others : gist.scope)] };
}

/** "Create new branches off main" is "branch from main". */
function asBaseBranch(gist: Gist): Gist | undefined {
  const off = gist.core.indexOf("off");
  const core = (off < 0 ? gist.core : gist.core.slice(0, off)).filter((key) => !BRANCHING.has(key));
  const base: Gist["scope"] = off < 0 ? [] : [{ link: "from", keys: gist.core.slice(off + 1) }];
  // "Base branches on main"
  const isBased = gist.core[0] === toKey("base") && gist.scope.length === 1 && gist.scope[0]?.link === "in";
  const scope: Gist["scope"] = [
    ...base,
    ...gist.scope.map(({ link, keys }) => ({ link: isBased ? "from" : link, keys })),
  ];
  if (core.at(-1) !== "branch" || !scope.some(({ link }) => link === "from")) return undefined;
  return { ...gist, core, scope: withBareBranch(scope) };
}

/** "PRs should target main" is "open PRs against main", and "rebase on main" is "rebase onto main". */
function asTargetBranch(gist: Gist, { core }: Clause): Gist | undefined {
  const [phrase, ...others] = gist.scope;
  if (gist.core.join() === REBASE && phrase?.link === "in") {
    return { ...gist, scope: withBareBranch([{ ...phrase, link: "to" }, ...others]) };
  }
  const [noun, ...target] = gist.core.filter((key) => !PROPOSING.has(key));
  // "Add PRs to the board" names no branch.
  if (noun !== "pr" || /^(add|put|include)/i.test(core[0]?.text ?? "")) return undefined;
  if (gist.core.includes("target") && target.length > 0) {
    return { ...gist, core: [noun], scope: withBareBranch([{ link: "to", keys: target }, ...gist.scope]) };
  }
  return phrase?.link === "to" && target.length === 0
    ? { ...gist, core: [noun], scope: withBareBranch(gist.scope) }
    : undefined;
}

function withBareBranch(scope: Gist["scope"]): Gist["scope"] {
  return scope.map(({ link, keys }) => ({
    link,
    keys: link !== "in" && keys.length === 2 && keys[1] === "branch" ? keys.slice(0, 1) : keys,
  }));
}

/** "Wrap lines at 80 columns" is "the max line length is 80". */
function asLineLength(gist: Gist): Gist | undefined {
  const amount = gist.scope.find(({ keys }) => keys.some(isNumber));
  const keys = [...gist.core, ...(amount?.keys ?? [])];
  const [length, ...unknown] = keys.filter((key) => !ABOUT_LENGTH.has(key));
  const isAboutLines = keys.includes(LINE) && keys.some((key) => LENGTHS.has(key));
  if (gist.stance !== "require" || !isAboutLines || !length || !isNumber(length) || unknown.length) return undefined;
  return { ...gist, core: [LINE, "length", length], scope: gist.scope.filter((phrase) => phrase !== amount) };
}

/** "Set the timeout to 30s" and "use a 30 second timeout" are "use a timeout of 30 seconds". */
function asAmount(gist: Gist): Gist | undefined {
  const [first, ...rest] = gist.core;
  const [phrase, ...others] = gist.scope;
  if (rest.at(-1) !== "timeout") return undefined;
  if (isNumber(first)) return { ...gist, core: [...rest.slice(1), ...gist.core.slice(0, 2)] };
  if (first !== "set" || phrase?.link !== "to" || !isNumber(phrase.keys[0])) return undefined;
  return { ...gist, core: [...rest, ...phrase.keys], scope: others };
}

/** "Make small commits" is "keep commits small", and "keep the docs up to date" is "update the docs". */
function asKept(gist: Gist): Gist | undefined {
  const [verb = "", size = "", ...things] = gist.core;
  if (gist.stance !== "require") return undefined;
  if (verb === "keep" && gist.core.at(-1) === "up-to-date") {
    return { ...gist, core: [toKey("update"), ...gist.core.slice(1, -1)] };
  }
  const isMade = MAKING.has(verb) && SIZES.has(size) && things.length > 0;
  return isMade ? { ...gist, core: ["keep", ...things, size] } : undefined;
}
