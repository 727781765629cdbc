import type { Span } from "../text.ts";

/** A command line, flattened to the programs that it runs. Results are shared, so treat them as read-only. */
export interface Script {
  /** In execution order. */
  invocations: Invocation[];
  /** Heredoc bodies at any depth, in order and without overlaps. */
  heredocs: Span[];
  /** The exit status is not the main command's: `| tail`, `|| true`, `; echo`, `&`. */
  statusHidden: boolean;
  /** It has a syntax error, or is too big to read to its end. */
  broken?: boolean;
}

export interface Invocation {
  /** A base name, after looking through wrappers. Empty for a bare assignment or redirection. */
  program: string;
  /** Unquoted. `"$(cat <<'EOF' … EOF)"` gives the heredoc's text; other expansions stay as written. */
  args: string[];
  /** Such as `["sudo", "uv run"]`. */
  wrappers: string[];
  /** The whole simple command, wrappers included. */
  words: string[];
  env: Record<string, string>;
  /** Where earlier `cd`s in this line led. */
  directory?: string;
  /** The targets of `>` and `>>`. */
  writes: string[];
  /** A heredoc or here-string. */
  stdin?: string;
  /** The next program in the pipe. */
  pipedTo?: string;
  /** The previous program in the pipe. */
  pipedFrom?: string;
  /** If the whole line succeeded, this ran and succeeded. */
  vouched: boolean;
  /** It runs inside `$(…)` or `<(…)`, to give another command a value. */
  substituted: boolean;
  /** Inside `bash -c "…"`, this and `argSpans` are the span of that whole argument. */
  span: Span;
  argSpans: Span[];
}
