import { type Event, PRIORITY } from "../domain/event.ts";
import { type Deadline, NO_DEADLINE } from "../lib/clock.ts";
import type { Project } from "../store/project/project.ts";
import { drainSpool } from "../store/queue/spool.ts";
import { Pairing, type Verdict } from "./pairing.ts";
import { Promoter, type Promotion } from "./promotion.ts";

export type { Promotion } from "./promotion.ts";

/** A rule costs a hundred times what a file does, so batches are sized to free the lock well within a hook's lock budget. */
const BATCH = { ms: 80, first: 200, least: 32, most: 1000 };
/** A hook that promotes at once clears a backlog only this far. */
const URGENT_BATCH_SIZE = 32;

/** Promotes every queued event, as at a boundary. */
export function promote(project: Project, expired: Deadline = NO_DEADLINE, pairing = new Pairing(project)): Promotion {
  const promoter = new Promoter(project);
  drainSpool(project.files.spool, project.sidecar.events);
  let size = BATCH.first;
  do {
    const batch = project.backlog.events.waiting(3, size);
    if (batch.length === 0) break;
    const learningMs = promoteBatch(project, promoter, batch, () => pairing.newVerdicts(batch));
    const fitting = Math.floor((batch.length * BATCH.ms) / learningMs);
    size = Math.max(BATCH.least, Math.min(fitting, BATCH.most));
  } while (!expired());
  return promoter.promotion;
}

/** Promotes tier 1 at once, after `captured` has been queued. For most tool calls that is one indexed read. */
export function promoteUrgent(project: Project, captured: Event[]): Promotion {
  const [promoter, pairing] = [new Promoter(project), new Pairing(project)];
  const isUrgent = captured.some((event) => PRIORITY[event.observation.type] === 1);
  const batch = isUrgent ? project.backlog.events.waiting(1, URGENT_BATCH_SIZE) : [];
  const near = [...batch, ...captured.filter((event) => event.call?.command)];
  const verdicts = (): Verdict[] => pairing.newVerdicts(near);
  // The lock is taken only for something to write. Unless the queue grows meanwhile, nothing is judged again there.
  if (batch.length || promoter.contained(verdicts).length) promoteBatch(project, promoter, batch, verdicts);
  return promoter.promotion;
}

/** Returns the milliseconds that it took before settling, whose cost smaller batches would only repeat. */
function promoteBatch(project: Project, promoter: Promoter, batch: Event[], verdicts: () => Verdict[]): number {
  const learningMs = project.transaction(() => {
    const started = performance.now();
    promoter.learn(batch);
    // Asked for under the lock, so that a promoter with an older view of the queue cannot undo a newer verdict.
    promoter.apply(promoter.contained(verdicts));
    const learned = performance.now();
    promoter.settle();
    return learned - started;
  });
  // A kill before this line only means that the batch changes nothing next time.
  if (batch.length) project.sidecar.events.markProcessed(batch);
  return learningMs;
}
