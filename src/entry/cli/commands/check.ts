import { describeCheck } from "../../../checks/enforcement.ts";
import { findBreaches } from "../../../checks/objection.ts";
import { NO_SESSION } from "../../../domain/fact.ts";
import { oneLine } from "../../../lib/text.ts";
import { resolveTypedFolder } from "../../../project/locate.ts";
import { defineCommand, jsonOption, projectOption } from "../command.ts";
import { doneLine } from "../memory-lines.ts";
import { hanging, print, printJson } from "../output.ts";
import { openChosenProject } from "../projects.ts";

export const command = defineCommand("check", {
  group: "look",
  summary: "show what the rules would do about a shell command, without running it",
  examples: [['lcm check "git push -f"', "as if an agent tried it here, unasked, at the start of a session"]],
})
  .argument("<command>", "the command line, in quotes")
  .addOption(projectOption())
  .addOption(jsonOption())
  .action((line, options) => {
    const { project, place } = openChosenProject(options);
    const cwd = resolveTypedFolder(project.home, options.project ?? ".");
    const attempt = { actions: [{ type: "command", command: line } as const], cwd, sessionId: NO_SESSION };
    const rules = findBreaches(project, attempt, [place.worktree, place.project]).flatMap(
      ({ memory: { id, text }, broken }) =>
        broken ? { id, text, verdict: broken.ask ? "ask" : "deny", check: describeCheck(broken) } : [],
    );
    if (options.json) return printJson({ verdict: rules[0]?.verdict ?? "pass", rules });
    if (!project.config.checks.enabled) return print("Passes: checks are turned off in config.json.");
    if (rules.length === 0) return print("Passes: no enforced rule is against it.");
    for (const rule of rules) {
      print(
        doneLine(rule.verdict === "ask" ? "You would be asked, by rule" : "Stopped by rule", rule),
        hanging("  ", `It ${oneLine(rule.check)}.`),
      );
    }
    if (project.isPaused) print("lcm is paused, so nothing is stopped until you run `lcm resume`.");
  });
