// How well reflection finds rules and findings, and what it costs. docs/quality.md has the method.
//   node bench/run.mjs reflect requests DATA FOLDER
//   node bench/run.mjs reflect dev|test DATA ANSWERS... [--show]
//   node bench/run.mjs reflect apply DATA LCM_HOME ANSWERS...
//   node bench/run.mjs reflect findings LCM_HOME
//   node bench/run.mjs reflect cost DATA
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { importTranscripts, planImport } from "../src/app/import/import.ts";
import { listPastBatches } from "../src/app/reflection.ts";
import { shortId } from "../src/domain/memory.ts";
import { makePrivateFolder } from "../src/lib/files.ts";
import { Home } from "../src/lib/home.ts";
import { asObject, parseJson } from "../src/lib/json.ts";
import { createRedactor } from "../src/lib/privacy/redact.ts";
import { fingerprint } from "../src/lib/text.ts";
import { everyProject } from "../src/project/open.ts";
import type { Project } from "../src/project/project.ts";
import { buildRequest, finishRequest, splitBatches, type TurnBatch } from "../src/reflect/batches.ts";
import { estimateTokens, parseAnswer, REFLECTION_INSTRUCTIONS, renderRequest } from "../src/reflect/request.ts";
import { type ReflectionTurn, readTurns, renderTurn } from "../src/reflect/turns.ts";
import { type LabelledPrompt, readSplits } from "./proposals/sample.ts";
import { readAnswers, score } from "./proposals/score.ts";

const MAX_FILE_BYTES = 90_000;
/** Of an answer with two entries. Most have none. */
const ASSUMED_ANSWER_TOKENS = 200;

type Request = { id: string; prompt: string };

const nameBatch = (turns: ReflectionTurn[]): string => fingerprint(...turns.map(({ id }) => id)).slice(0, 8);

function renderFile(requests: Request[]): string {
  return `Each request below is a separate call of a model with this system prompt. Answer each by itself.

# System prompt

${REFLECTION_INSTRUCTIONS}

# Requests

${requests.map(({ id, prompt }) => `=== request ${id} ===\n${prompt}`).join("\n\n")}

# Answer format

Write one line of JSON for every request: its "id", and as "answer" the object that the system prompt asks for.

{"id": "...", "answer": {"rules": [], "findings": []}}
`;
}

function writeFiles(folder: string, name: string, requests: Request[]): void {
  const parts: Request[][] = [];
  for (const request of requests) {
    const last = parts.at(-1);
    if (last && Buffer.byteLength(renderFile([...last, request])) <= MAX_FILE_BYTES) last.push(request);
    else parts.push([request]);
  }
  for (const [index, part] of parts.entries()) {
    writeFileSync(join(folder, `${name}-${index + 1}.md`), renderFile(part));
    console.log(`${name}-${index + 1}.md: ${part.length} requests`);
  }
}

/** The data has no replies and no sessions, so a batch holds unrelated prompts. */
function batchPrompts(rows: LabelledPrompt[]): ReflectionTurn[][] {
  const redact = createRedactor([]);
  const sampled = rows.filter(({ isSampled }) => isSampled);
  return splitBatches(
    sampled.map(({ id, prompt }) => ({ id, at: 0, prompt: redact(prompt), replies: [], edits: [], actions: [] })),
  );
}

/** The answers' texts, by request. */
function readTexts(files: string[]): Map<string, string> {
  return new Map(
    readAnswers<{ id: string; answer: unknown }>(files).map(({ id, answer }) => [id, JSON.stringify(answer)]),
  );
}

function scoreRules(rows: LabelledPrompt[], texts: Map<string, string>, report?: (line: string) => void): object {
  const answers = batchPrompts(rows).map((turns) => ({
    turns,
    answer: parseAnswer(texts.get(nameBatch(turns)) ?? ""),
  }));
  const proposals = answers.flatMap(({ turns, answer }) =>
    (answer?.rules ?? []).map(({ turn, quote, text, scope }) => ({
      id: turns[turn - 1]?.id ?? "",
      quote,
      rule: text,
      scope,
    })),
  );
  return { unanswered: answers.filter(({ answer }) => !answer).length, ...score(rows, proposals, report) };
}

/** Imports the data's transcripts, and visits each batch that `lcm reflect` would send. Without `root`, nothing is kept. */
function mapBatches<T>(data: string, root: string | undefined, visit: (project: Project, batch: TurnBatch) => T): T[] {
  const home = new Home(root ?? mkdtempSync(join(tmpdir(), "lcm-bench-")));
  importTranscripts(home, planImport(home, [join(data, "transcripts")]).transcripts);
  const results: T[] = [];
  for (const project of everyProject(home))
    results.push(...listPastBatches(project).map((batch) => visit(project, batch)));
  if (!root) rmSync(home.root, { recursive: true });
  return results;
}

