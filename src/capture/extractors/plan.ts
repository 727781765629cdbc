import { findActions } from "../../domain/activity.ts";
import { clip, oneLine } from "../../lib/text.ts";
import type { Extractor } from "../extractor.ts";

const MAX_GIST_LENGTH = 300;
const LINES_READ = 60;

/** Entering plan mode, and the user's verdict on a plan. */
export const extract: Extractor = (activity) => {
  if (activity.kind !== "tool") return [];
  const { status } = activity.outcome;
  if (status === "succeeded" && findActions(activity, "enter-plan").length) return [{ type: "plan", step: "entered" }];
  const [proposal] = findActions(activity, "propose-plan");
  if (!proposal) return [];
  if (status === "succeeded") return [{ type: "plan", step: "approved", gist: summarisePlan(proposal.plan) }];
  return status === "cancelled" ? [] : [{ type: "plan", step: "rejected" }];
};

/** The plan's title and its opening prose, without code, tables and further headings. */
function summarisePlan(plan: string): string {
  const prose = plan.split(/^ {0,8}```.*$/m).filter((_, index) => index % 2 === 0);
  const [title = "", ...rest] = prose
    .join("\n")
    .split("\n", LINES_READ)
    .map(oneLine)
    .filter((line) => /[\p{L}\p{N}]/u.test(line));
  const body = rest.filter((line) => !/^[#|]/.test(line)).map(plain);
  const heading = plain(title).replace(/^plan ?[:—-] ?/i, "");
  const sentences = body.map((line) => (/[.:!?。]$/.test(line) ? line : `${line}.`));
  return clip([heading, sentences.join(" ")].filter(Boolean).join(": "), MAX_GIST_LENGTH);
}

function plain(line: string): string {
  return line.replace(/^(#{1,6}|[-*>]|\d{1,3}[.)]) /, "").replaceAll("**", "");
}
