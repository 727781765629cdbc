import { randomBytes } from "node:crypto";
import { type Deadline, startDeadline } from "../../../lib/clock.ts";
import { sha256 } from "../../../lib/text.ts";

const TICKET_MS = 5 * 60_000;

const newSecret = (): string => randomBytes(24).toString("base64url");

/**
 * How a browser gets in without ever seeing the daemon's token. `lcm ui` trades the token for a ticket, and the browser
 * trades the ticket, once, for a pass and a key. All three die with this process.
 */
export class Admission {
  /** Goes in a cookie, which browsers send to every port of a host. So it opens only the page and its assets. */
  readonly pass = newSecret();
  /** Opens the data. The page keeps it in storage that only this port can read, and sends it in a header. */
  readonly key = newSecret();
  /** By hash, so that a lookup's time says nothing about a ticket. */
  private readonly tickets = new Map<string, Deadline>();

  issueTicket(): string {
    const ticket = newSecret();
    this.tickets.set(sha256(ticket), startDeadline(TICKET_MS));
    return ticket;
  }

  /** True once for each ticket, while it is fresh. */
  redeem(ticket: string): boolean {
    const expired = this.tickets.get(sha256(ticket));
    this.tickets.delete(sha256(ticket));
    return expired !== undefined && !expired();
  }
}
