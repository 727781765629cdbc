import type { Tool as ListedTool } from "@modelcontextprotocol/server";
import * as z from "zod";
import { LcmError } from "../../lib/errors.ts";
import type { Project } from "../../project/project.ts";
import type { LiveSession } from "../../store/sidecar/session-log.ts";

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
  /** In the model's context from the start. Clients load the other tools only when the model looks for them. */
  alwaysLoad?: boolean;
  /** `session` is missing in a client that runs no hooks. */
  call(project: Project, input: unknown, session?: LiveSession): ToolResult | Promise<ToolResult>;
}

/** The schema gives a tool its type, its validation and its description for the model. */
export function defineTool<Input extends z.ZodObject>(definition: {
  name: string;
  description: string;
  input: Input;
  readOnly?: boolean;
  alwaysLoad?: boolean;
  run(project: Project, input: z.output<Input>, session?: LiveSession): ToolResult | Promise<ToolResult>;
}): Tool {
  const { run, readOnly = true, ...listed } = definition;
  return {
    ...listed,
    readOnly,
    call(project, given, session) {
      const input = definition.input.safeParse(given ?? {});
      if (!input.success) throw new LcmError(`Bad arguments for ${listed.name}:\n${z.prettifyError(input.error)}`);
      return run(project, input.data, session);
    },
  };
}

/** A tool as `tools/list` gives it. */
export function describeTool({ name, description, input, readOnly, alwaysLoad }: Tool): ListedTool {
  const { $schema, ...inputSchema } = z.toJSONSchema(input, { io: "input" });
  return {
    name,
    description,
    inputSchema: inputSchema as ListedTool["inputSchema"],
    annotations: { readOnlyHint: readOnly, destructiveHint: false, openWorldHint: false },
    _meta: alwaysLoad ? { "anthropic/alwaysLoad": true } : undefined,
  };
}
