import { errorCode, errorMessage, LcmError } from "../../lib/errors.ts";
import { createRedactor } from "../../lib/privacy/redact.ts";
import { printable } from "../../lib/text.ts";
import { createProgram } from "./program.ts";

/** Every command but `hook` and `mcp`. This is the one place where their errors are caught. */
export async function main(): Promise<void> {
  // The reader has seen enough, as with `| head`.
  process.stdout.on("error", (error) => process.exit(errorCode(error) === "EPIPE" ? 0 : 1));
  try {
    const program = await createProgram(process.argv[2]);
    await program.parseAsync();
  } catch (error) {
    const advice = error instanceof LcmError ? "" : "\nRun `lcm doctor` to look for the cause.";
    process.stderr.write(`lcm: ${printable(createRedactor([])(errorMessage(error)))}${advice}\n`);
    process.exitCode = 1;
  }
}
