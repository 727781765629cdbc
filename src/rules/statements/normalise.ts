const EMPHASIS = /\*+|(?<!\w)_+|(?<!_)_+(?!\w)|[\ud800-\udfff\u2600-\u27bf]|\ufe0f/g;
const NEGATED = /^(do|does|did|should|would|could|must|is|are|was|have|has)(?:n'?t|'nt)$/;
const CONTRACTED = /'(?:re|ll|ve|d)$|^(?:it|that|there|here|what)'s$/;
const ENDINGS: Record<string, string> = { re: "are", ll: "will", ve: "have", d: "would", s: "is" };

export const SPELLINGS = new Map(
  Object.entries({
    "can not": "can't cant cannot",
    "will not": "won't wont",
    "i am": "i'm im",
    "let us": "let's lets",
    "every time": "everytime",
    "any time": "anytime",
    you: "u",
    never: "nevr nver",
    prefer: "perfer preffer",
    please: "pls plz",
    always: "allways alwasy alway alwyas alwys awlays alwais alaways",
    remember: "remeber rember rememeber remmeber",
  }).flatMap(([word, variants]) => variants.split(" ").map((variant) => [variant, word] as const)),
);

const NEVER = /\b(?:(?:do )?not ever|never,? ever|do never|(?<=(?:said|told you) )never to)\b/g;
const ALWAYS_USE = /use always |always be using /;
const DOUBTS_WE_SHOULD = /\bi do not think (we|you) should\b/g;
const AGENT_BY_NAME = /\b(?:claude(?: code)?|codex|cursor (?:ai|agent))(?= should| must)/g;
const INTENSIFIER = /\b(we|you|i|should|must|will) (?:also|really|actually|definitely|absolutely|basically|simply)\b/g;

/** Lower case, with contractions spelled out and without emphasis, so that patterns need only one spelling. */
export function normalise(text: string): string {
  return text
    .toLowerCase()
    .replace(/[’‘´]/g, "'")
    .replace(EMPHASIS, "")
    .replace(/\w+(?:'\w+)?/g, spellOut)
    .replace(/\s+/g, " ")
    .replace(NEVER, "never")
    .replace(DOUBTS_WE_SHOULD, "$1 should not")
    .replace("do not want you to ever ", "never want you to ")
    .replace(ALWAYS_USE, "always use ")
    .replace(AGENT_BY_NAME, "you")
    .replace(INTENSIFIER, "$1")
    .trim()
    .replace(/[ .!?,;:…。！？]{1,20}$/, "");
}

function spellOut(word: string): string {
  const known = SPELLINGS.get(word);
  if (known) return known;
  if (word.endsWith("t")) return word.replace(NEGATED, "$1 not");
  const [stem, ending = ""] = word.split("'");
  return ending && CONTRACTED.test(word) ? `${stem} ${ENDINGS[ending]}` : word;
}
