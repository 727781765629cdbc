import type { Redact } from "../lib/privacy/redact.ts";
import type { Archive, ArchivedMessage, ArchivedSession } from "../store/archive/archive.ts";
import { rewritePassage } from "../store/archive/passage-index.ts";
import { passagesOf, sessionAt } from "../store/archive/passages.ts";
import { LOCAL, SummaryStore } from "../store/archive/summaries.ts";
import { summariseAfresh } from "./local.ts";

/** Redacts every message again, whole, since a secret may lie across two passages. Returns how many changed. */
export function scrubMessages(archive: Archive, redact: Redact): number {
  let changed = 0;
  for (const session of archive.sessions()) {
    archive.db.transaction(() => {
      const places: number[] = [];
      for (const message of archive.messages(session.id)) {
        const text = redact(message.text);
        if (text === message.text) continue;
        replaceText(archive, message, text);
        places.push(message.place);
      }
      summariseAgain(archive, session, places, redact);
      changed += places.length;
    });
  }
  return changed;
}

/** The summaries over a changed message may quote a part of its secret, or a model's words for it. */
function summariseAgain(archive: Archive, session: ArchivedSession, places: number[], redact: Redact): void {
  const store = new SummaryStore(archive);
  const top = places.length ? (store.root(session.ref)?.depth ?? -1) : -1;
  for (let depth = 0; depth <= top; depth++) {
    for (const summary of store.level(session.ref, depth, 0)) {
      if (!places.some((place) => place >= summary.first && place <= summary.last)) continue;
      store.save({ ...summary, author: LOCAL, text: summariseAfresh(store, session, summary, redact) });
    }
  }
}

/** The message keeps its number of passages, because the places of those after it must not move. */
function replaceText({ db }: Archive, message: ArchivedMessage, text: string): void {
  const continues = (place: number): boolean =>
    db.get("SELECT 1 FROM passages WHERE place = ? AND key IS NULL", place) !== undefined;
  const pieces = [...passagesOf(text)];
  for (let place = message.place, isLast = false; !isLast; place++) {
    isLast = !continues(place + 1);
    const piece = isLast ? pieces.join("") : (pieces.shift() ?? "");
    rewritePassage(db, place, piece);
  }
  const growth = text.length - message.text.length;
  db.run("UPDATE sessions SET characters = characters + ? WHERE ref = ?", growth, sessionAt(message.place));
}

export function scrubSummaries(archive: Archive, redact: Redact): number {
  const { db } = archive;
  return db.transaction(() => {
    let changed = 0;
    for (const summary of db.all<{ ref: number; text: string }>("SELECT ref, text FROM summaries")) {
      const text = redact(summary.text);
      if (text === summary.text) continue;
      db.run("UPDATE summaries SET text = ? WHERE ref = ?", text, summary.ref);
      archive.indexSummary(summary.ref, text);
      changed++;
    }
    return changed;
  });
}
