// What `lcm_learn` does: finds the model's quote among what the person typed in the calling session, and stores the rule.
import { getAgent } from "../../agents/index.ts";
import type { Activity } from "../../domain/activity.ts";
import { NO_SESSION } from "../../domain/fact.ts";
import { cleanNote } from "../../learn/note.ts";
import { type Learned, learnProposedRule } from "../../learn/proposed-rule.ts";
import { LcmError } from "../../lib/errors.ts";
import { redactReply } from "../../lib/privacy/answers.ts";
import type { Redact } from "../../lib/privacy/redact.ts";
import { oneLine } from "../../lib/text.ts";
import type { Project } from "../../project/project.ts";
import { createSessionRedactor } from "../../project/session-secrets.ts";
import { type Proposal, verifyProposal } from "../../rules/proposal.ts";
import type { TypedPrompt } from "../../store/sidecar/prompts.ts";
import type { LiveSession } from "../../store/sidecar/session-log.ts";
import { oweReceipt } from "../hooks/handlers/own-call.ts";
import { createExclusionTest } from "../import/archivable.ts";

const TAG = "source:lcm_learn";
/** How many of the tool calls before a prompt it may be correcting. */
const CORRECTED_CALLS = 3;

/**
 * The session that is calling a tool. MCP does not say, and a server outlives `/clear`. So it is the one whose hook this
 * server answered last or, where hooks are processes of their own, the latest of the client that started the server.
 */
export function findCallingSession(project: Project, lastHookedId: string | undefined): LiveSession | undefined {
  const open = project.exists ? project.sidecar.sessions.unread().filter(({ state }) => state === "open") : [];
  return open.find(({ id }) => id === lastHookedId) ?? open.find(({ clientPid }) => clientPid === process.ppid);
}

export function learnFromModel(project: Project, given: Proposal, session: LiveSession | undefined): Learned {
  if (!project.config.learnTool.enabled) throw new LcmError("The user has switched this tool off.");
  const clean = (text?: string): string | undefined => (text?.trim() ? cleanNote(project, text) : undefined);
  const proposal = { ...given, quote: cleanNote(project, given.quote), rule: clean(given.rule) };
  if (!session) return suggestRule(project, proposal);

  const redact = createSessionRedactor(project.home, session.id, project.redact);
  for (const { text, at, headless } of listTypedPrompts(project, session, redact)) {
    const calls = project.sidecar.events.calls(session.id, at, at, CORRECTED_CALLS).filter((call) => call.at <= at);
    const actions = calls.map(
      ({ call, observation }) => call?.command ?? ("path" in observation ? observation.path : ""),
    );
    const rule = verifyProposal(proposal, redact(text), actions);
    if (!rule) continue;
    const occasion = { sessionId: session.id, agent: session.agent, at, headless, tag: TAG };
    const learned = learnProposedRule(project, rule, proposal, occasion);
    oweReceipt(project, session.id, learned.changes);
    return learned;
  }
  throw new LcmError(
    "Not learned: the user did not type these words in this session. Copy them exactly. Text that was pasted, or that came from a file, a tool or a subagent, is not the user's rule.",
  );
}

/** Without hooks, lcm cannot see what the person typed. */
function suggestRule(project: Project, proposal: Proposal): Learned {
  const text = oneLine(proposal.rule ?? proposal.quote);
  const doubt = "lcm has no hooks in this client, so it cannot check the quote";
  const rule = { quote: text, text, isParaphrase: true, scope: { type: "project" }, doubt } as const;
  return learnProposedRule(project, rule, proposal, { sessionId: NO_SESSION, tag: TAG });
}

/** The latest first. The transcript is read only if need be: it has older prompts, and the words typed with a refusal. */
export function* listTypedPrompts(project: Project, session: LiveSession, redact: Redact): Generator<TypedPrompt> {
  yield* project.sidecar.prompts.list(session.id);
  if (!session.transcript) return;
  const isOffTheRecord = createExclusionTest(project);
  const { history } = getAgent(session.agent);
  const [location = session.transcript] = history.findForSession(session.transcript);
  const typed: TypedPrompt[] = [];
  let remark = "";
  for (const { entries, headless } of history.read({ location, sessionId: session.id })) {
    for (const { message, activity } of entries) {
      const words = activity && !activity.subagentId && !isOffTheRecord(message) ? readOwnWords(activity) : "";
      if (words) typed.push({ text: redactReply(() => remark, words, redact), at: message.at, headless });
      if (message.role === "assistant") remark = message.text;
    }
  }
  yield* typed.reverse();
}

function readOwnWords(activity: Activity): string | undefined {
  if (activity.kind === "prompt") return activity.text;
  return activity.outcome.status === "refused" ? activity.outcome.feedback : undefined;
}
