import type { Tool } from "./tool.ts";

export const TOOLS: Tool[] = Object.values(import.meta.glob<{ tool: Tool }>("./tools/*.ts", { eager: true })).map(
  ({ tool }) => tool,
);
