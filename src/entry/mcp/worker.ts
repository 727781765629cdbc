// The model's tools run on this thread, so that a long search never holds up a hook in the same server.

import { parentPort } from "node:worker_threads";
import type { CallToolResult } from "@modelcontextprotocol/server";
import { findCallingSession } from "../../app/model-tools/learn.ts";
import { errorMessage, LcmError } from "../../lib/errors.ts";
import { Home } from "../../lib/home.ts";
import { LEARN_TOOL } from "../../lib/installation.ts";
import { openProject } from "../../project/open.ts";
import type { Project } from "../../project/project.ts";
import { safeLogError } from "../../project/safe-log-error.ts";
import { TOOLS } from "./listing.ts";
import type { ToolRequest } from "./tool-thread.ts";

const home = Home.fromEnvironment();
let project: Project | undefined;
let openFolder: string | undefined;

async function answer({ name, input, folder, isPrivate, sessionId }: ToolRequest): Promise<CallToolResult> {
  try {
    const tool = TOOLS.find((candidate) => candidate.name === name);
    if (!tool)
      throw new LcmError(`There is no such tool. The tools are ${TOOLS.map((known) => known.name).join(", ")}.`);
    if (isPrivate && !tool.readOnly) throw new LcmError("This session keeps no history, so lcm stores nothing of it.");
    if (!project || folder !== openFolder) {
      project?.close();
      project = openProject(home, folder).project;
      openFolder = folder;
    }
    project.refresh();
    if (project.isPaused) throw new LcmError("The user has paused lcm. `lcm resume` starts it again.");
    const session = tool.readOnly ? undefined : findCallingSession(project, sessionId);
    // Where hooks run, an unknown session was purged, and the model still has its words to quote.
    if (name === LEARN_TOOL && sessionId && !session)
      throw new LcmError("Not learned: lcm has no record of this session.");
    const { text, data } = await tool.call(project, input, session);
    return { content: [{ type: "text", text }], structuredContent: data && { ...data } };
  } catch (error) {
    if (!(error instanceof LcmError)) safeLogError(error, { home, project, origin: name });
    return { isError: true, content: [{ type: "text", text: errorMessage(error) }] };
  }
}

parentPort?.on("message", async (request: ToolRequest) => {
  parentPort?.postMessage({ id: request.id, result: await answer(request) });
});
