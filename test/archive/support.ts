import { onTestFinished } from "vitest";
import { MAIN_MIGRATIONS } from "../../src/project/main-schema.ts";
import { searchArchive } from "../../src/search/messages.ts";
import { Archive } from "../../src/store/archive/archive.ts";
import { Database } from "../../src/store/database/database.ts";

/** An empty archive in memory. Its `say` adds a batch of texts to a session, a second apart. */
export function scratchArchive() {
  const db = new Database(":memory:");
  for (const { sql } of MAIN_MIGRATIONS) db.exec(sql);
  onTestFinished(() => db.close());
  const archive = new Archive(db);
  let count = 0;

  function say(sessionId, texts, { role = "user", action, day = "2024-05-20" } = {}) {
    db.transaction(() => {
      for (const text of [texts].flat()) {
        count += 1;
        archive.add({
          key: `key-${count}`,
          sessionId,
          role,
          action,
          text,
          at: Date.parse(`${day}T08:00`) + count * 1000,
        });
      }
      archive.index();
    });
  }

  const search = (query, filter = {}) => searchArchive(archive, query, { limit: 10, ...filter });
  return { db, archive, say, search };
}

export const marked = ({ snippet, highlights }) => highlights.map((span) => snippet.slice(...span));
