// How work is done here: a command that builds, tests, lints or runs the project, once it keeps working.
import { type Event, observes } from "../domain/event.ts";
import { hashCue } from "../domain/fact.ts";
import { makeRemedyCue } from "../fixes/cues.ts";
import { DAY_MS } from "../lib/clock.ts";
import { readCommands } from "../lib/shell/command.ts";
import { fingerprint } from "../lib/text.ts";
import { identityCue } from "./cues.ts";
import { deduplicateAndInsert } from "./deduplicate.ts";
import { makeLesson } from "./lesson.ts";
import type { MemoryWriter } from "./writer.ts";

const SESSIONS_TO_LEARN = 2;
/** A command that is run this often in one session is routine, too. */
const RUNS_TO_LEARN = 5;
const MAX_DAYS_APART = 90;

export function learnProjectCommands(writer: MemoryWriter, events: Event[]): void {
  const { usage, find, ledger } = writer.store;
  for (const event of events) {
    if (!observes(event, "command")) continue;
    const { sessionId, at } = event;
    for (const found of event.observation.projectCommands ?? []) {
      const body = { kind: "command" as const, ...found };
      const identity = `${found.folder}:${found.command.replace(/ (?:<path>|\.|\.\/\.\.\.)$/, "")}`;
      const cue = identityCue(body, identity);
      const [known] = find.byCue(cue, 1);
      // One source a day shows that it is still in use, and keeps the log small.
      if (known && (known.status === "forgotten" || (known.status === "active" && at < known.lastAt + DAY_MS)))
        continue;
      usage.note([{ cue, sessionId, at }], 1);
      const sessions = usage.countSessions([cue], at - MAX_DAYS_APART * DAY_MS, SESSIONS_TO_LEARN);
      const key = fingerprint(event.key, identity);
      if (!ledger.enter(key)) continue;
      // Counts this session's runs by entering one ledger key for each. When all the keys are taken, the command has
      // run often enough.
      const countRun = (): boolean =>
        Array.from({ length: RUNS_TO_LEARN - 1 }).some((_, run) => ledger.enter(fingerprint(sessionId, identity, run)));
      if (sessions < SESSIONS_TO_LEARN && countRun()) continue;
      // Under these cues, a later "no such script" counts against the command as it does against a fix.
      const cues = readCommands(found.command.replace(" <path>", "")).slice(-1).map(makeRemedyCue).map(hashCue);
      deduplicateAndInsert(writer, { ...makeLesson(event, body, "observed"), key, identity, cues });
    }
  }
}