function applyAnswers(data: string, root: string, texts: Map<string, string>): object {
  const totals = { answered: 0, unanswered: 0, proposedFindings: 0, newFindings: 0, proposedRules: 0, newRules: 0 };
  mapBatches(data, root, (project, batch) => {
    const text = texts.get(nameBatch(batch.turns));
    const answer = parseAnswer(text ?? "");
    totals[answer ? "answered" : "unanswered"]++;
    if (!answer) return;
    const { changes } = finishRequest(project, {
      ticket: { ...buildRequest(project, batch).ticket, charged: 0 },
      text,
      tokens: 1,
    });
    const count = (kind: string): number =>
      changes.filter(({ memory }) => memory.kind === kind && memory.status === "active").length;
    totals.proposedFindings += answer.findings?.length ?? 0;
    totals.proposedRules += answer.rules?.length ?? 0;
    totals.newFindings += count("finding");
    totals.newRules += count("rule");
  });
  return totals;
}

/** Each active finding with its quote, its turn and the next, by which a judge can tell whether it is true. */
function printFindings(root: string): void {
  for (const { memories, archive, path } of everyProject(new Home(root))) {
    for (const { id, text } of memories.find.all({ kinds: ["finding"], statuses: ["active"] })) {
      const [source] = memories.facts.sources(id);
      const turns = readTurns(archive.messages(source?.session ?? ""), true).filter(
        ({ at }) => at >= (source?.at ?? 0),
      );
      const context = turns.slice(0, 2).map((turn, index) => renderTurn(turn, index + 1));
      console.log(
        `## ${shortId(id)} (${path})\n\nFinding: ${text}\n\nQuote: ${source?.content.quote}\n\n${context.join("\n")}\n`,
      );
    }
  }
}

/** Reflection's tokens against those that the API reported for the sessions. A message may be split over several records. */
function measureCost(data: string): object {
  const folder = join(data, "transcripts");
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".jsonl"));
  const messages = files.flatMap((name) =>
    readFileSync(join(folder, name), "utf8")
      .split("\n")
      .map((line) => asObject(asObject(parseJson(line)).message)),
  );
  const usages = [...new Map(messages.map(({ id, usage }) => [id, asObject(usage)])).values()];
  const sum = (...fields: string[]): number =>
    usages.flatMap((usage) => fields.map((field) => Number(usage[field]) || 0)).reduce((a, b) => a + b, 0);
  const uncached = sum("input_tokens", "cache_creation_input_tokens", "output_tokens");
  const sessions = uncached + sum("cache_read_input_tokens");
  const estimate = (size: (batch: TurnBatch) => ReflectionTurn[][]): object => {
    const costs = mapBatches(data, undefined, (project, batch) =>
      size(batch).map(
        (turns) => estimateTokens(buildRequest(project, { ...batch, turns }).prompt) + ASSUMED_ANSWER_TOKENS,
      ),
    ).flat();
    const tokens = costs.reduce((a, b) => a + b, 0);
    const share = (whole: number): string => `${((100 * tokens) / whole).toFixed(2)}%`;
    return { requests: costs.length, tokens, ofAll: share(sessions), ofUncached: share(uncached) };
  };
  return {
    sessions,
    uncached,
    fullBatches: estimate(({ turns }) => [turns]),
    eachTurnAlone: estimate(({ turns }) => turns.map((turn) => [turn])),
  };
}

const options = { show: { type: "boolean" } } as const;
const { values, positionals } = parseArgs({ args: process.argv.slice(3), options, allowPositionals: true });
const [task, data = "", first = "", ...rest] = positionals;
if (task === "requests" && first) {
  makePrivateFolder(first);
  for (const [name, rows] of Object.entries(readSplits(data))) {
    writeFiles(
      first,
      name,
      batchPrompts(rows).map((turns) => ({ id: nameBatch(turns), prompt: renderRequest(turns, []) })),
    );
  }
  const toRequest = (project: Project, batch: TurnBatch): Request => ({
    id: nameBatch(batch.turns),
    prompt: buildRequest(project, batch).prompt,
  });
  writeFiles(first, "findings", mapBatches(data, undefined, toRequest));
} else if ((task === "dev" || task === "test") && first) {
  console.log(scoreRules(readSplits(data)[task], readTexts([first, ...rest]), values.show ? console.error : undefined));
} else if (task === "apply" && first) console.log(applyAnswers(data, first, readTexts(rest)));
else if (task === "findings" && data) printFindings(data);
else if (task === "cost" && data) console.log(measureCost(data));
else {
  console.error("The first lines of bench/reflect.ts say how to run this.");
  process.exitCode = 2;
}
