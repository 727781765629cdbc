import { Vertex } from "../archive/nodes.ts";
import type { Project } from "../store/project/project.ts";

/** The message or summary with an id. Looking creates no store. */
export function findNode(project: Project, id: string): Vertex {
  return Vertex.find(project.exists ? project.archive : undefined, id);
}
