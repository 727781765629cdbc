import type { Clause } from "./clauses.ts";
import { anyOf, pattern } from "./phrases.ts";
import { HUMAN_LANGUAGE, markTools, TOOL } from "./vocabulary.ts";

const OCCUPATION = anyOf(`
  developer, dev, engineer, programmer, coder, architect, scientist, analyst, researcher, designer, manager, lead, owner,
  maintainer, (?:co-?)?founder, ceo, cto, pm, sre, dba, devops, sysadmin, admin, administrator, tester, consultant,
  freelancer, contractor, student, intern, teacher, professor, lecturer, postdoc, writer, journalist, lawyer, doctor,
  nurse, accountant, marketer, beginner, novice, newbie, noob, expert, specialist, \\w+(?:ologist|ician), physicist,
  chemist, economist, hobbyist, artist, native (?:\\w+ )?speaker, (?:technical|backend|frontend) (?:person|guy)`);
const QUALIFIERS = /(?:(?!(?:bit|little|lot|fan|to|of|with|in|as|for|that|by)\b)\S+ ){0,4}?/;
const JOB = pattern`(?:an?|the) ${QUALIFIERS}${OCCUPATION}`;
const FIELD = pattern`${TOOL}|${anyOf(`
  go, c\\+\\+, c#, sql, git, programming, coding, front-?end, back-?end, this (?:codebase|stack|language)`)}`;
const YEARS = /\S+ years/;

const ROLES = [
  pattern`^i (?:am|work as) (?:also |not |just |really |still |currently ){0,2}${JOB}`,
  pattern`^as ${JOB}(?: \w+){0,5},? i (?!want|would like|can|need to|should)`,
  pattern`^i am (?:\w+ )?(?:new to|(?:not |un)familiar with|learning|experienced (?:in|with)|fluent in) ${FIELD}`,
  pattern`^i have (?:never (?:used|written|worked with) ${FIELD}|(?:\w+ )?${YEARS} of|no (?:\w+ )?(?:experience|background))`,
  pattern`^i have been (?:writing|using|doing|coding|programming|working)\b.{0,40} for (?:\w+ )?${YEARS}`,
  pattern`^${HUMAN_LANGUAGE} is (?:not )?my (?:first|native|second) language`,
  /^i am (?:colou?r[ -]?blind|blind$|dyslexic|deaf|(?:not |non[ -])(?:very )?technical)|^my (?:background is in|role is|job is)/,
];
const ABOUT_SELF = /\b(?:i ?['’]?a?m|i['’]?ve|i have|i work|as (?:an?|the)|my (?:\w+ language|background|role|job))\b/i;
const PRETENDS = anyOf("imagine, pretend, assume, suppose, let us say, say, as if, if, when, logged in, signed in");

/** False only for text that states no role. */
export function mayStateRole(text: string): boolean {
  return ABOUT_SELF.test(text);
}

/** Whether a clause tells a lasting fact about who the speaker is. `words` is its whole sentence, normalised. */
export function statesRole(clause: Clause, words: string): boolean {
  const at = words.indexOf(clause.core);
  if (!mayStateRole(clause.core) || PRETENDS.test(words.slice(0, at))) return false;
  return ROLES.some((role) => role.test(markTools(words.slice(at))));
}
