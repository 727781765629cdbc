import { findActions } from "../../domain/activity.ts";
import { splitSentences } from "../../lib/language/sentences.ts";
import { clip, oneLine } from "../../lib/text.ts";
import type { Extractor } from "../extractor.ts";

const MAX_GIST_LENGTH = 300;
const MAX_TITLE_LENGTH = 150;
const MAX_CHARACTERS_READ = 12_000;
const ORDINARY = 2;

const MARKER = /^(?:#{1,6}|[-*+>]|\d{1,3}[.)]) (?:\[[ x]\] )?/;
const DECIDING_SECTION = /\b(?:decisions?|approach|solution|design|summary|overview|goals?|strategy|proposal|fix)\b/i;
const BACKGROUND_SECTION =
  /\b(?:context|background|problem|current|verif\w+|testing|files|risks|questions|alternatives)\b/i;
const CHOOSES = /\b(?:instead of|rather than|decided|chose|we will|we'll)\b|^(?:decision|approach|solution):/i;
const DESCRIBES_TODAY = /\b(?:currently|today|right now)\b/i;
const FILE_REFERENCE = /^(?:files?|location|path|note):|^`[^`]*`$/i;

interface Paragraph {
  text: string;
  isHeading: boolean;
  /** The heading that it stands under. */
  section: string;
}

/** Entering plan mode, and the user's verdict on a plan. */
export const extract: Extractor = (activity) => {
  if (activity.kind !== "tool") return [];
  const { status } = activity.outcome;
  if (status === "succeeded" && findActions(activity, "enter-plan").length) return [{ type: "plan", step: "entered" }];
  const [proposal] = findActions(activity, "propose-plan");
  if (!proposal) return [];
  if (status === "succeeded") return [{ type: "plan", step: "approved", ...summarisePlan(proposal.plan) }];
  return status === "cancelled" ? [] : [{ type: "plan", step: "rejected" }];
};

/** The plan's title, and whole sentences about what it decides. */
function summarisePlan(plan: string): { title: string; gist: string } {
  const [first, ...paragraphs] = splitParagraphs(plan.slice(0, MAX_CHARACTERS_READ));
  const title = clip((first?.text ?? "").replace(/^(?:implementation )?plan ?[:—-] ?/i, ""), MAX_TITLE_LENGTH);
  const sentences = paragraphs
    .filter(({ text, isHeading }) => !isHeading && !text.endsWith(":"))
    .flatMap(({ text, section }) =>
      splitSentences(text).map((sentence) => ({ sentence, rank: rankSentence(sentence, section) })),
    );
  const best = Math.min(...sentences.map(({ rank }) => rank));
  // Steps and background are better than nothing, but are not mixed in with decisions.
  const eligible = sentences.filter(({ rank }) => rank <= Math.max(best, 1)).sort((a, b) => a.rank - b.rank);
  let room = MAX_GIST_LENGTH - title.length - 2;
  const chosen = eligible.filter(({ sentence }) => {
    if (sentence.length + 1 > room) return false;
    room -= sentence.length + 2;
    return true;
  });
  const summary = sentences
    .filter((each) => chosen.includes(each))
    .map(({ sentence }) => (/[.!?。]$/.test(sentence) ? sentence : `${sentence}.`));
  return { title, gist: [title, summary.join(" ")].filter(Boolean).join(": ") };
}

/** The lower, the more it says about what was decided. */
function rankSentence(sentence: string, section: string): number {
  if (CHOOSES.test(sentence) && !DESCRIBES_TODAY.test(sentence)) return 0;
  if (BACKGROUND_SECTION.test(section) || FILE_REFERENCE.test(sentence)) return ORDINARY + 1;
  return section === "" || DECIDING_SECTION.test(section) ? 1 : ORDINARY;
}

/** Headings, list items and paragraphs, with hard-wrapped lines joined, and without code and tables. */
function splitParagraphs(plan: string): Paragraph[] {
  const prose = plan.split(/^ {0,8}```.*$/m).filter((_, index) => index % 2 === 0);
  const paragraphs: Paragraph[] = [];
  let section = "";
  let open: Paragraph | undefined;
  for (const line of prose.join("\n").split("\n").map(oneLine)) {
    const text = line.replace(MARKER, "").replaceAll("**", "");
    const isHeading = line.startsWith("#");
    if (!/[\p{L}\p{N}]/u.test(line) || line.startsWith("|")) open = undefined;
    else if (open && !MARKER.test(line) && !line.startsWith("**")) open.text += ` ${text}`;
    else {
      if (isHeading && paragraphs.length > 0) section = text;
      paragraphs.push({ text, isHeading, section });
      open = isHeading || paragraphs.length === 1 ? undefined : paragraphs.at(-1);
    }
  }
  return paragraphs;
}
