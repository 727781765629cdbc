/**
 * A regular expression that is compiled when first used. Every hook loads the patterns of this folder, most of them
 * are only parts of others, and an ordinary prompt needs few of the rest.
 */
export class Pattern {
  #compiled: RegExp | undefined;

  readonly source: string;
  readonly #flags: string;

  constructor(source: string, flags = "") {
    this.source = source;
    this.#flags = flags;
  }

  get regExp(): RegExp {
    this.#compiled ??= new RegExp(this.source, this.#flags);
    return this.#compiled;
  }

  test(text: string): boolean {
    return this.regExp.test(text);
  }

  exec(text: string): RegExpExecArray | null {
    return this.regExp.exec(text);
  }
}

/**
 * Matches any phrase of a comma-separated list, as whole words and not inside a path. A phrase may use regular
 * expression syntax; only a comma before white space separates, so `{0,3}` is safe.
 */
export function anyOf(list: string): Pattern {
  return new Pattern(String.raw`(?<![\w./@-])(?:${list.trim().replace(/,\s+/g, "|")})(?![\w/-]|\.\w)`);
}

/** Builds a pattern from named parts: pattern`^${SUBJECT} ${MODAL}`. */
export function pattern(literals: TemplateStringsArray, ...parts: (Pattern | RegExp)[]): Pattern {
  return new Pattern(String.raw(literals, ...parts.map((part) => `(?:${part.source})`)));
}
