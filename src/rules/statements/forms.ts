// The explicit forms in which people state a rule. A rule put as a plain request reads like any errand, and is left to a model.

import { isKnownProgram } from "../../lib/shell/programs.ts";
import { wordSet } from "../../lib/text.ts";
import { areAlternatives, findAlternatives } from "../reader/alternatives.ts";
import { anyOf, type Pattern, pattern } from "../reader/patterns.ts";
import { EVERY_PROJECT, THIS_PROJECT } from "../reader/phrasebooks/english.ts";
import type { Part, Sentence } from "./sentences.ts";
import {
  BAD_HABIT,
  BUSINESS,
  ELSEWHERE,
  EXPERIMENT,
  FOR_GOOD,
  HUMAN_LANGUAGE,
  IDIOM,
  isTool,
  PRODUCT,
  STYLE,
  THIS_TASK,
  WORK,
} from "./vocabulary.ts";

/** Where the words were typed: in a short, a long or a very long prompt, or on refusing a tool call. */
export type PromptKind = "remark" | "request" | "assignment" | "refusal";
type Strength = "rule" | "candidate";

type Mood = "absolute" | "policy" | "ban" | "preference" | "custom" | "duty" | "imperative";

interface Directive {
  mood: Mood;
  /** From the verb on: "use tabs" in "you should always use tabs". */
  action: string;
  part: Part;
  /** Its part of the sentence with those around it, up to any "but". */
  context: string;
  sentence: Sentence;
  promptKind: PromptKind;
}

const ALWAYS = /(?:always|never|(?:do )?not ever)(?:,? (?:always|never|ever|again))*/;
const MUST = /(?:should|must|shall|needs? to|have to|has to|are to)(?: also| really)?/;
const AGENT = /you|claude(?: code)?|codex|cursor(?: ai)?/;
/** "when you touch the schema always add a migration", typed without its comma. */
const CONDITION =
  /(?:when|whenever|while|before|after|if|for|in|inside|under|every time|each time) .{3,120}?(?<! (?:i|we|you|it|they|is|are|should|must|will|can|to|that|not)) /;
const SUBJECT = /(?:(?!(?:i|it|this|that|they|there|which|what|why|how|if|when)\b)\S+ ){1,6}?/;

/** The first opening that matches gives the mood. With `true`, a verb in its base form must follow. */
const MOODS: [Mood, Pattern | RegExp, needsVerb?: true][] = [
  [
    "absolute",
    pattern`^${CONDITION}?(?:${AGENT} ${MUST} )?(?:${ALWAYS}|under no circumstances) (?:you ${MUST} )?`,
    true,
  ],
  ["absolute", /^(?:you are not allowed to|i (?:\w+ly )?(?:always|never) want(?: you to)?|i do not want you to ever) /],
  [
    "policy",
    pattern`(?:^|(?<!if|whether|that|why|when|think) )we (?:(?:${MUST}|will|want to) )?(?:${ALWAYS}|must not|only(?= (?:use|do|support|target|deploy|release|ship) )) `,
    true,
  ],
  ["policy", pattern`^(?:you must not|${SUBJECT}(?:should|must) ${ALWAYS}) `, true],
  [
    "ban",
    pattern`^${CONDITION}?(?:(?:we|you) (?:should not|${MUST} (?:avoid|stop))|do not(?! forget| need| have| know| think| see| understand| always| want| like)|avoid(?: to)?|(?:stop|quit)(?= \w+ing\b)|no more) `,
  ],
  [
    "ban",
    /^(?:i (?:do not want(?: you to)?|do not think we should|(?:want|would like) to avoid|hate)|no(?! need| .* (?:is|are|was|were|found)\b)) /,
  ],
  ["preference", /^(?:i (?:\w+ly |much )?prefer|i always use|prefer) (?:to )?/],
  [
    "custom",
    /^(?:we (?:do not |no longer |are (?:not )?)?(?=us(?:e|ing) |follow )|we do not (?!have|need|know|want)|we (?:have )?(?:decided|agreed) to |we (?:have )?(?=(?:switched|moved|migrated) ))/,
  ],
  [
    "custom",
    pattern`^(?:${CONDITION}we (?=use )|(?:(?:this|our) (?:repo|project|codebase|team)|\S+/\S*|the \S+ (?:package|folder|app|service)) (?:only )?(?=uses|follows))`,
  ],
  ["duty", pattern`^${CONDITION}?(?:we|you) (?:${MUST}|will|want to) `, true],
  ["duty", pattern`^(?=${SUBJECT}(?:${MUST} |only$|not \S+$)|hands off )`],
  [
    "imperative",
    pattern`^(?:${CONDITION}(?=(?:run|use|ask|add|update|make sure) )|only |let us )?(?=[a-z]+\b(?! (?:\S+ )?(?:is|are|was|has|does|will|can)\b))`,
    true,
  ],
];

