// The baseline of an import from OpenCode: reads every message and part, parses it, and prints how many there were.
import { DatabaseSync } from "@photostructure/sqlite";

const db = new DatabaseSync(process.argv[2], { readOnly: true });
let records = 0;
for (const { data } of db.prepare("SELECT data FROM message UNION ALL SELECT data FROM part").iterate()) {
  if (JSON.parse(data)) records++;
}
console.log(records);
