// When the secret formats improve, what an earlier release stored is redacted again, once for each store.
import { existsSync, statSync } from "node:fs";
import { type Deadline, NO_DEADLINE } from "../../lib/clock.ts";
import { LcmError } from "../../lib/errors.ts";
import { readText, writePrivateFile } from "../../lib/files.ts";
import { createRedactor, REDACTION_VERSION } from "../../lib/privacy/redact.ts";
import type { Project } from "../../project/project.ts";
import { createStoreRedactor } from "../../project/session-secrets.ts";
import { readTextColumns } from "../../store/database/erase.ts";
import { redactJson } from "../../store/sidecar/scrub.ts";
import { scrub } from "./scrub.ts";

/** Written in place of the version while a scrub is under way, so that one that was killed is done again. */
const UNFINISHED = "unfinished";
/** A hook checks a store of this size in a few milliseconds, which spares a new project a background process. */
const SMALL_STORE_BYTES = 1024 * 1024;

/** An upkeep chore. With a deadline it only reads, and leaves any change to a process that nobody waits for. */
export function scrubOutdated(store: Project, expired: Deadline): boolean {
  const versionFile = store.files.redactionVersion;
  const version = readText(versionFile);
  if (Number(version) >= REDACTION_VERSION || store.settings.unreadable) return true;
  const isHurried = expired !== NO_DEADLINE;
  const sizes = [store.files.database, store.files.sidecar].map(
    (file) => statSync(file, { throwIfNoEntry: false })?.size,
  );
  if (isHurried && sizes.some((size = 0) => size > SMALL_STORE_BYTES)) return false;

  // The user's own patterns are left out: one with a typo must not erase text unasked.
  const redact = createStoreRedactor(createRedactor([]));
  let needsScrub = version === UNFINISHED;
  // This reading takes no lock. It also teaches `redact` the values that recur elsewhere without their label.
  for (const text of readStoredTexts(store)) {
    if (redactJson(text, redact) !== text) needsScrub = true;
    if (isHurried && (needsScrub || expired())) return false;
  }
  if (needsScrub) {
    if (isHurried) return false;
    writePrivateFile(versionFile, UNFINISHED);
    const [failure] = scrub([store], redact).failures;
    if (failure) throw new LcmError(`Stored text could not be redacted again; the next session retries. ${failure}`);
  }
  writePrivateFile(versionFile, String(REDACTION_VERSION));
  return true;
}

function* readStoredTexts(store: Project): Generator<string> {
  if (existsSync(store.files.sidecar)) yield* readTextColumns(store.sidecar.db);
  if (!existsSync(store.files.database)) return;
  const { archive } = store;
  for (const { id } of archive.sessions())
    for (const { text } of archive.db.unmasked(() => [...archive.messages(id)])) yield text;
  yield* readTextColumns(archive.db);
}