const NOT_A_VERB =
  wordSet(`i we you it he she they there here this that these those the a an my our your its some any all
  each every one both what why how which who where when whenever if because since as while unless until once and but or in
  on at of for from to with without by about before after up like not no is are am should would could can will might may
  must now still even very too more less same again always never only true false null undefined empty good nice fine
  many much enough active available was were been had did done got seen heard thought knew said told made went gone came
  ran took gave found meant written sent shown built saw wrote broke broken kept left lost felt understood dealt see mind`);
/** "never loads", "never worked" and "always failing" report, and "should never have touched it" regrets. */
const REPORTS =
  /^(?!embed |bring |ping )[a-z]+(?:[^\Wsu]s|[^\We]ed|ing)\b|^have \w+e[dn]\b|^\W?\d+\b|^\S+ (?:button|option|setting|does)\b|^stop (?:until|before)|^give up/;

/** What a running program does, and hardly ever the agent. */
const RUNTIME_VERB =
  /^(?:only )?(?:(?:show|display|render|hide|draw|highlight)(?! me| your| (?:\w+ )?(?:diff|plan|secret|key|token|password)s?\b)|redirect|exit|emit|sort|retry|cent(?:er|re)|zoom|scroll|appear|play|trigger|receive|calculate|auto-?\w+|enable|disable|overwrite|fall ?back|default to|load|select|fill|send|get|have)\b/;
/** A running product does not "sort imports" or "disable lint rules". */
const ON_SOURCE_CODE =
  /^\S+ (?:\S+ )?(?:imports?|dependencies|type ?(?:hints|annotations)|lint\w*|tests?|strict mode)\b/;
/** What the agent is told to do, whatever to. With another verb, "always … the surname" is about the product. */
const WORKING_VERB =
  /^(?:use|follow|read|check|verify|validate|confirm|consult|look|search|explain|mention|document|re-?(?:run|build|start|generate|install)|build|install|name|create|write|activate|source|make|do|add|put|keep|leave|include|update|change|modify|edit|touch|fix|delete|drop|truncate|prefer|respect|trust|skip|ignore|give|provide|pull|pin|wait|work|answer|reply|stage|start|kill|stop)\b/;
const RUNTIME_CONDITION =
  /(?:^|, )(?:if|when|whenever|once|otherwise) (?!you|we|i\b|in doubt|possible|unsure|\w+ing\b)| (?:if|when) (?:the|there|an?|no|it is \w+ing)\b/;
const BUILDS = /^(?:add|build|implement|create|write|fix|support|make(?! sure)|prevent|let|allow|design)\b/;

