import type { Database } from "../database/database.ts";
import { ErrorLog } from "./error-log.ts";
import { EventQueue } from "./event-queue.ts";
import { Marks } from "./marks.ts";
import { RecentPrompts } from "./prompts.ts";
import { SessionLog } from "./session-log.ts";

/** The small database that hooks write to, so that they never wait for work on the main one. */
export class Sidecar {
  readonly events: EventQueue;
  readonly errors: ErrorLog;
  readonly sessions: SessionLog;
  readonly marks: Marks;

  constructor(readonly db: Database) {
    this.events = new EventQueue(db);
    this.errors = new ErrorLog(db);
    this.sessions = new SessionLog(db);
    this.marks = new Marks(db);
  }

  get prompts(): RecentPrompts {
    return new RecentPrompts(this.db);
  }

  /** Offers all that it still knows to a main database that has lost its contents. */
  rewind(): void {
    this.db.transaction(() => {
      this.events.requeue();
      this.sessions.markAllUnread();
    });
  }
}
