import assert from "node:assert/strict";
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parseChecks } from "../../src/checks/parse.ts";
import { KINDS } from "../../src/domain/memory.ts";
import { storeNote } from "../../src/learn/note.ts";
import { INDEX_VERSION } from "../../src/learn/rebuild.ts";
import { REDACTION_VERSION } from "../../src/lib/privacy/redact.ts";
import { MAIN_MIGRATIONS } from "../../src/project/main-schema.ts";
import { SIDECAR_MIGRATIONS } from "../../src/store/sidecar/schema.ts";
import type { Size } from "../measure.ts";
import { Scratch } from "../rig/scratch.ts";
import { cached } from "./cache.ts";
import { copyTranscripts } from "./copies.ts";
import { fillWithMemories } from "./memories.ts";
import { Random } from "./random.ts";
import { repository } from "./repository.ts";
import { checkedRules } from "./rules.ts";
import { writeHistory } from "./transcript.ts";

const MESSAGES = 1_000_000;
const MEMORIES = 100_000;
export const CHECKED_RULES = 1000;

/** A scratch home with a copy of the large store, or of a tenth of it. Its sidecar is as full as the import left it. */
export function seededHome(size: Size): Scratch {
  const project = repository();
  const formats = [MAIN_MIGRATIONS, SIDECAR_MIGRATIONS, INDEX_VERSION, REDACTION_VERSION];
  const { folder } = cached(`store-${size.name}`, [formats, size.transcripts], (folder) =>
    build(folder, project, size),
  );
  return new Scratch(project).withData(join(folder, "data"));
}

function build(folder: string, path: string, size: Size): object {
  const random = new Random(6);
  const scratch = new Scratch(path);
  const history = join(scratch.home, "history");
  if (size.transcripts) copyTranscripts(size.transcripts, history, path);
  else writeHistory(random, { folder: history, project: path, isLean: true }, "messages", size.of(MESSAGES));
  scratch.lcm(["import", history]);
  rmSync(history, { recursive: true });

  const facts = scratch.inProject((project) => {
    if (size.transcripts) return project.archive.counts();
    fillWithMemories(random, project, size.of(MEMORIES));
    for (const { text } of checkedRules(size.of(CHECKED_RULES))) {
      assert(parseChecks(text).length, `No check comes of: ${text}`);
      storeNote(project, { text, origin: "user" });
    }
    const { messages } = project.archive.counts();
    assert(messages >= size.of(MESSAGES), `Only ${messages} messages were archived.`);
    const kinds = KINDS.map((kind) => [kind, project.memories.find.count({ kinds: [kind] })]);
    return { messages, memories: Object.fromEntries(kinds) };
  });
  cpSync(scratch.data, join(folder, "data"), { recursive: true });
  scratch.remove();
  return facts;
}
