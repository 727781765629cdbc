// A prompt that the model scheduled arrives with no marker. The Stop before it lists its text.
import type { Prompt } from "../../domain/activity.ts";
import type { Boundary } from "../../domain/hook-event.ts";
import { fingerprint } from "../../lib/text.ts";
import type { Project } from "../../store/project/project.ts";

/** A durable schedule fires in later sessions too, so the marks belong to none. */
const ANY_SESSION = "";

export function noteScheduled(project: Project, { scheduledPrompts }: Boundary): void {
  const hashes = scheduledPrompts.map((prompt) => fingerprint(prompt.trim()));
  project.sidecar.marks.add(ANY_SESSION, "scheduled", hashes);
}

/** If the user types the same words, the transcript says so, and they are learned at the next boundary. */
export function isScheduled(project: Project, prompt: Prompt): boolean {
  return project.sidecar.marks.has(ANY_SESSION, "scheduled", fingerprint(prompt.text));
}
