// Scores a model's proposals as lcm would take them: through its verification, together with what the patterns learn.
import { readFileSync } from "node:fs";
import { parsePrompt } from "../../src/agents/claude-code/prompts.ts";
import { createRedactor } from "../../src/lib/privacy/redact.ts";
import { type Proposal, verifyProposal } from "../../src/rules/proposal.ts";
import { findStatements } from "../../src/rules/statements/index.ts";
import type { LabelledPrompt } from "./sample.ts";

export type Answer = Proposal & { id: string };

const redact = createRedactor([]);

/** Files with one JSON object a line. Other lines, such as code fences, are passed over. */
export function readAnswers<Row = Answer>(files: string[]): Row[] {
  const lines = files.flatMap((file) => readFileSync(file, "utf8").split("\n"));
  return lines.filter((line) => line.trimStart().startsWith("{")).map((line) => JSON.parse(line));
}

/** A prompt as lcm's hook sees it. */
export function readOwnWords(prompt: string): string {
  const activity = parsePrompt(prompt, { agent: "", sessionId: "", at: 0, hook: "" }, false);
  return activity?.kind === "prompt" ? redact(activity.text) : "";
}

/** Why a proposal does not become an active rule; undefined if it does. */
function findRefusal({ quote, rule, scope }: Proposal, prompt: string): string | undefined {
  const verified = verifyProposal({ quote: redact(quote), rule: rule && redact(rule), scope }, readOwnWords(prompt));
  return verified ? verified.doubt : "the quote is not among the user's own words";
}

/**
 * Precision and recall over prompts. The patterns run on the whole split. The model saw only a sample of the prompts that
 * hold no rule, so each further mistake of its own counts `weight` times. `report` is told of every mistake and refusal.
 */
export function score(rows: LabelledPrompt[], answers: Answer[], report: (line: string) => void = () => {}): object {
  const judged = rows.map((row) => {
    const proposals = row.isSampled ? answers.filter(({ id }) => id === row.id) : [];
    const refusals = proposals.map((proposal) => findRefusal(proposal, row.prompt));
    const byPatterns = findStatements(readOwnWords(row.prompt)).some(({ kind, certain }) => kind === "rule" && certain);
    const byModel = refusals.includes(undefined);
    if (row.isSampled && (row.isRule !== (byPatterns || byModel) || refusals.some(Boolean))) {
      const outcome = byPatterns || byModel ? "learned" : "not learned";
      report(JSON.stringify({ id: row.id, isRule: row.isRule, outcome, refusals, proposals, prompt: row.prompt }));
    }
    return { ...row, byPatterns, byModel, isProposed: proposals.length > 0 };
  });
  type Judged = (typeof judged)[number];
  const count = (test: (row: Judged) => boolean): number => judged.filter(test).length;
  const rules = count(({ isRule }) => isRule);
  const weight = (rows.length - rules) / count(({ isRule, isSampled }) => isSampled && !isRule);
  const round = (value: number): number => Number(value.toFixed(3));
  const measure = (exactly: (row: Judged) => boolean, inSample: (row: Judged) => boolean): object => {
    const right = count((row) => row.isRule && (exactly(row) || inSample(row)));
    const wrong = count((row) => !row.isRule && exactly(row));
    const wrongInSample = count((row) => !row.isRule && !exactly(row) && inSample(row));
    const precision = round(right / (right + wrong + weight * wrongInSample || 1));
    return { precision, recall: round(right / rules), right, wrong, wrongInSample };
  };
  const never = (): boolean => false;
  return {
    prompts: count(({ isSampled }) => isSampled),
    rules,
    weight: round(weight),
    patterns: measure(({ byPatterns }) => byPatterns, never),
    modelUnverified: measure(never, ({ isProposed }) => isProposed),
    modelVerified: measure(never, ({ byModel }) => byModel),
    together: measure(
      ({ byPatterns }) => byPatterns,
      ({ byModel }) => byModel,
    ),
  };
}
