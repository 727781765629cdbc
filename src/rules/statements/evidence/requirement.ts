// "Always capitalize the surname" is put like a rule, and says what the product must do with one of its own things.
import { anyOf } from "../phrases.ts";

/** What the agent is told to do to one named thing, whatever that is. */
const WORKING_VERB = anyOf(`
  use, follow, read, check, verify, validate, confirm, consult, look, search, ask, tell, explain, mention, document,
  (?:re-?)?(?:run|build|start|generate|install|name|create|write), compile, launch, execute, activate, kill, stop, close,
  make, do, add, put, keep, leave, include, update, change, modify, alter, fix, solve, move, copy, remove, delete, drop,
  clean, reset, revert, prefer, choose, pick, respect, trust, assume, guess, skip, ignore, bypass, break, give, provide,
  call, pull, sync, pin, wrap, quote, cite, share, expose, log`);
/** What a developer works on, whatever the verb. */
const WORKSHOP = anyOf(`
  (?:file|folder|repo|plan|task|ticket|issue|diff|function|method|module|package|version|build|config|schema|table)s?,
  (?:database|db|server|container|cluster|terminal|shell|env|environment|api|key|token|password|log|error|type|command)s?,
  director(?:y|ies), code, work, history, cache`);
const VERB_AND_THING = /^(\S+) the (.*?)(?: (?:until|unless|if|when) |$)/;
const PATH_OR_CODE = /\w[./_]\w|`/;

export function handlesProductThing(action: string): boolean {
  const [, verb, thing = ""] = VERB_AND_THING.exec(action) ?? [];
  return verb !== undefined && !WORKING_VERB.test(verb) && !WORKSHOP.test(thing) && !PATH_OR_CODE.test(thing);
}
