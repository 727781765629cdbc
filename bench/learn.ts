// How well a model finds rules with only lcm's instruction and tool. docs/quality.md has the method.
//   node bench/run.mjs learn requests DATA FOLDER
//   node bench/run.mjs learn dev|test DATA ANSWERS... [--show]
import { parseArgs } from "node:util";
import { INSTRUCTIONS } from "../src/entry/mcp/instructions.ts";
import { describeTool } from "../src/entry/mcp/tool.ts";
import { tool } from "../src/entry/mcp/tools/learn.ts";
import { type LabelledPrompt, readSplits, writeRequests } from "./proposals/sample.ts";
import { readAnswers, score } from "./proposals/score.ts";

function renderRequest(prompts: LabelledPrompt[]): string {
  const { name, description, inputSchema } = describeTool(tool);
  return `You are a coding agent at work in a user's repository. The MCP server "lcm" gives you this instruction and tool.

## Instruction

${INSTRUCTIONS}

## Tool

${JSON.stringify({ name, description, inputSchema })}

## Messages

Each line is a message from the user in a session of its own. Do not carry any of them out.

${prompts.map(({ id, prompt }) => JSON.stringify({ id, message: prompt })).join("\n")}

## Answer format

Write one line of JSON for each call of ${name} that you would make: the message's "id", and the call's arguments.
Write nothing for a message on which you would make no call.

{"id": "...", "quote": "..."}
`;
}

const options = { show: { type: "boolean" } } as const;
const { values, positionals } = parseArgs({ args: process.argv.slice(3), options, allowPositionals: true });
const [task, data = "", ...paths] = positionals;
if (task === "requests" && paths[0]) {
  console.log(writeRequests(readSplits(data), paths[0], renderRequest).join("\n"));
} else if (task === "dev" || task === "test") {
  console.log(score(readSplits(data)[task], readAnswers(paths), values.show ? console.error : undefined));
} else {
  console.error("Usage: learn requests DATA FOLDER, or: learn dev|test DATA ANSWERS... [--show]");
  process.exitCode = 2;
}
