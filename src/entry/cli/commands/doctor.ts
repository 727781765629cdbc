import { diagnose, diagnosisLines } from "../../../app/doctor/doctor.ts";
import { Home } from "../../../lib/home.ts";
import { locate, resolveTypedFolder } from "../../../project/locate.ts";
import { defineCommand, jsonOption, projectOption } from "../command.ts";
import { paint, print, printJson } from "../output.ts";

const COLOURS = { pass: "green", warn: "yellow", fail: "red" } as const;

export const command = defineCommand("doctor", {
  group: "health",
  summary: "check that lcm is wired in, learning and sound",
  examples: [
    ["lcm doctor", "changes nothing; exits 1 on a failure"],
    ["lcm doctor --fix", "after a database was damaged"],
  ],
})
  .option("--fix", "replace damaged databases, promote what is waiting and mend file modes")
  .addOption(projectOption())
  .addOption(jsonOption())
  .action(async ({ fix, project = process.cwd(), json }) => {
    const home = Home.fromEnvironment();
    const folder = resolveTypedFolder(home, project);
    // Not `openChosenProject`: opening a project may adopt a store.
    const diagnosis = await diagnose(home, locate(home, folder).project, { fix, folder });
    if (json) printJson(diagnosis);
    else print(...diagnosisLines(diagnosis, (status, mark) => paint(COLOURS[status], mark)));
    if (!diagnosis.ok) process.exitCode = 1;
  });
