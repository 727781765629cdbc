/** Why a command failed, which decides what can count as its fix. */
export type Cause =
  /** The program is missing or cannot be run. */
  | "program"
  /** The shell misread the line. */
  | "syntax"
  /** The program rejected a flag, subcommand or script name. */
  | "usage"
  /** A wrong path or folder. */
  | "path"
  /** A package is missing, or will not resolve. */
  | "dependency"
  /** The repository, a service or a setting is not as the command needs it. */
  | "state"
  /** The project's code is at fault. */
  | "code"
  /** Something meant to stop the command did. */
  | "guard"
  | "network"
  | "unknown";

export interface ErrorKind {
  name: string;
  cause: Cause;
  /** Any one of these, in a lower-cased line of output, shows this kind. */
  signs: (string | RegExp)[];
  /** The name says it all: the rest of the line holds only particulars, such as a branch. */
  general?: boolean;
}

function kind(name: string, cause: Cause, ...signs: ErrorKind["signs"]): ErrorKind {
  // With `m`, a sign is also found in several lines at once.
  return { name, cause, signs: signs.map((sign) => (typeof sign === "string" ? sign : new RegExp(sign, "m"))) };
}

function general(name: string, cause: Cause, ...signs: ErrorKind["signs"]): ErrorKind {
  return { ...kind(name, cause, ...signs), general: true };
}

/**
 * The first kind that any line shows wins. So the shell's own complaints come first, and loose phrases, which a
 * failing test may also print, come after the marks of a failing test.
 */
