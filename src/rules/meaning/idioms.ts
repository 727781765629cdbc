// Things that English says in several ways, each brought to one: a port, a base branch, a line length.

import type { Clause } from "../reader/clauses.ts";
import { keyOf, keysOf } from "../reader/words.ts";
import type { Gist } from "./gist.ts";

type Scope = Gist["scope"];

const SERVERS = keysOf("server app api backend frontend service storybook");
const SERVING = keysOf("use run start serve listen launch set");
const BRANCHING = keysOf("add new start cut base make");
const PROPOSING = keysOf("open add raise submit make target new");
const ABOUT_LENGTH = keysOf("keep wrap limit max set line length width under below character char column col");
const LENGTHS = keysOf("length width character char column col");
const SIZES = keysOf("short small");
const MAKING = keysOf("make give add");
const LINE = keyOf("line");
const REBASE = keyOf("rebase");

const isNumber = (key: string | undefined): boolean => /^\d+$/.test(key ?? "");

export function withPlainIdioms(gist: Gist, clause: Clause): Gist {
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
  const base: Scope = off < 0 ? [] : [{ link: "from", keys: gist.core.slice(off + 1) }];
  // "Base branches on main"
  const isBased = gist.core[0] === keyOf("base") && gist.scope.length === 1 && gist.scope[0]?.link === "in";
  const scope: Scope = [...base, ...gist.scope.map(({ link, keys }) => ({ link: isBased ? "from" : link, keys }))];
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

function withBareBranch(scope: Scope): Scope {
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
    return { ...gist, core: [keyOf("update"), ...gist.core.slice(1, -1)] };
  }
  const isMade = MAKING.has(verb) && SIZES.has(size) && things.length > 0;
  return isMade ? { ...gist, core: ["keep", ...things, size] } : undefined;
}
