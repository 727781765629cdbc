import { type ParseError, type ParseOptions, parse, printParseErrorCode } from "jsonc-parser";

interface Parsed {
  value: unknown;
  /** The first thing that is wrong with the text. */
  fault?: { code: string; line: number };
}

/** Reads JSON that a person may have edited. By default comments and trailing commas are fine. */
export function parseJsonc(text: string, options: ParseOptions = {}): Parsed {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, ...options });
  const [error] = errors;
  if (!error) return { value };
  const line = text.slice(0, error.offset).split("\n").length;
  return { value: undefined, fault: { code: printParseErrorCode(error.error), line } };
}