// biome-ignore format: one kind a row
export const ERROR_KINDS: ErrorKind[] = [
  general("heredoc failed", "syntax", "temp file for here", "here-document at line"),
  general("sandbox denial", "guard", "<sandbox_violations>", "by the sandbox", "sandbox restriction", "by network allowlist"),
  general("protected branch", "guard", "protected branch", "hook declined", "repository rule violations", "branch policy"),

  kind("command not found", "program", "command not found", /sh: (?:\d+: )?\S+: not found$/, "is not recognized as", "cannot run program", "not the tsc command",
    "executable file not found", "failed to spawn", "could not determine executable", /^env: .+ no such file/),
  kind("bad interpreter", "program", "bad interpreter", "exec format error", "cannot execute"),
  kind("no matches found", "syntax", "no matches found:", "bad pattern:", "unknown file attribute"),
  kind("shell syntax error", "syntax", "parse error near", "syntax error near unexpected", "unexpected eof while looking",
    "bad substitution", "syntax error: unexpected end", /: unmatched ["'`]/, "event not found", "read-only variable",
    "condition expected", "bad math expression", "unterminated quoted string", "parsererror", "in expression or statement", "expression was expected",
    /: =+ not found/, "cd: too many arguments"),
  kind("no such directory", "path", /\bcd:.* (?:no such file|can't cd|not a directory)/),

  general("no upstream branch", "state", "has no upstream branch", "no tracking information", "must first push the current branch",
    "upstream branch of your current branch does not match"),
  general("push rejected", "state", "[rejected]", "updates were rejected"),
  general("divergent branches", "state", "divergent branches", "not possible to fast-forward"),
  general("uncommitted changes", "state", "would be overwritten by", "you have unstaged changes", "commit or stash them"),
  general("branch in another worktree", "state", "already used by worktree", "already checked out at"),
  general("ignored path", "state", "ignored by one of your .gitignore"),
  general("not under version control", "usage", "not under version control"),
  general("lock file exists", "state", ".lock': file exists"),
  general("git identity unknown", "state", "please tell me who you are", "author identity unknown"),
  general("merge conflict", "code", /^conflict \(/, "automatic merge failed", "unmerged files"),
  general("not a git repository", "path", "not a git repository"),
  kind("pathspec did not match", "path", /^(?:fatal|error): pathspec/, "is outside repository", "could not open directory"),
  kind("unknown revision", "usage", "unknown revision", "bad revision", "invalid object name", "couldn't find remote ref",
    "not a valid object name", "invalid reference:", "src refspec"),

  general("externally managed environment", "dependency", "externally-managed-environment"),
  general("ERESOLVE", "dependency", "eresolve"),
  general("outdated lockfile", "dependency", "outdated_lockfile", "lockfile had changes", "lockfile needs to be updated",
    "package-lock.json are in sync", "npm-shrinkwrap.json are in sync", "missing go.sum entry", "updates to go.mod needed"),
  general("no project here", "path", "could not read package.json", /enoent.*package\.json/, "no_importer_manifest", "no_pkg_manifest",
    /find a package\.json/, "go.mod file not found", "cannot find main module", "does not contain main module",
    /could not find [`"]?(?:cargo\.toml|a mix\.project|a pyproject)/, "no `pyproject.toml` found", "no makefile found",
    "directory prefix", "tsc: the typescript compiler", "cannot find a tsconfig",
    "no configuration file provided", "could not locate gemfile", "does not contain a gradle build", "no pom in this directory"),
  kind("missing script", "usage", "missing script", "script not found", "err_pnpm_no_script", /command "\S+" not found/,
    "no rule to make target", "couldn't find a script", "does not contain recipe", /no task \S+ found/, /task \S+ (?:not|could not be) found/),
  kind("ModuleNotFoundError", "dependency", "no module named"),
  kind("module not found", "dependency", "cannot find module", "cannot find package", "no required module provides",
    "cannot load such file", "could not find gem", "unchecked dependencies", "there is no package called"),
  general("connection refused", "state", "econnrefused", "connection refused", "connect to the docker daemon", "can't reach database"),
  general("address in use", "state", "eaddrinuse", "address already in use", "port is already allocated"),
  general("out of memory", "state", "heap out of memory"),

  kind("unknown option", "usage", /\b(?:unknown|unrecognized|unrecognised|invalid|illegal|bad|no such) (?:shorthand )?(?:option|flag|switch)/,
    /\b(?:unknown|unrecognized|unexpected) argument/, "flag provided but not defined", "unknown primary", "unknown predicate",
    /option \S+ (?:is unknown|not recognized)/, "is not expected in this context", "illegal line count"),
  kind("unknown command", "usage", /\b(?:unknown|unrecognized|no such) (?:sub)?command/, "is not a git command", "is not a docker command",
    "invalid choice"),
  general("deprecated API", "usage", /^graphql: .*deprecated/),
  kind("unknown field", "usage", "unknown json field", "doesn't exist on type", "doesn't accept argument"),
  kind("invalid request", "usage", "http 422"),
  kind("invalid arguments", "usage", /accepts (?:at most )?\d+ arg/, "required flag", "arguments are required", "requires an argument",
    "needs an argument", "missing required", "cannot be used with", "mutually exclusive", "must come before", "must provide"),
  kind("invalid expression", "syntax", /^sed: (?:\d+:|-e expression|can't read s[/|#])/, /^awk: (?:cmd\. line|.*syntax error)/, /^jq: .*(?:syntax|compile) error/,
    "failed to parse jq", "regex parse error", "after line continuation character", "unknown_char", "expected unicode escape",
    "unrecognized token:", /^(?:e?grep|rg): .*(?:unmatched|not balanced|invalid|repetition-operator)/, /^(?:gh|graphql): (?:expected|parse error)/),

  general("not formatted", "code", "formatter would have", "code style issues", "would reformat", "not formatted",
    "not properly formatted", "files were modified by this hook"),
  general("git hook failed", "guard", /^husky - /, /\b(?:pre-commit|pre-push|commit-msg) (?:hook|script) (?:failed|exited)/, "- hook id:"),
  kind("no such package", "path", ": directory not found", "no go files in", "is not in std", "matched no packages", "does not contain package",
    /^pattern .*no such file/),
  kind("no such path", "path", "specified path does not exist"),
  general("no tests found", "path", "no test files found", "no tests found", "did not match any test files", "file or directory not found"),
  kind("test failed", "code", /^(?:--- )?fail(?:ed)?[ :](?!to )(?!with )/, /\b[1-9]\d* (?:failed|failing|failures?)\b/, "assertionerror"),
  kind("compile error", "code", /error (?:ts|cs)\d/, /^error\[e\d/, /\.go:\d+:\d+: /, /:\d+:\d+: error/, "compilation failed"),
  general("lint errors", "code", /\b\d+ problems? \(/, /^found \d+ errors?/, / lint\/\w+\//, "fixable"),

  general("no terminal", "state", "not a tty", "not a terminal", "terminal is dumb", "problem with the editor", "not running interactively"),
  general("operation not permitted", "guard", "operation not permitted", "read-only file system"),
  general("not authorised", "state", "bad credentials", "authentication failed", "http 401", "auth login", "permission denied (publickey"),
  general("forbidden", "guard", "http 403", "403 forbidden", "not accessible by"),
  kind("not executable", "program", /sh: (?:line \d+: |\d+: )?\S+: permission denied/, /^(?:\(eval\)|zsh):(?:\d+:)? permission denied: \S/),
  general("permission denied", "guard", "permission denied"),
  kind("variable not set", "state", "unbound variable", /(?:variable|env var)\b.* (?:not set|not found|missing|required)/),
  kind("no such file", "path", "no such file", "cannot find the path", "cannot find the file", "cannot find path",
    "path does not exist", "does not exist in", "exists on disk, but not in", "exists, but not '", "can't open file", "could not resolve \"", "no such path", "no files matching", "file not found"),
  kind("unsupported version", "state", "unsupported engine", "ebadengine", /requires (?:node|python|go|ruby)\S* (?:version|[>\d])/),
  kind("outdated program", "program", /version .* is (?:lower|older) than/, "unsupported version of the configuration"),
  general("not trusted", "guard", "not trusted", "dubious ownership"),
  kind("unknown name", "usage", /^could not add \w+:/, "did not match any packages", "no projects matched", "no workspaces found"),
  kind("already exists", "state", "already exists"),
  general("network error", "network", "etimedout", "econnreset", "enotfound", "eai_again", "could not resolve host", "timed out",
    "i/o timeout", "rate limit", /\bhttp 5\d\d/, "connection reset"),
  kind("invalid usage", "usage", /^usage:/, /(?:try|see|run) .*--help/, /\btoo (?:many|few) (?:arg|revision|param|operand)/,
    /\b(?:must|needs to) be (?:provided|specified|given|one of|an? (?:integer|number|string))/, /\binvalid (?:value|argument|format|field|status|type|mode)\b/,
    /\b(?:specify|expected) (?:only|exactly|at most) /, /cannot be (?:combined|used together)/, /\bcannot use .* with /, /(?:only|not) (?:supported|valid|allowed) (?:with|when)/,
    /--[\w-]+`? (?:is required|requires|required when)/),
];

export function findErrorKind(name: string): ErrorKind {
  return ERROR_KINDS.find((known) => known.name === name) ?? kind(name, guessCause(name));
}

function guessCause(name: string): Cause {
  if (/^(?:TS|CS|E)\d|^(?:Type|Reference|Name|Attribute|Index|Value)Error$/.test(name)) return "code";
  if (/^(?:ImportError|ERR_UNKNOWN_FILE_EXTENSION|ERR_REQUIRE_ESM|EUNSUPPORTEDPROTOCOL)$/.test(name))
    return "dependency";
  if (name === "ENOENT" || name === "FileNotFoundError") return "path";
  if (name === "EACCES" || name === "EPERM" || name === "PermissionError") return "guard";
  return name === "UnicodeEncodeError" ? "state" : "unknown";
}
