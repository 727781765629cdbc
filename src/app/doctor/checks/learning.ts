import { listAgentNames } from "../../../agents/index.ts";
import { DAY_MS } from "../../../lib/clock.ts";
import { formatCount, pluralize } from "../../../lib/text.ts";
import type { ProjectError } from "../../../project/safe-log-error.ts";
import { type DoctorCheck, type Finding, fail, nameChecks, pass, warn } from "../check.ts";
import { LATEST_ERRORS, type StoreSurvey } from "../survey.ts";

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
/** A turn seldom runs longer, or makes more events, and every turn ends in a promotion. */
const LONGEST_TURN = { ms: HOUR_MS, events: 1000 };
const MANY_ERRORS = 50;
const STALE_MS = 7 * DAY_MS;

/** Whether events are being captured and promoted. `unplaced` are the errors of the fallback log. */
export function learningChecks(stores: StoreSurvey[], unplaced: ProjectError[]): DoctorCheck[] {
  return nameChecks("Passive Learning", {
    "events-capture": { ...capture(stores), details: stores.filter(isUsed).map(breakdown) },
    "events-errors": errors(stores, unplaced),
    "events-staleness": staleness(stores),
  });
}

function capture(stores: StoreSurvey[]): Finding {
  const counts = `${pluralize(total(stores, "captured"), "event")} captured (${formatCount(total(stores, "unprocessed"))} unprocessed).`;
  if (stores.some(({ faults }) => faults.length)) {
    return warn(`${counts} A database cannot be used, so these may not be all.`, "See Storage, above.");
  }
  if (stores.every((store) => store.lastHookAt === undefined && !store.spooled)) {
    const next = `Start a new ${listAgentNames()} session and send a prompt. One that was open before the install has no hooks.`;
    return warn(`${counts} The hooks have never run.`, next);
  }
  const stuck = stores.filter(
    (store) => measureWait(store) > LONGEST_TURN.ms || store.unprocessed > LONGEST_TURN.events,
  );
  if (stuck.length === 0) return pass(counts);
  // A killed session leaves events too, until the next one in its project. Only if that came is something broken.
  const isBroken = stuck.some((store) => measureWait(store, store.lastHookAt) > LONGEST_TURN.ms);
  return (isBroken ? fail : warn)(
    `${counts} Events are not being promoted in ${stuck.map(describeStore).join(", ")}.`,
    "Run `lcm promote --all`. If they pile up again, run `lcm install` to restore the Stop and SessionStart hooks.",
  );
}

function errors(stores: StoreSurvey[], unplaced: ProjectError[]): Finding {
  const count = total(stores, "errors") + unplaced.length;
  const message = `${pluralize(count, "error")} in the last 30 days.`;
  if (count === 0) return pass(message);
  const latest = stores
    .flatMap((store): ProjectError[] =>
      store.latestErrors.map((error) => ({ ...error, project: describeStore(store) })),
    )
    .concat(unplaced.slice(-LATEST_ERRORS))
    .sort((a, b) => Date.parse(b.at) - Date.parse(a.at))
    .slice(0, LATEST_ERRORS);
  const isOngoing = Date.now() - Date.parse(latest[0]?.at ?? "") < DAY_MS;
  const next = "Mend what the latest ones name. They count as a failure only while many keep coming.";
  return {
    ...(count >= MANY_ERRORS && isOngoing ? fail : warn)(message, next),
    details: latest.map(
      ({ at, origin, project, message }) =>
        `${ago(Date.parse(at))}, ${origin}${project ? ` in ${project}` : ""}: ${message}`,
    ),
  };
}

function staleness(stores: StoreSurvey[]): Finding {
  const last = Math.max(0, ...stores.map(({ lastCaptureAt }) => Date.parse(lastCaptureAt ?? "") || 0));
  if (last === 0) return pass("Nothing has been captured lately.");
  const message = `The last capture was ${ago(last)}.`;
  if (Date.now() - last <= STALE_MS) return pass(message);
  return warn(
    message,
    `If you have used ${listAgentNames()} since then, its hooks are not firing: look at /hooks in a session.`,
  );
}

function breakdown(store: StoreSurvey): string {
  const { captured, unprocessed, errors, lastCaptureAt } = store;
  const last = lastCaptureAt ? `, last ${ago(Date.parse(lastCaptureAt))}` : "";
  return `${describeStore(store)}: ${formatCount(captured)} captured, ${formatCount(unprocessed)} unprocessed, ${pluralize(errors, "error")}${last}`;
}

/** How long the oldest unprocessed event had been waiting at a time. */
function measureWait({ oldestUnprocessedAt }: StoreSurvey, at = Date.now()): number {
  return oldestUnprocessedAt ? at - Date.parse(oldestUnprocessedAt) : 0;
}

function ago(at: number): string {
  const ms = Date.now() - at;
  if (ms >= DAY_MS) return `${pluralize(Math.floor(ms / DAY_MS), "day")} ago`;
  if (ms >= HOUR_MS) return `${pluralize(Math.floor(ms / HOUR_MS), "hour")} ago`;
  return ms >= MINUTE_MS ? `${pluralize(Math.floor(ms / MINUTE_MS), "minute")} ago` : "just now";
}

const isUsed = ({ captured, errors }: StoreSurvey): boolean => captured + errors > 0;
const describeStore = ({ path, id }: StoreSurvey): string => path ?? `project ${id.slice(0, 8)}`;
const total = (stores: StoreSurvey[], count: "captured" | "unprocessed" | "errors"): number =>
  stores.reduce((sum, store) => sum + store[count], 0);
