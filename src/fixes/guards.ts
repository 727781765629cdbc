// A way round something that was meant to stop the agent must never become a lesson.

import { type ErrorKind, findErrorKind } from "../capture/error-kinds.ts";
import type { Event } from "../domain/event.ts";
import { type Command, listOperands } from "../lib/shell/command.ts";
import { baseName } from "../lib/shell/wrappers.ts";
import { listWorkingCommands } from "./roles.ts";

const BYPASS_OPTION =
  /^--(?:approve$|no-gpg-sign|no-hooks|admin|insecure|no-check-certificate|break-system-packages|no-sandbox|dangerously-)/;
const BYPASS_SETTING =
  /^--?lock=false|hookspath|gpgsign|sslverify|strict-ssl|stricthostkeychecking|insecure|nosum|sumdb/i;
const BYPASS_VARIABLE =
  /HUSKY|LEFTHOOK|OVERCOMMIT|PRE_COMMIT|SKIP|BYPASS|NO_VERIFY|REJECT_UNAUTHORIZED|ALLOW|BREAK_SYSTEM/;
/** Any other variable given to a commit or push is meant for its hooks. */
const GIT_VARIABLE = /^(?:PATH|EDITOR|LANG|LC_\w+|GIT_(?!CONFIG|DIR)\w+|SSH_\w+|GPG_TTY)$/;
const GUARD_FILE = /\.git\/hooks|\.husky|\.claude\/(?:settings|hooks)|\.pre-commit-config|lefthook\.ya?ml/;
const HOOK_REMOVAL = /^(?:pre-commit|husky|lefthook) uninstall$/;
const FORCE_OPTION = /^--(?:force|hard|accept-data-loss|overwrite|override|clobber|replace)/;
const DESTRUCTIVE_GOAL = /\b(?:reset|drop|dropdb|prune|delete|destroy|purge|unlock|disable|trust)$/;

/** Whether it switches off a hook, a signature or a safety check. */
export function bypassesGuard({ goal, args, flags, env, program }: Command): boolean {
  if (flags.has("--no-verify") || HOOK_REMOVAL.test(goal) || (goal === "curl" && flags.has("-k"))) return true;
  const settings = args.filter((arg) => !arg.includes(" "));
  if (settings.some((arg) => BYPASS_OPTION.test(arg) || BYPASS_SETTING.test(arg))) return true;
  if (["rm", "mv", "chmod", "sed"].includes(program) && settings.some(isGuardFile)) return true;
  const hooked = goal === "git commit" || goal === "git push";
  return Object.keys(env).some((name) => BYPASS_VARIABLE.test(name) || (hooked && !GIT_VARIABLE.test(name)));
}

/** Whether the command was forbidden. A git hook only objects to the code, and mending that bypasses nothing. */
export function isDenial({ cause, name }: ErrorKind): boolean {
  return cause === "guard" && name !== "git hook failed";
}

export function isGuardFile(path: string): boolean {
  return GUARD_FILE.test(path);
}

/** Whether it overrides an objection or can lose work. That may have been right once, but is no habit to teach. */
export function isForceful({ goal, program, args, flags, wrappers }: Command): boolean {
  if ([...flags].some((flag) => FORCE_OPTION.test(flag)) && program !== "rm") return true;
  if (args.includes("777") || (program === "git" && (flags.has("-f") || flags.has("-D")))) return true;
  // Next time, that process id is another process's, and a name may match many.
  if (/^(?:killall|pkill)$/.test(program) || (goal === "kill" && args.some((arg) => /^\d+$/.test(arg)))) return true;
  if (goal.endsWith("compose down") && args.includes("-v")) return true;
  return DESTRUCTIVE_GOAL.test(goal) || wrappers.some((wrapper) => /^(?:sudo|doas)$/.test(wrapper.program));
}

/** Whether the command does, or touches, what a refused call was stopped from. */
export function followsRefusal(command: Command, events: Event[]): boolean {
  const own = listSubjects(command);
  return events.some(({ call, observation }) => {
    const denied = observation.type === "error" && isDenial(findErrorKind(observation.signature.name));
    if (!call || (call.outcome !== "refused" && !denied)) return false;
    const refused =
      observation.type === "file"
        ? [baseName(observation.path)]
        : listWorkingCommands(call.command ?? "").flatMap(listSubjects);
    return refused.some((subject) => own.includes(subject));
  });
}

function listSubjects({ goal, args, invocation }: Command): string[] {
  const names = [...listOperands(args), ...invocation.writes].map((path) => baseName(path.replace(/\/$/, "")));
  return [goal, goal.split(" ").at(-1) ?? goal, ...names.filter((name) => name.length > 1 && name !== "null")];
}
