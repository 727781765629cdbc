// The second copy of the facts: a text file beside the database, with one line for each transaction. A line is
// written before its transaction commits, and the database records how long the file then is. If the two ever
// disagree, one of them was lost, damaged or rolled back, and each is completed from the other.
import { appendFileSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import type { Fact } from "../../domain/fact.ts";
import { ifPresent } from "../../lib/files.ts";
import { asArray, asObject, parseJson } from "../../lib/json.ts";
import type { Database } from "../database/database.ts";
import { explainFault } from "../database/database-fault.ts";

/** Every method that writes must be called under the database's write lock. */
export class FactCopy {
  constructor(
    private readonly db: Database,
    private readonly file: string,
  ) {}

  isInStep(): boolean {
    return this.db.value<number>("SELECT copy_bytes FROM memory_state") === this.size();
  }

  append(facts: Fact[]): void {
    if (facts.length === 0) return;
    // Waiting for the disk costs milliseconds, which a lost count is not worth.
    const flush = facts.some(({ type }) => type !== "counted");
    this.write(() => appendFileSync(this.file, `${JSON.stringify(facts)}\n`, { mode: 0o600, flush }));
  }

  /** Replaces the file, which is the only way that erased words leave it. */
  rewrite(pages: Iterable<Fact[]>): void {
    const draft = `${this.file}.tmp`;
    this.write(() => {
      writeFileSync(draft, "", { mode: 0o600 });
      for (const facts of pages) appendFileSync(draft, `${JSON.stringify(facts)}\n`);
      appendFileSync(draft, "", { flush: true });
      renameSync(draft, this.file);
    });
  }

  /** The facts of every line that can be read. */
  *read(): Generator<Fact> {
    for (const line of ifPresent(this.file, () => readFileSync(this.file, "utf8"))?.split("\n") ?? []) {
      yield* asArray(parseJson(line)).filter((fact): fact is Fact => typeof asObject(fact).id === "string");
    }
  }

  private write(change: () => void): void {
    try {
      change();
    } catch (error) {
      throw explainFault(this.file, error);
    }
    this.db.run("UPDATE memory_state SET copy_bytes = ?", this.size());
  }

  private size(): number {
    return statSync(this.file, { throwIfNoEntry: false })?.size ?? 0;
  }
}
