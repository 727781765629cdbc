import * as z from "zod";
import { LcmError } from "../../lib/errors.ts";
import type { Project } from "../../project/project.ts";

export interface ToolResult {
  text: string;
  /** The same, for programs. */
  data?: object;
}

/** A tool for the model. Each file in `tools/` exports one as `tool`. */
export interface Tool {
  name: string;
  description: string;
  input: z.ZodObject;
  /** True unless it stores something. */
  readOnly: boolean;
  call(project: Project, input: unknown): ToolResult | Promise<ToolResult>;
}

/** The schema gives a tool its type, its validation and its description for the model. */
export function defineTool<Input extends z.ZodObject>(definition: {
  name: string;
  description: string;
  input: Input;
  readOnly?: boolean;
  run(project: Project, input: z.output<Input>): ToolResult | Promise<ToolResult>;
}): Tool {
  const { run, readOnly = true, ...listed } = definition;
  return {
    ...listed,
    readOnly,
    call(project, given) {
      const input = definition.input.safeParse(given ?? {});
      if (!input.success) throw new LcmError(`Bad arguments for ${listed.name}:\n${z.prettifyError(input.error)}`);
      return run(project, input.data);
    },
  };
}
