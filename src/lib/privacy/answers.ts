import { describesCredential, looksInvented } from "./literals.ts";
import type { Redact } from "./redact.ts";
import { REDACTED } from "./spans.ts";

const CREDENTIAL = String.raw`\b(?:pass(?:word|phrase|code)|secret|token|credentials?|pin|(?:api|access|private|license)[ _]key)`;
const MENTIONS_CREDENTIAL = new RegExp(String.raw`${CREDENTIAL}\b|_(?:key|token|secret|password)\b`, "i");
/** "What is the admin password?", but not "Which token format?" or "What should hold the token?". */
const ASKS_FOR_CREDENTIAL = new RegExp(
  String.raw`(?:^|\b(?:what(?:'s| is)?|which|enter|provide|paste|give|type) )(?:(?!should|will|would|do|how|where)[\w'-]{1,30} ){0,4}` +
    String.raw`${CREDENTIAL}(?:[?:.]|$| (?:for|of|to|should|shall|do|does|would|is|you|here)\b)`,
  "i",
);

/** Redacts an answer. "hunter2" looks harmless alone; it is the question that marks it as a credential. */
export function redactAnswer(question: string, answer: string, redact: Redact): string {
  if (!MENTIONS_CREDENTIAL.test(question)) return redact(answer);
  const isOneWord = /^\S+$/.test(answer.trim());
  const isChoice = describesCredential(answer.trim()) || /^(?:[Yy]es|[Nn]one|[Ss]kip|[A-Z]{2,4})$/.test(answer.trim());
  if (isOneWord && !isChoice && ASKS_FOR_CREDENTIAL.test(question)) return hide(answer.trim(), redact);
  return redact(answer).replace(/\S+/g, (word) =>
    !word.includes(REDACTED) && looksInvented(word) ? hide(word, redact) : word,
  );
}

/** A prompt of one odd word is the credential that the agent has just asked for. Any other comes back as it is. */
export function redactReply(lastRemark: () => string, prompt: string, redact: Redact): string {
  const word = prompt.trim();
  if (word.length > 200 || /\s/.test(word) || !looksInvented(word)) return prompt;
  return MENTIONS_CREDENTIAL.test(lastRemark().slice(-300)) ? hide(word, redact) : prompt;
}

function hide(secret: string, redact: Redact): string {
  redact.remember?.(secret);
  return REDACTED;
}
