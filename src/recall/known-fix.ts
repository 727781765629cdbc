import { type Event, observes } from "../domain/event.ts";
import type { Memory } from "../domain/memory.ts";
import { listFailureCues } from "../fixes/cues.ts";
import { formatDay } from "../lib/clock.ts";
import type { Project } from "../project/project.ts";
import { Envelope } from "./envelope.ts";
import { isForbiddenFix } from "./forbidden-fix.ts";
import { isFirstReminder, type Recollection } from "./recalled.ts";

const BUDGET = 400;
const CANDIDATES = 20;

/** The fix for the failure among these events, if one is known and this context has not had it with a failure yet. */
export function knownFix(project: Project, events: Event[]): Recollection | undefined {
  const failure = events.find((event) => observes(event, "error"));
  if (!failure?.call?.command) return undefined;
  const cues = listFailureCues(failure.call.command, failure.observation.signature);
  const memory = cues.flatMap((cue) => activeFixes(project, cue)).find((fix) => !isForbiddenFix(project, fix));
  if (!memory || !isFirstReminder(project, failure, memory)) return undefined;
  const envelope = new Envelope(
    "lcm-recall",
    `This failure was fixed before, last on ${formatDay(memory.lastAt)}:`,
    BUDGET,
  );
  envelope.add(memory.text);
  const text = envelope.seal();
  return text === undefined ? undefined : { text, shown: [{ memory, store: project }] };
}

/** What worked most recently comes first. */
function activeFixes(project: Project, cue: string): Memory[] {
  const fixes = project.memories.find.byCue(cue, CANDIDATES);
  return fixes.filter(({ status }) => status === "active").sort((a, b) => b.lastAt - a.lastAt);
}
