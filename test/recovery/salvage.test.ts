import { rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { expect, test } from "vitest";
import { MAIN_MIGRATIONS } from "../../src/project/main-schema.ts";
import { firstPlace } from "../../src/store/archive/passages.ts";
import { session } from "../support/payloads.ts";
import { sandbox } from "../support/sandbox.ts";
import { doctor } from "./support.ts";

test.each([100, 4096])(
  "a version 1 database whose first %i bytes were ruined before its upgrade is salvaged",
  (bytes) => {
    const box = sandbox();
    box.run(["store", "A note that gives the project a store."]);
    const file = box.databaseFile();
    for (const path of [file, `${file}-wal`, join(dirname(file), "facts.jsonl")]) rmSync(path, { force: true });
    const db = new DatabaseSync(file);
    db.exec(`${MAIN_MIGRATIONS[0].sql};
    CREATE TABLE schema_version (version INTEGER NOT NULL); INSERT INTO schema_version VALUES (1);
    INSERT INTO memories (id, kind, tags, text, pinned_at) VALUES ('ab12cd34', 'rule', '[]', 'Never use yarn.', 2);
    INSERT INTO sources VALUES (1, 'k', 0, 'manual', 1, 'Never use yarn.', 'firm', 'user', 0, NULL, NULL);
    INSERT INTO sessions (id, messages, passages) VALUES ('old', 1, 1);
    INSERT INTO passages (place, key, stamp, text) VALUES (${firstPlace(1)}, 77, 16, 'the walnut plan')`);
    db.close();
    writeFileSync(file, Buffer.alloc(bytes, 7), { flag: "r+" });

    expect(JSON.stringify(box.hook(session().start()))).toContain("lcm doctor --fix");
    expect(box.memories()).toEqual([]);
    doctor(box, "--fix");
    expect(box.memories()).toMatchObject([{ id: "ab12cd34", text: "Never use yarn.", pinned: true }]);
    expect(box.run(["grep", "walnut"])).toContain("the walnut plan");
  },
);