const BUILDS_NEW = /^(?:add|build|implement|create|make|design) an? /;
/** A path, a flag, an identifier or a word of the trade. */
const CODE =
  /[`/_(]|\w\.\w|--\w|\b(?:code|files?|folders?|functions?|types?|variables?|errors?|exceptions?|quer(?:y|ies)|sql|data)\b/;

/** Not "for future users", where the word describes a noun. */
const IN_FUTURE =
  /(?:^|, |\b(?:and|but|also) )(?:in (?:the )?future|for (?:the )?future(?= reference|[,:])|next time(?! (?:i|the|it) )|in general)\b/;
const EACH_TIME = anyOf(`
  (?:whenever|(?:every|each|any) time) (?:you|we (?:make|add|change|commit)|i (?:ask|say|tell))(?! can| want| need| are ready),
  (?<!let us .{1,40})(?:before|after) (?:every|each|any) (?:\\S+ ){0,2}(?:commit|push|merge|release|deploy|pr|change|edit|session|task|step)s?,
  ^(?:when|whenever|before) (?:you |(?=\\w+ing ))(?:mak|writ|add|creat|open|chang|edit|modify|updat|implement)(?:e|ing)? (?:an?|any|new|code|tests),
  ^when (?:you )?(?:commit(?:ting)?(?! th| it)|run(?:ning)? (?:the )?tests), ^(?:every|each|all) (?:new )?(?:pr|commit|change|feature)s? (?:must|should|needs?)`);
const CONSENT = anyOf(`
  without (?:first )?(?:asking|my \\w+|(?:explicit )?(?:permission|approval|confirmation)|being (?:asked|told)|checking with me|telling me),
  unless (?:i|explicitly|asked|told|specifically), i did not ask for`);
const ASKS_FIRST =
  /^only .{1,40}(?:when|if|after) i (?:explicitly )?(?:ask|tell you|say|approve)|^ask (?:me )?(?:first )?before \w+ing/;
const EVERYWHERE = anyOf(
  `${THIS_PROJECT}, ${EVERY_PROJECT}, (?:as much as|whe(?:re|n)(?:ever|ver)?) possible, anywhere`,
);
const SETS_LANGUAGE = pattern`^(?:answer|respond|reply|speak|talk|write (?:\w+ )?(?:comments|docs|commit messages))\b(?! th| it).{0,20} in ${HUMAN_LANGUAGE}`;
const REMINDER =
  /^remember to \w+ |^(?:remember|(?:keep|bear) in mind)(?: that|,)? (?:(?:we|i) (?:only |always |never |do not )?(?:use|are using|prefer|deploy|follow)|.{1,30}(?:must|has to|needs to) (?:work|run) on )/;
/** "use tabs" and "add comments" name a kind of thing; "use the other one" names one. */
const GENERIC =
  /^\S+ (?!(?:the|this|that|these|those|it|them|an?|my|our|your|some|other|option|anything|changes|further)\b|\S\b|https?:|@)/;
const CHOOSES =
  /^(?:uses?|using|follows?|prefer|stick (?:to|with)|(?:switched|moved|migrated) (?:to|from)) (?:always |only )?/;
const CONTRASTS =
  /\b(?:us(?:es?|ing)|prefer|to) (?:\S+ ){1,4}(?:instead of|rather than|over|(?<!do |to )not(?! the)|never|but|only) |\bfrom \S+ to /;

/** Forms that say in so many words that they last. */
const LASTING: ((directive: Directive) => boolean)[] = [
  // "From now on, ask first"
  ({ context }) => FOR_GOOD.test(context),
  // "In future, don't amend", but not "in future we will add payments".
  ({ mood, action, context }) =>
    (IN_FUTURE.test(context) &&
      (action.includes(" ") || (mood === "ban" && isAboutWork(action))) &&
      (mood !== "duty" || (/should|must/.test(context) && isAboutWork(context))) &&
      (mood === "ban" || !BUILDS.test(action))) ||
    (/ in (?:the )?future(?: as well| too)?$/.test(context) &&
      (mood === "ban" || (mood === "imperative" && CHOOSES.test(action) && !context.includes(" so ")))),
  // "Whenever you change the schema, regenerate the client"
  ({ context }) => EACH_TIME.test(context) && (isAboutWork(context) || /time (?:you|we) |whenever you /.test(context)),
  // "Don't push without asking", "only commit when I ask"
  ({ mood, part, context }) => (mood === "ban" && CONSENT.test(context)) || ASKS_FIRST.test(part.point),
  // "Never push to main"
  (directive) => directive.mood === "absolute" && !mayDescribeProduct(directive),
  // "We never mock the database", "tests must never hit the network"
  ({ mood, action, part, promptKind }) =>
    mood === "policy" &&
    !RUNTIME_VERB.test(action) &&
    // "The cache should never outlive a commit" and "we always overwrite the branch" describe a product that is about such work.
    (/^(?:we|you) |\bwe (?:should|must|will) /.test(part.point) ||
      part.tokens.slice(0, 1).some(isTool) ||
      isAboutWork(part.point.replace(/ (?:should|must) .*/, ""))) &&
    (isAboutWork(part.words) ||
      namesTool(part) ||
      (promptKind === "remark" && /^we (?:should|must) /.test(part.point) && WORKING_VERB.test(action)) ||
      /^(?:use|be using|edit|touch) (?!the \w+st )/.test(action)),
];

/** In words. A habit is said briefly, and a longer order describes a job. */
const LONGEST_HABIT = 25;

/** Forms that last by what they are about, unless they are said for a passing purpose. */
const HABITUAL: ((directive: Directive) => boolean)[] = [
  // "Use pnpm, not npm", "we use pnpm", "don't use sudo"
  ({ mood, action, part, context, promptKind }) =>
    CHOOSES.test(action) &&
    (promptKind !== "request" || CONTRASTS.test(context) || mood === "ban") &&
    part.tokens.some((word) => isTool(word) && action.replace(CHOOSES, "").startsWith(word.plain)) &&
    mood !== "duty" &&
    // "Use X instead of writing your own" chooses a way to do this job, not one of two tools.
    !/(?:instead of|rather than) [a-z]{3,}ing\b(?<!using|running)/.test(context) &&
    (mood !== "imperative" ||
      promptKind === "refusal" ||
      CONTRASTS.test(context) ||
      /^only |^in (?:\S+\/\S*|the \S+ (?:package|folder|app|service)) use \S+$/.test(part.point)),
  // "We use X, not Y", "I prefer X over Y", "we decided to use X", "don't use X, use Y"
  ({ mood, action, part, context }) => {
    if (mood === "preference")
      return (
        GENERIC.test(`prefer ${action}`) &&
        (CONTRASTS.test(context) || isAboutWork(context) || / before you /.test(context))
      );
    const isFirm =
      mood === "custom"
        ? CONTRASTS.test(context) || /no longer|decided|agreed/.test(part.words)
        : part.point.startsWith("only use ") ||
          (mood === "ban" &&
            (part.point.startsWith("stop ") || /, (?:but )?use /.test(context) || isAboutWork(action)));
    return isFirm && CHOOSES.test(action) && GENERIC.test(action);
  },
  // "In this repo, use X", "avoid new dependencies wherever possible"
  ({ mood, action, part }) =>
    EVERYWHERE.test(part.words) && GENERIC.test(action) && (mood === "ban" || CHOOSES.test(action)),
  // "No emojis", "use single quotes", "answer in German"
  ({ mood, action, part }) =>
    (mood === "ban" && BAD_HABIT.test(part.words)) ||
    SETS_LANGUAGE.test(action) ||
    (STYLE.test(part.words) && (mood === "ban" || mood === "custom" || CHOOSES.test(action))),
  // "Remember to update the changelog". At the end of a request it is one more step of it.
  ({ part, sentence }) =>
    REMINDER.test(part.words.replace(/^please /, "")) &&
    (!/remember to (?!use )/.test(part.words) || !(sentence.previous || part.start)),
  // "No, keep prices in integer cents" outlives the edit that it refuses.
  ({ action, promptKind }) =>
    promptKind === "refusal" && /^(?:use|keep|store|name|put) /.test(action) && GENERIC.test(action),
];

/** Plausibly rules: each becomes one if it is said again in another session. */
const PLAUSIBLE: ((directive: Directive) => boolean)[] = [
  ({ mood, action, part }) => mood === "absolute" || (mood === "custom" && CHOOSES.test(action) && namesTool(part)),
  // "Don't edit files" limits the task, as do most bans among the details of a long prompt, and both are often repeated.
  ({ mood, action, promptKind }) =>
    mood === "ban" &&
    promptKind !== "request" &&
    /^(?:(?:use|touch|edit|modify|change) (?:the |any )?(?:(?:anything|files|code) (?:in|under|inside) (?:the )?)?(?:\S+[/.]\S*|\S+ (?:folder|directory)$|lock ?files?$)|(?:use|add) (?!the|this|that|any|it|code|files)(?:new )?\S+$)/.test(
      action,
    ),
  ({ action }) => /^leave \S+[/.]\S* alone$|^(?:hands off|(?:stay|keep) (?:out of|away from)) \S+[/.]\S*$/.test(action),
  ({ action }) => /^keep (?!th)\w+s (?:small|short|simple|focused|atomic|concise|brief)$/.test(action),
  ({ part }) => /^(?:run|lint|format|test) .{0,40}before (?:commit|push|merg)/.test(part.point),
  // A bare name is a preference: "type hints everywhere", "tabs not spaces".
  ({ part, sentence }) =>
    /^(?:\S+ ){1,2}(?:everywhere|not \S+)$/.test(sentence.words.replace(",", "")) &&
    (STYLE.exec(part.point)?.index === 0 || (sentence.words.includes(" not ") && areRivals(sentence))),
  ({ part }) =>
    /^(?:\S+ ){1,2}only$/.test(part.point) && (STYLE.test(part.point) || IDIOM.test(part.point) || namesTool(part)),
  // "Absolute imports please" picks a style, while "pytest please" asks for a run.
  ({ part: { tokens }, sentence: { words } }) =>
    /^(?:\S+ ){1,2}please$/.test(words) &&
    (IDIOM.exec(words)?.index === 0 ||
      (tokens.length === 1 &&
        tokens.every(({ key, plain }) => findAlternatives(key).length && !isKnownProgram(plain)))),
];

/** The first part of a sentence that states a rule, or failing that a candidate. */
export function findDirective(
  sentence: Sentence,
  promptKind: PromptKind,
): { part: Part; strength: Strength } | undefined {
  const directives = readDirectives(sentence, promptKind).filter(
    ({ mood, action, context }) =>
      !PRODUCT.test(context) || (mood === "absolute" && /^(?:use|touch|edit) /.test(action) && !/\buser/.test(action)),
  );
  const isPassing =
    promptKind === "assignment" ||
    EXPERIMENT.test(sentence.words) ||
    /(?:^|, )(?:why|what|how(?! many times)|which) /.test(sentence.words);
  // "Try again, but don't use sudo" and "we use redis, so check there" serve the errand beside them.
  const standsAlone = ({ part, mood }: Directive): boolean =>
    !isPassing &&
    // A long request picks its own tools and methods. What it forbids is likelier to be a habit.
    (promptKind !== "request" || mood === "ban" || mood === "custom" || mood === "preference") &&
    part.tokens.length <= LONGEST_HABIT &&
    !(part.contrary && part.start > 0) &&
    !/\bso (?!use|never|always|do not)|, just (?!use )/.test(sentence.words.slice(1));
  const rule = directives.find(
    (directive) =>
      LASTING.some((fits) => fits(directive)) || (standsAlone(directive) && HABITUAL.some((fits) => fits(directive))),
  );
  if (rule) return { part: rule.part, strength: "rule" };
  const candidate = directives.find((directive) => !isPassing && PLAUSIBLE.some((fits) => fits(directive)));
  return candidate && { part: candidate.part, strength: "candidate" };
}

function readDirectives(sentence: Sentence, promptKind: PromptKind): Directive[] {
  const stretches: Part[][] = [];
  for (const part of sentence.parts) {
    if (part.words.startsWith("but ") || stretches.length === 0) stretches.push([]);
    stretches.at(-1)?.push(part);
  }
  return stretches.flatMap((parts) => {
    const context =
      parts.length === sentence.parts.length ? sentence.words : parts.map(({ words }) => words).join(", ");
    if (ELSEWHERE.test(context) || (THIS_TASK.test(context) && !FOR_GOOD.test(context))) return [];
    return parts.flatMap((part) => {
      // The reader also cuts before the "never" of "a plan that will never fail", which starts no order.
      const isMidClause = part.said[0]?.role === "never" && /\w $/.test(sentence.masked.slice(0, part.start).slice(-2));
      const found = isMidClause ? undefined : findMood(part.point);
      return found ? { ...found, part, context, sentence, promptKind } : [];
    });
  });
}

export function findMood(point: string): Pick<Directive, "mood" | "action"> | undefined {
  for (const [mood, opening, needsVerb] of MOODS) {
    const match = opening.exec(point);
    if (!match) continue;
    const action = point.slice(match.index + match[0].length);
    if (!needsVerb || !(NOT_A_VERB.has(action.split(" ", 1)[0] ?? "") || REPORTS.test(action))) return { mood, action };
  }
  return undefined;
}

/** How code is written, whatever it is about: "store prices in cents", "never log emails". */
const CODING_VERB =
  /\b(?:us(?:e|ing)|follow|prefer|store|keep \S+ (?:in|as)|name|call|write|read|log|hard-?code|edit|touch|explain|mention|answer|reply|you|me|my|i|we)\b/;

/**
 * Whether an order that is put like a rule may only specify the product: nothing in it is about the work, and it names
 * the product's business, or stands beside a request to build something.
 */
export function maySpecifyProduct({ words, parts, previous }: Sentence, stated: { start: number }): boolean {
  const lead = parts.filter(({ start }) => start < stated.start);
  const earlier = [...lead, ...(previous?.parts ?? []), ...(previous?.previous?.parts ?? [])];
  const isDetail = !FOR_GOOD.test(words) && earlier.some(({ point }) => BUILDS_NEW.test(point));
  if (!isDetail && !BUSINESS.test(words)) return false;
  return !parts
    .slice(lead.length)
    .some((part) => namesTool(part) || [WORK, CODING_VERB, CODE].some((sign) => sign.test(part.words)));
}

const isAboutWork = (words: string): boolean => WORK.test(words);
function areRivals({ parts }: Sentence): boolean {
  const tokens = parts.flatMap((part) => part.tokens);
  return tokens.length > 1 && areAlternatives(tokens.slice(0, 1), tokens.slice(-1));
}

const namesTool = ({ tokens }: Part): boolean => tokens.some(isTool);

/** "Always sort newest first" is put like a rule, and says what the product must do. */
function mayDescribeProduct({ action, part, context, sentence, promptKind }: Directive): boolean {
  if (RUNTIME_VERB.test(action) && !ON_SOURCE_CODE.test(action)) return true;
  if (/^(?:you|i|claude|codex|cursor) /.test(part.point) || (CHOOSES.test(action) && namesTool(part))) return false;
  // "The importer must accept an id and always check it" goes on about the importer.
  if (part.words.startsWith("and ") && /^(?!you|we)(?:\S+ ){1,8}(?:must|should) /.test(sentence.words)) return true;
  // After a description, or on a condition that the program meets, even words about commits and tests are the product's.
  if (/^(?:if|when|once|otherwise) (?:the|there|an?|no|it) /.test(context)) return true;
  if (isAboutWork(part.words)) return false;
  if (
    RUNTIME_CONDITION.test(context) ||
    (!CHOOSES.test(action) && /\b(?:let us|sure|ensure)\b/.test(part.words.slice(0, -action.length)))
  )
    return true;
  // With no subject of its own, "it starts, but never finish" borrows that of the part before.
  const isLong = promptKind === "request" || promptKind === "assignment";
  if (part.start > 0 && (isLong || /^(?:the|it|they|this|that) /.test(sentence.words))) return true;
  if (WORKING_VERB.test(action) || (namesTool(part) && !isLong)) return false;
  const isBesideErrand = [sentence.previous, sentence.previous?.previous, sentence.next].some((other) =>
    BUILDS.test(other?.words ?? ""),
  );
  return isLong || isBesideErrand || /^\S+ the /.test(action);
}

// Outside English only the plainest forms are read. These languages mark an order in its verb, which tells "usa siempre
// pnpm" from "siempre falla".
const LATIN_ALWAYS = /siempre|sempre|nunca|jam[aá]i?s|toujours|immer|stets|niemals|nie/;
const LATIN_VERB =
  /(?:us|utili[szc]|e[jx]ecut|rod|escr[ie][bv]|respond|pre?gunt|pergunt|añad|agreg|adicion|edit|toqu|modifi[cq]u?|cri|hag|faç|verifiqu|ajout|lanc)(?:a|e|as|es|ar|er|ir|ez)|haz|[ée]cris|réponds|fais|(?:verwend|benutz|nutz|schreib|antwort|mach|frag|führ|committ|push|änder)(?:e|en)?/;
const OTHER_LANGUAGES = [
  pattern`(?:^|[ ,])(?:${LATIN_ALWAYS} ${LATIN_VERB}|${LATIN_VERB} ${LATIN_ALWAYS}(?! pas| noch| wieder))\b|^(?:immer|niemals|nie) .{1,60} ${LATIN_VERB}$`,
  /a partir de a[hg]ora|de a[hg]ora e[nm] a?d[ei]l?ante|daqui (?:pra|em) |désormais|dorénavant|ab (?:jetzt|sofort)|von nun an/,
  /(?:^|[,，请請])(?:[总總]是|始[终終]|永[远遠]|每次都|以[后後]都?)(?:使用|用(?!不)|不要|[别別]|要|先)|[从從][现現]在[开開起]|用中文回[答复覆]/,
  /(?:常に|必ず|今後は|これからは|絶対に)(?!.*(?:表示|にして)).{0,60}(?:ください|ないで|こと)$/,
];

export function isRuleInOtherLanguage({ words }: Sentence): boolean {
  // The reader takes Chinese and Japanese a character at a time.
  const joined = words.replace(/ (?=[\u3040-\u9fff])|(?<=[\u3040-\u9fff]) /g, "");
  return OTHER_LANGUAGES.some((form) => form.test(joined));
}
