import { loadConfig } from "../../../lib/config.ts";
import { errorMessage } from "../../../lib/errors.ts";
import { listFolder } from "../../../lib/files.ts";
import type { Home } from "../../../lib/home.ts";
import { createRedactor } from "../../../lib/privacy/redact.ts";
import { readPatterns } from "../../../lib/privacy/user-patterns.ts";
import { identify } from "../../../project/identity.ts";
import { pauseInForce } from "../../../project/pauses.ts";
import { type DoctorCheck, type Finding, fail, nameChecks, pass, warn } from "../check.ts";

const WAITS = "Mend it. Capture waits until then, and the transcripts fill the gap.";

/** `here` is the current project's path. */
export function settingsChecks(home: Home, here: string): DoctorCheck[] {
  const { config, problems, unreadable } = loadConfig(home.config);
  const badValues = problems
    .filter((problem) => !unreadable?.includes(problem))
    .map((problem) => warn(`${problem}, so its default is used.`, `Correct it in ${home.config}.`));
  const aboutConfig = unreadable ? [fail(unreadable.replace(/\.?$/, "."), WAITS), ...badValues] : badValues;

  // Those that the predecessor kept for subfolders are among them.
  const patternFiles = listFolder(home.projects).map((id) => home.getFiles(id).patterns);
  const broken = [
    ...brokenPatterns(home.config, config.security.sensitivePatterns),
    ...patternFiles.flatMap(brokenPatternsInFile),
  ];
  return nameChecks("Settings", {
    config: aboutConfig.length ? aboutConfig : pass("Every value is valid."),
    patterns: broken.length ? broken : pass("Every redaction pattern compiles."),
    paused: pauses(home, here),
  });
}

function brokenPatternsInFile(file: string): Finding[] {
  try {
    return brokenPatterns(file, readPatterns(file));
  } catch (error) {
    return [fail(errorMessage(error), WAITS)];
  }
}

function brokenPatterns(file: string, patterns: string[]): Finding[] {
  return patterns.flatMap((pattern) => {
    try {
      createRedactor([pattern]);
      return [];
    } catch (error) {
      return [fail(`${file}: ${errorMessage(error)}`, WAITS)];
    }
  });
}

function pauses(home: Home, here: string): Finding[] {
  const pause = pauseInForce(home, identify(home, here).id);
  if (pause === "everywhere") return [warn("lcm is paused in every project.", "Run `lcm resume --all`.")];
  return pause ? [warn("lcm is paused here.", "Run `lcm resume`.")] : [];
}
