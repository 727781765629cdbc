import { BOOKMARK_TABLE, BOOKMARKS_TO_CURSORS } from "../store/archive/cursors.ts";
import { INHERITED_TABLES } from "../store/archive/inherited.ts";
import { ARCHIVE_ACTIONS_AND_BACKUP, ARCHIVE_TABLES } from "../store/archive/schema.ts";
import type { Migration } from "../store/database/database.ts";
import { FACT_TABLES, MEMORY_TABLES, SYNC_TABLES } from "../store/memory/schema.ts";

/** The main database. Once a version is released its SQL stays as it is, and a change is a new entry. */
export const MAIN_MIGRATIONS: Migration[] = [
  { version: 1, sql: MEMORY_TABLES + ARCHIVE_TABLES + BOOKMARK_TABLE + INHERITED_TABLES },
  { version: 2, sql: BOOKMARKS_TO_CURSORS },
  { version: 3, sql: ARCHIVE_ACTIONS_AND_BACKUP },
  { version: 4, sql: FACT_TABLES },
  { version: 5, sql: SYNC_TABLES },
];
