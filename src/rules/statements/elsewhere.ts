// What a person does at another job or in another project says nothing of this one.
import { anyOf, pattern } from "./phrases.ts";

export const WORKPLACE = anyOf(
  "jobs?, company, companies, teams?, clients?, projects?, repos?, repositories, codebases?",
);
const ANOTHER = anyOf("other, another, old, older, previous, last, day, side, personal");
export const ELSEWHERE = pattern`\b(?:at|in|on|for) (?:\w+ ){0,2}${ANOTHER} ${WORKPLACE}|\bat work\b|\belsewhere\b`;
