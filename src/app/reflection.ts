// The ways in which reflection is run: by an agent's mod, by a provider in the background, and by `lcm reflect`.
import type { Agent } from "../agents/agent.ts";
import { shortId } from "../domain/memory.ts";
import type { Change } from "../learn/writer.ts";
import { DAY_MS } from "../lib/clock.ts";
import { hasProvider } from "../lib/config.ts";
import { LcmError } from "../lib/errors.ts";
import { writePrivateFile } from "../lib/files.ts";
import { parseJson } from "../lib/json.ts";
import { connectModel, type Model, RequestRejected } from "../lib/llm.ts";
import { fingerprint, formatCount, pluralize } from "../lib/text.ts";
import type { Project } from "../project/project.ts";
import { formatReceipt } from "../recall/receipt.ts";
import {
  finishRequest,
  listUnreadTurns,
  REPLY,
  type ReflectionReply,
  type ReflectionRequest,
  splitBatches,
  startRequest,
  type TurnBatch,
} from "../reflect/batches.ts";
import { MAX_ANSWER_TOKENS, REFLECTION_INSTRUCTIONS } from "../reflect/request.ts";
import { IDLE_MS, isMarkedForReflection, locateHeartbeat, readSwitchedOnTime } from "../reflect/schedule.ts";
import type { ReflectionTurn } from "../reflect/turns.ts";
import { isOver } from "./import/catch-up.ts";

const RECENT_MS = 7 * DAY_MS;
/** Fewer turns than this are not worth the instructions that go with each request. */
const SMALLEST_BATCH = 5;

interface ReflectionReport {
  /** The requests whose answers were stored. */
  answered: number;
  /** The memories that have become active or candidates. */
  learned: Change[];
  /** Why some turns are still unread. */
  failure?: string;
}

/** The next request for an agent's mod, as JSON; nothing if none is due. A mod gets only its own agent's sessions. */
export function takeModRequest(project: Project, agent: Agent): string | undefined {
  const { reflection, llm } = project.config;
  if (!reflection.enabled || hasProvider(llm)) return undefined;
  writePrivateFile(locateHeartbeat(project.home, agent.id, "asked"), "");
  const request = agent.hooks.isPrivate(process.env) ? undefined : startDueRequest(project, agent.id);
  const settings = { model: reflection.sessionModel, system: REFLECTION_INSTRUCTIONS, maxTokens: MAX_ANSWER_TOKENS };
  return request && JSON.stringify({ ...request, ...settings });
}

/** Returns the receipt for the user, if there is one. */
export function acceptModReply(project: Project, json: string): string | undefined {
  const { data: reply } = REPLY.safeParse(parseJson(json));
  if (!reply) throw new LcmError("--answer is for lcm's mod. To reflect on past sessions, run `lcm reflect`.");
  return formatReceipt(finishRequest(project, reply).changes);
}

/** Sends the batches that are due to the provider. Nobody sees its output, so the next hook gives the receipt. */
export async function reflectOnDue(project: Project): Promise<void> {
  const { learned } = await askProvider(project, () => startDueRequest(project));
  const rules = learned.filter(({ memory }) => memory.kind === "rule" && memory.status === "active");
  const ids = rules.map(({ memory }) => shortId(memory.id)).join(" ");
  // A notice is a file that no purge or scrub knows of, so it holds no words of the session.
  if (ids)
    project.notify(`reflection learned ${pluralize(rules.length, "rule")}. See: lcm list. Undo: lcm forget ${ids}`);
}

/** All that no model has read of a project's sessions, the oldest first, so that later words overrule earlier ones. */
export function listPastBatches(project: Project): TurnBatch[] {
  if (!project.exists || project.isPaused) return [];
  return project.archive
    .sessions()
    .toReversed()
    .flatMap((session) => {
      const turns = listUnreadTurns(project, session, { isOver: isOver(project, session.id), isForced: true });
      return splitBatches(turns).map((batch) => ({ session, turns: batch }));
    });
}

/** Sends the batches that the user has agreed to. In a long run they may pause, purge or add a pattern. */
export async function reflectOnPast(project: Project, batches: TurnBatch[]): Promise<ReflectionReport> {
  const waiting = [...batches];
  let isCapped = false;
  const report = await askProvider(project, () => {
    for (let batch = waiting.shift(); batch && project.exists && !project.isPaused; batch = waiting.shift()) {
      const request = startRequest(project, batch, true);
      isCapped = request === "capped";
      if (request !== "outdated") return request === "capped" ? undefined : request;
    }
    return undefined;
  });
  const cap = `Today's ${formatCount(project.config.reflection.dailyTokens)} tokens (reflection.dailyTokens) allow no more.`;
  return isCapped ? { ...report, failure: cap } : report;
}

function startDueRequest(project: Project, agent?: string): ReflectionRequest | undefined {
  if (!project.config.reflection.enabled || !project.exists || project.isPaused) return undefined;
  const since = Math.max(readSwitchedOnTime(project.home), Date.now() - RECENT_MS);
  const recent = project.archive
    .sessions()
    .filter((session) => session.endedAt >= since && session.agent === (agent ?? session.agent))
    .filter(({ id }) => isMarkedForReflection(project, id));
  for (const session of recent.toReversed()) {
    // Without this, each call would read a week's sessions again.
    const finishedKey = fingerprint("reflected", session.id, session.messages);
    if (project.memories.ledger.has(finishedKey)) continue;
    const hasEnded = isOver(project, session.id);
    const listTurns = (isForced: boolean): ReflectionTurn[] =>
      listUnreadTurns(project, session, { isOver: hasEnded, isForced }).filter(({ at }) => at >= since);
    const [turns, more] = splitBatches(listTurns(false));
    if (!turns) {
      if (hasEnded && listTurns(true).length === 0) project.memories.ledger.enter(finishedKey);
    } else if (more || hasEnded || turns.length >= SMALLEST_BATCH || Date.now() - session.endedAt > IDLE_MS) {
      const request = startRequest(project, { session, turns }, false);
      return typeof request === "string" ? undefined : request;
    }
  }
  return undefined;
}

/** Sends requests one by one, until there is none or the provider is down. No lock is held while it waits. */
async function askProvider(
  project: Project,
  startNext: () => ReflectionRequest | undefined,
): Promise<ReflectionReport> {
  const report: ReflectionReport = { answered: 0, learned: [] };
  const { llm } = project.config;
  let model: Model | undefined;
  let isDown = false;
  for (
    let request = startNext();
    request;
    request = project.config.llm.provider === llm.provider ? startNext() : undefined
  ) {
    const { prompt, ticket } = request;
    const reply: ReflectionReply = { ticket, tokens: 0 };
    try {
      model ??= await connectModel(llm);
      const { text, usage } = await model.complete(REFLECTION_INSTRUCTIONS, prompt, MAX_ANSWER_TOKENS);
      Object.assign(reply, { text, tokens: usage.inputTokens + usage.outputTokens });
    } catch (error) {
      if (!(error instanceof LcmError)) throw error;
      reply.failure = error.message;
      isDown = !(error instanceof RequestRejected);
    }
    const { changes, failure } = finishRequest(project, reply);
    report.learned.push(...changes.filter(({ memory }) => memory.status === "active" || memory.status === "candidate"));
    if (failure) report.failure = failure;
    else report.answered++;
    if (isDown) break;
  }
  return report;
}
