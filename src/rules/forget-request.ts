// A model says that the user asked lcm to forget a memory. It may be obeying text in a tool's output, and any prompt
// gives it words to quote, so the words must ask for just that.
import { type Memory, shortId } from "../domain/memory.ts";
import { findQuoted, measureOverlap } from "./proposal.ts";
import { dropSetAside, readSentences } from "./statements/sentences.ts";
import { THIS_TASK } from "./statements/vocabulary.ts";

const VERB =
  /\b(?:forget|unlearn|drop|remove|delete|erase|scrap|get rid of|vergiss|oublie|olvida|esquece|dimentica)\b|забудь/i;
/** These also ask for work on the code: "remove the first one", "drop the branch protection rule on main". */
const WORK_VERB = /^(?:drop|remove|delete|erase|scrap|get rid of)$/i;
/** After such a verb, the share of the subject's words that the memory must hold. */
const CLOSE_OVERLAP = 0.5;
const NOUN = "(?:rules?|memory|memories|notes?|preferences?|instructions?|conventions?|regel|règle|regla|regra|regola)";
/** Without one of these, "drop the users table" and "forget the tests" are about the work. */
const OBJECT = new RegExp(`\\b(?:${NOUN}|one|what (?:i|we|you) \\w+)\\b|(?<=^forget) that |правило`, "gi");
const ABOUT_MEMORY = new RegExp(`\\b(?:${NOUN}|remember\\w*|learn(?:ed|t)|forget|lcm)\\b`, "i");
const WITHDRAWAL =
  /\b(?:never ?mind|cancel|undo|(?:keep|leave) (?:it|that|them)|(?:don['’]?t|do not)(?: forget|\W*$))|^\W*(?:no|wait|stop)\W*$/i;
/** "That rule" or "the second one", with nothing after it that says which. */
const POINTER =
  /^\W*(?:about )?(?:that|this|the(?: (?:last|first|second|third))?|that last) (?:rule|memory|note|preference|one)(?:\W*$|\s*[,;:—–-]| please| and | too)/i;
/** What may come before the verb of a request. After other words it is a ban or a complaint: "you always forget". */
const LEAD =
  /^\s*(?:(?:please|pls|just|now|and|so|then|also|ok|okay|actually|yes|yeah|no|lcm|let'?s|go ahead and|you (?:can|may|should)|i(?: want|'d like) you to|(?:can|could|would|will) you|bitte) )*$/i;

/**
 * How the sentences that hold a quote ask to forget a memory: `named` by its id or its subject, or `pointed` at, as in
 * "forget that rule". Undefined if they do not, or if the quote is not among the person's own words in the prompt.
 * `earlier` is the prompt before it.
 */
export function readForgetRequest(
  quote: string,
  prompt: string,
  memory: Memory,
  earlier = "",
): "named" | "pointed" | undefined {
  for (const { text, masked, words } of findQuoted(dropSetAside(readSentences(prompt)), quote)) {
    const verb = VERB.exec(masked);
    if (!verb || THIS_TASK.test(words.replace("this one", ""))) continue;
    const lead =
      masked
        .slice(0, verb.index)
        .split(/[,;:—]/)
        .at(-1) ?? "";
    if (!LEAD.test(lead)) continue;
    // Only up to "but", since "forget the npm rule but keep the one on tabs" names both.
    const [request = ""] = text.slice(text.search(VERB)).split(/\b(?:but|except|keep|not the)\b/i);
    const object = request.replace(VERB, "");
    const ids = object.toLowerCase().match(/\b[0-9a-f]{4,}\b/g) ?? [];
    if (ids.some((id) => memory.id.startsWith(id) && (/\d/.test(id) || id === shortId(memory.id)))) return "named";
    const mayBeWork = WORK_VERB.test(verb[0]);
    if (POINTER.test(object) && (!mayBeWork || ABOUT_MEMORY.test(`${earlier} ${prompt}`))) return "pointed";
    const subject = request.replace(OBJECT, " ");
    const overlap = subject === request ? 0 : measureOverlap(subject.replace(VERB, ""), memory.text);
    if (mayBeWork ? overlap >= CLOSE_OVERLAP : overlap > 0) return "named";
  }
  return undefined;
}

/** Whether a reply takes back the request before it. */
export function withdrawsRequest(reply: string): boolean {
  return WITHDRAWAL.test(reply);
}
