import { changesFile } from "../../domain/activity.ts";
import type { Passage } from "./passages.ts";

export type TurnMessage = Omit<Passage, "id" | "at">;

/** A request and all that the agent did about it. */
export interface Turn {
  /** The place of its first message. */
  place: number;
  /** Missing when the turn began before these messages. */
  prompt?: string;
  /** The prompt is known to hold no rule or role. */
  statesNothing?: boolean;
  /** Whether the prompt broke into the agent's work, as feedback on a refused call does. */
  cutsIn: boolean;
  /** A subagent's turn, whose prompt is its task. */
  delegated: boolean;
  /** What the user chose when asked, each line a question and its answer. */
  answers: string[];
  /** What the agent said, in order. */
  remarks: string[];
  /** The files that the agent edited. */
  edits: string[];
  /** `replied` when the last remark closed the turn. */
  state: "asked" | "working" | "replied" | "interrupted";
}

/** How far back in a turn to look for a remark that reports something. */
export const REMARKS_READ = 3;
const LONGEST_PATH = 300;
/** Neither a client's notice that the first format stored as a reply, nor a dismissal of a late notification, is the reply. */
const CLIENT_NOTICE = /^(?:API Error|No response requested)/;
const DISMISSAL = /\bno (?:further )?action (?:is )?(?:needed|required)\b/i;
const LONGEST_ASIDE = 500;
const THANKS =
  /^(?:(?:great|good|nice|perfect|excellent|awesome|cool|ok|work|job)[ ,.!]{1,3}){0,3}(?:thanks|thank you|thx|cheers|bye)[ .!]{0,4}$/i;
const GO_AHEAD =
  /^(?:(?:y|yes|yeah|yep|ok|okay|sure|please|go|go ahead|go on|do it|do that|proceed|continue|sounds good|lgtm)\b[ ,.!]*){1,4}$/i;

/** Groups messages into turns, in the order that they began. Each agent has turns of its own. */
export function groupTurns(messages: TurnMessage[]): Turn[] {
  const turns: Turn[] = [];
  const current = new Map<string | undefined, Turn>();
  let awaitedAnswers = 0;

  for (const message of messages) {
    const { role, action, text, place, subagentId, statesNothing } = message;
    if (message.isAbandoned) continue;
    const previous = current.get(subagentId);
    const delegated = subagentId !== undefined;
    const isAnswer = role === "user" && awaitedAnswers > 0;
    // "Yes, go ahead" asks for nothing new.
    const isPrompt = delegated ? role === "system" && !previous : role === "user" && !isAnswer && !GO_AHEAD.test(text);
    let turn = previous;
    if (!turn || isPrompt) {
      const cutsIn = previous?.state === "working" || previous?.state === "interrupted";
      const prompt = isPrompt ? text : undefined;
      turn = { place, prompt, statesNothing, cutsIn, delegated, answers: [], remarks: [], edits: [], state: "asked" };
      current.set(subagentId, turn);
      turns.push(turn);
    }

    if (isAnswer) {
      turn.answers.push(text);
      awaitedAnswers--;
    } else if (role === "user" && !isPrompt) {
      turn.state = "working";
    } else if (role === "assistant" && !isAside(text, turn)) {
      turn.remarks.push(text);
      turn.state = "replied";
      awaitedAnswers = 0;
    } else if (role === "tool" && action !== "user-command") {
      if (changesFile(action) && text.length <= LONGEST_PATH) turn.edits.push(text);
      turn.state = "working";
      awaitedAnswers += Number(action === "question");
    } else if (message.isInterruption) {
      turn.state = "interrupted";
      awaitedAnswers = 0;
    }
  }
  return turns.filter((turn) => !asksNothing(turn));
}

/** A command for the client, such as `/model opus`, or a word of thanks. */
function asksNothing({ prompt = "", state, edits }: Turn): boolean {
  if (prompt.startsWith("/")) return state === "asked";
  return THANKS.test(prompt) && state !== "working" && edits.length === 0;
}

function isAside(remark: string, { state }: Turn): boolean {
  if (remark.length > LONGEST_ASIDE) return false;
  return CLIENT_NOTICE.test(remark) || (state === "replied" && DISMISSAL.test(remark));
}
