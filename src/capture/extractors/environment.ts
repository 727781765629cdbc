import { findActions, hasSucceeded } from "../../domain/activity.ts";
import type { Observation } from "../../domain/event.ts";
import { readInstall, readRemoval } from "../../lib/shell/installs.ts";
import { listLocalCommands } from "../../lib/shell/runners.ts";
import type { Extractor } from "../extractor.ts";

const MAX_PACKAGES = 20;
const MAX_NAME_LENGTH = 120;
const VERSION_OR_EXTRAS = /(?<=.)(?:[@[;]|[=<>~!]=?|:[\^~\d]).*/s;
/** A registry name, with a scope or module path. It cannot be a URL, a local path or a variable. */
const PACKAGE_NAME = /^@?\w[\w.+/-]*$/;
const LOCAL_FILE = /\.(?:tgz|gz|whl|zip|deb|rpm|txt|toml)$/;

export const extract: Extractor = (activity) => {
  const [action] = findActions(activity, "command");
  if (!action || !hasSucceeded(activity)) return [];
  // Read from the end, since in `npm rm zod && npm i zod` only the last word on a package is true.
  const seen = new Set<string>();
  const changes = listLocalCommands(action.command)
    .toReversed()
    // `npm i x | tail` hides its status, but is how agents usually install. After `||` it may not have run at all.
    .filter(({ invocation }) => invocation.provenBySuccess || invocation.pipedTo)
    .flatMap((command) => [{ change: readInstall(command) }, { change: readRemoval(command), removed: true }])
    .flatMap(({ change, removed }): Observation[] => {
      if (!change) return [];
      const names = change.packages.flatMap(readPackageName).filter((name) => !seen.has(name));
      for (const name of names) seen.add(name);
      if (names.length === 0 && (removed || change.packages.length > 0)) return [];
      const packages = [...new Set(names)].slice(0, MAX_PACKAGES);
      return [{ type: "env", manager: change.manager, packages, ...(removed && { removed }) }];
    });
  return changes.reverse();
};

function readPackageName(written: string): string[] {
  // In `user@host:repo` the part before the @ is no package.
  if (written.length > MAX_NAME_LENGTH || /@[\w.-]+\.[a-z]+:/.test(written)) return [];
  const name = written.replace(VERSION_OR_EXTRAS, "").trim();
  return PACKAGE_NAME.test(name) && !LOCAL_FILE.test(name) ? [name] : [];
}
