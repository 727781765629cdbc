// Whether two steps work on the same thing.
import { operandsOf } from "../lib/shell/options.ts";
import type { Step } from "./steps.ts";

/** Both name one file, number or pattern, perhaps as the end of a path. */
export function sharesSubject(one: Step, other: Step): boolean {
  const parts = new Set(
    operandsOf(other.goal.includes(".") ? other.invocation.args : other.args, ["-C"])
      .flatMap((operand) => operand.split(/[/\\]/))
      .map(subjectOf),
  );
  return operandsOf(one.args, ["-C"]).some((operand) => parts.has(subjectOf(operand)));
}

/** A file name or a port is telling even within a longer argument, such as inline code. */
export function mentionsSubject(failed: Step, other: Step): boolean {
  const names = operandsOf(failed.args).flatMap((operand) =>
    operand.split("/").filter((part) => /\w\.[a-z]|\d{4}/.test(part)),
  );
  return sharesSubject(failed, other) || names.some((name) => other.args.some((arg) => arg.includes(name)));
}

/** One name holds the other, give or take case, punctuation and extension: `user-test.js` and `UserTests.ts`. */
export function isRespelled(name: string, other: string): boolean {
  const [one, two] = [stemOf(name), stemOf(other)];
  const alike = one.length > 2 && two.length > 2 && (one.includes(two) || two.includes(one));
  // Neither a file's folder nor its revision is another spelling of it.
  const holdsIt = name.startsWith(other) && !other.includes(".") && name.includes(".");
  return subjectOf(name) === subjectOf(other) || (alike && !holdsIt);
}

function stemOf(name: string): string {
  return subjectOf(name)
    .toLowerCase()
    .replace(/(?<=.)\.\w+$|[\W_]/g, "");
}

export function subjectOf(operand: string): string {
  const name = operand.split(/[/\\]/).findLast((part) => /\w/.test(part)) ?? operand;
  // A wrong guess at the default branch's name still means that branch.
  return name.replace(/^master\b/, "main");
}
