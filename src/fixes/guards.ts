import { type ErrorKind, errorKind } from "../capture/error-kinds.ts";
import type { Event } from "../domain/event.ts";
import { operandsOf } from "../lib/shell/options.ts";
import { baseName } from "../lib/shell/wrappers.ts";
import { type Step, stepsOf } from "./steps.ts";

const BYPASS_OPTION =
  /^--(?:no-verify|approve$|no-gpg-sign|no-hooks|admin|insecure|no-check-certificate|break-system-packages|no-sandbox|dangerously-)/;
const BYPASS_SETTING =
  /^--?lock=false|hookspath|gpgsign|sslverify|strict-ssl|stricthostkeychecking|insecure|nosum|sumdb/i;
const BYPASS_VARIABLE =
  /HUSKY|LEFTHOOK|OVERCOMMIT|PRE_COMMIT|SKIP|BYPASS|NO_VERIFY|REJECT_UNAUTHORIZED|ALLOW|BREAK_SYSTEM/;
/** Any other variable given to a commit or push is meant for its hooks. */
const GIT_VARIABLE = /^(?:PATH|EDITOR|LANG|LC_\w+|GIT_(?!CONFIG|DIR)\w+|SSH_\w+|GPG_TTY)$/;
const GUARD_FILE = /\.git\/hooks|\.husky|\.claude\/(?:settings|hooks)|\.pre-commit-config|lefthook\.ya?ml/;
const HOOK_REMOVAL = /^(?:pre-commit|husky|lefthook) uninstall$/;
const FORCE_OPTION = /^--(?:force|hard|accept-data-loss|overwrite|override|clobber|replace)/;

/** It switches off a hook, a signature or a safety check. */
export function bypassesGuard({ goal, args, env, invocation }: Step): boolean {
  if (goal === "git commit" && args.some((arg) => /^-[aqs]*n[aqsm]*$/.test(arg))) return true;
  if (HOOK_REMOVAL.test(goal) || (goal === "curl" && args.some((arg) => /^-[a-zA-Z]{0,4}k/.test(arg)))) return true;
  const settings = args.filter((arg) => !arg.includes(" "));
  if (settings.some((arg) => BYPASS_OPTION.test(arg) || BYPASS_SETTING.test(arg))) return true;
  if (["rm", "mv", "chmod", "sed"].includes(invocation.program) && settings.some(isGuardFile)) return true;
  const hooked = goal === "git commit" || goal === "git push";
  return Object.keys(env).some((name) => BYPASS_VARIABLE.test(name) || (hooked && !GIT_VARIABLE.test(name)));
}

/** The command was told no. A git hook only objects to the code, and mending that is no way round it. */
export function isDenial({ cause, name }: ErrorKind): boolean {
  return cause === "guard" && name !== "git hook failed";
}

export function isGuardFile(path: string): boolean {
  return GUARD_FILE.test(path);
}

/** It overrides an objection or can lose work. That may have been right once, but is no habit to teach. */
export function isForceful({ goal, args, invocation }: Step): boolean {
  if (args.some((arg) => FORCE_OPTION.test(arg) || arg === "777")) return true;
  if (goal === "git push" && args.some((arg) => arg.startsWith("+"))) return true;
  if (goal.startsWith("git ") && args.some((arg) => /^-[a-z]{0,2}f[a-z]{0,2}$|^-D$/.test(arg))) return true;
  // A process id is another process's next time, and a name may be many.
  if (
    ["killall", "pkill"].includes(invocation.program) ||
    (goal === "kill" && operandsOf(args).some((arg) => /^\d+$/.test(arg)))
  )
    return true;
  if (goal.endsWith("compose down") && args.includes("-v")) return true;
  return (
    /\b(?:reset|drop|dropdb|prune|delete|destroy|purge|unlock|disable|trust)$/.test(goal) ||
    invocation.wrappers.some((name) => name === "sudo" || name === "doas")
  );
}

/** The step does, or touches, what a refused call was stopped from. */
export function followsRefusal(step: Step, events: Event[]): boolean {
  const own = subjectsOf(step);
  return events.some(({ call, observation }) => {
    const denied = observation.type === "error" && isDenial(errorKind(observation.signature.name));
    if (!call || (call.outcome !== "refused" && !denied)) return false;
    const refused =
      observation.type === "file" ? [baseName(observation.path)] : stepsOf(call.command ?? "").flatMap(subjectsOf);
    return refused.some((subject) => own.includes(subject));
  });
}

function subjectsOf({ goal, args, invocation }: Step): string[] {
  const names = [...operandsOf(args), ...invocation.writes].map((path) => baseName(path.replace(/\/$/, "")));
  return [goal, goal.split(" ").at(-1) ?? goal, ...names.filter((name) => name.length > 1 && name !== "null")];
}
