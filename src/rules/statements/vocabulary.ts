// What a sentence is about, and how long it is meant to hold. Every list is matched against plain words (see `Word`).

import { isKnownProgram } from "../../lib/shell/programs.ts";
import { wordSet } from "../../lib/text.ts";
import { findAlternatives } from "../reader/alternatives.ts";
import { anyOf, pattern } from "../reader/patterns.ts";
import { FROM_NOW_ON } from "../reader/phrasebooks/english.ts";
import type { Token } from "../reader/tokens.ts";
import { correctTypo } from "../reader/words.ts";

/** No form of rule or retraction goes without one of these words, or a word of the patterns below. */
const RULE_KEYWORDS =
  wordSet(`always never ever circumstances remember mind note prefer rule rules convention policy standard standing
  preference md claudemd memory instructions future forward henceforth whenever every each before general don dont avoid stop
  quit hate only must mustn shouldn use uses using follow follows stick switched moved migrated decided agreed forget disregard
  allowed optional anymore longer english spanish portuguese french german italian dutch polish russian turkish chinese
  japanese korean siempre sempre nunca jamais toujours immer stets nie niemals`);
const RULE_PHRASE =
  /\b(?:do|should|said|are) (?:not|about)\b|(?:^|[,.:;!\n] ?|also |please |and )no [\w@`]|from (?:now|here|this|today)|(?:any|next) ?time|when (?:you|\w+ing)|this (?:repo|project|code)|\b(?:can|may|fine|ok|okay|free|port|need)\b.{0,80}\b(?:now|again|days|more)\b|\bnow (?:fine|ok)|back (?:on|to)|scratch |that back|what i (?:said|told)|leave \S+ alone|hands off|(?:stay|keep) (?:out|away)|^keep \w+s \w+\W?$|^(?:\S+ ){1,2}(?:everywhere|please|not \S+)\W?$/i;
const FOREIGN_KEYWORD = /[\u3040-\u9fff]|a[hg]ora|daqui|jamás|sormais|navant|ab (?:jetzt|sofort)|nun an/i;

/** False only for text that states no rule. Compiling the forms costs a new process more than all else that a hook does. */
export function hasRuleKeyword(text: string): boolean {
  const isKeyword = (word: string): boolean =>
    RULE_KEYWORDS.has(word) || RULE_KEYWORDS.has(correctTypo(word)?.split("'")[0] ?? "");
  return (
    text
      .toLowerCase()
      .split(/[^a-z]+/)
      .some(isKeyword) ||
    RULE_PHRASE.test(text) ||
    FOREIGN_KEYWORD.test(text)
  );
}

const LIBRARIES =
  wordSet(`lodash jquery tailwind bootstrap shadcn redux express fastapi django flask pandas polars pydantic
  sqlalchemy redis graphql rust golang java kotlin swift wsl nix`);

/** Whether a word names something that a project picks once, so that choosing it is a decision and not a step. */
export function isTool({ key, plain }: Token): boolean {
  return isKnownProgram(plain) || LIBRARIES.has(plain) || findAlternatives(key).length > 0;
}

/** Matters of taste, on which hardly anyone has a view for one task only. */
export const STYLE = anyOf(String.raw`
  semicolons, (?:single|double) quotes, trailing commas, indent\w*, line length, docstrings, type (?:hints|annotations),
  (?:camel|snake|kebab|pascal)[ _-]?case, (?:american|british|us|uk) (?:english|spelling), conventional commits?, tdd,
  commit messages, in (?:the )?commit message, (?:named|default) exports, (?:relative|absolute) imports, early returns`);

/** Ways to write code. One task may call for one, so only a bare "… only" or "… please" suggests a preference. */
export const IDIOM = anyOf(`
  (?:server|client|function|functional|class|arrow|pure|async|named|type|static|immutable|prepared|parameteri[sz]ed) (?:components|functions|imports|exports|types|data|queries|statements),
  async[ /-]await, (?:es ?6?|css) modules, f-strings, template literals, guard clauses, strict (?:mode|types)`);

/** What a person forbids for good, though they may ask for it only once: "no emojis" lasts, "use emojis" may not. */
export const BAD_HABIT = anyOf(String.raw`
  co-?authou?r\w*(?:-by)?, attribution, (?:mention|credit)\w* (?:claude|yourself), emoji\w*, em[ -]?dash(?:es)?,
  force[ -]push\w*, --no-verify, git add (?:-a|\.|--all), us(?:e|ing) any$, any types?, @?ts-ignore, eslint-disable,
  (?:commit|push|merg|work)\w* (?:\w+ ){0,2}(?:to|on|into|in) (?:the )?(?:main|master|develop), barrel files,
  (?:commit|check in) (?!the |these |those |my |any |changes)(?:\w+ )?(?:files|artifacts|secrets), magic numbers,
  inline (?:styles|css|imports), console[. ]logs?, print statements, (?:obvious|unnecessary|redundant|inline|code) comments,
  (?:edit|modify|touch)\w* (?:the )?generated, asking (?:me )?for (?:permission|confirmation), us(?:e|ing) the (?:word|term)s?`);

/** How the work gets done, as opposed to what the product does. */
export const WORK = pattern`${STYLE}|${BAD_HABIT}|${anyOf(String.raw`
  commit(?:s|ting|ted)?, push(?:es|ing|ed)?, rebas\w+, merg(?:e|es|ing), amend\w*, squash\w*, git, branch(?:es)?,
  worktrees?, prs?, pull requests?, reviews?, releas(?:e|es|ing), deploy\w*, publish\w*, changelog, changesets?, bump,
  ci, tests?, testing, e2e, mock\w*, stub\w*, fixtures?, lint\w*, formatter, fmt, type[ -]?check\w*, migrations?, schema,
  lock ?files?, dependenc(?:y|ies), librar(?:y|ies), sub-?agents?, docs, documentation, readme, markdown, comments, imports,
  conventions?, codebase, refactor\w*, secrets, credentials, \.env, env(?:ironment)? (?:var\w*|files?), prod, production,
  staging, dev server, (?:make|making) (?:\w+ )?changes, new (?:files|code|features?), bug ?fix(?:es)?, database, venv,
  backwards? compat\w*, (?:ask|tell|show|give|remind|warn|prompt) me, ask, your(?:self)?, run, guess, assume, plan`)}`;

/** What a running program shows. A sentence about these describes the product. */
export const PRODUCT = anyOf(`
  (?:the|this|that|an?) (?:\\w+ ){0,2}(?:buttons?|page|screen|modal|dialog|pop-?up|sidebar|navbar|menu|dropdown|tooltip),
  (?:the|this|that) (?:\\w+ ){0,2}(?:banner|icons?|cards?|panel|footer|column|row|chart|plot|graph|tab|view|window|axis),
  (?:the|this|that) (?:\\w+ ){0,2}(?:spinner|list|form|field|label|title|image|video|legend|dashboard),
  visible, selected, expanded, collapsed, centered, clickable, on (?:click|hover|scroll),
  (?:the|a) (?:player|customer|visitor), the (?:current )?user(?:'s)?, the (?:bot|llm|game), ^(?:\\w+ ){0,3}(?:it|they) (?:should|will)`);

/** The people whom a product serves, and what it handles for them. Rules about the code name these too, though seldom. */
export const BUSINESS = anyOf(`
  users?, customers?, guests?, visitors?, admins?, players?, members?, subscribers?, buyers?, sellers?, patients?, students?,
  orders, cart, checkout, prices?, payments?, invoices?, discounts?, refunds?, quantit(?:y|ies), (?:credit )?cards?, bookings?,
  e-?mails?, notifications?, uploads?, drafts, sign-?ups?`);

export const HUMAN_LANGUAGE = anyOf(`
  english, spanish, portuguese, french, german, italian, dutch, polish, russian, turkish, chinese, japanese, korean`);

/** Not "going forward with the first plan", "before moving forward" or "as a rule of thumb". */
export const FOR_GOOD = pattern`(?<!let us (?:work|focus) .{1,40}|\bso (?:that )?(?:we|i|it) .{1,60}|\b(?:before|keeps?|for|to|is|are|am) (?=\w+ing))${anyOf(FROM_NOW_ON)}(?! (?:with|to|on|of)\b|,? let us (?:work|focus|move|fix|finish))|^(?:for|in) (?:all )?future (?:prs|commits|sessions|changes|work)\b|\bever again\b`;

export const THIS_TASK = anyOf(`
  for now, right now, yet, today(?:'s \\w+)?, tonight, this (?:one )?time, (?:this|just) once, for the (?:moment|time being),
  at the moment, temporar(?:il)?y, at this (?:point|stage), in (?:this|that) case, this one, for (?:this|that)$, meanwhile,
  (?:in|for|during|on|of|to) (?:this|that|the current) (?:task|pr|session|chat|conversation|change|commit|branch|step|phase),
  (?:in|for|during|of) (?:this|that) (?:fix|feature|test|run|plan|ticket|issue|refactor|migration|demo|experiment|review),
  (?:in|for) (?:this|that) (?:file|function|method|class|component|script|page|section|part), this (?:week|sprint),
  for a (?:bit|while|sec|second|minute|moment), for (?:the|this|my) (?:\\w+ )?(?:demo|repro|reproduction|experiment|spike), for the next (?:\\w+ )?(?:hour|day)s?, while (?:we|i) (?:are |am )?(?:debug|test|fix)\\w*`);

/** Gives an order a passing purpose: "… and see if it still fails", "… so I can test on the plane". */
export const EXPERIMENT = anyOf(`
  (?:and|to|then|let us) (?:see|check|find out) (?:if|whether|what|how), to (?:check|test|verify|see|debug|confirm|reproduce|compare|rule out),
  so (?:that )?(?:i|we) (?:can|could), as an? (?:test|experiment|workaround), (?<!i )try(?! to), (?<!never .{1,80})until (?:the|it|they), while i am, while (?:the|my|our) (?:\\S+ ){1,3}(?:is|are), because i am`);

/** The speaker waves the matter away, or is only thinking aloud. */
export const UNSURE = anyOf(`
  do not worry, no worries, never ?mind(?! what i), ^(?:ok |oh )?nvm, (?<!(?:if|when|whenever) (?:you are )?)(?:not sure|unsure),
  (?:does|do) not (?:really )?matter, up to you, your call, i do not (?:really )?(?:care|mind|know), no idea, idk,
  either (?:way|is fine), whatever you (?:want|like|think|prefer), i wonder, i doubt, i guess, just kidding,
  maybe, perhaps, probably, what if, imagine, theoretically`);

/** What a person does at another job or in another project says nothing of this one. */
export const ELSEWHERE =
  /\b(?:at|in|on|for) (?:\w+ ){0,2}(?:other|another|old|older|previous|last|day|side|personal) (?:job|compan(?:y|ie)|team|client|project|repo|repositor(?:y|ie)|codebase)s?\b|\bat work\b|\belsewhere\b/;
