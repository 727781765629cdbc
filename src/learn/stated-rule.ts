// Learns what a person states, takes back or corrects: in which store, for which folder, and what it may end.
import type { Event, Observed } from "../domain/event.ts";
import type { Source } from "../domain/fact.ts";
import { type Body, type Memory, renderBody } from "../domain/memory.ts";
import { fingerprint } from "../lib/text.ts";
import type { Project } from "../project/project.ts";
import { findWithdrawnSubject, isAboutSubject, overturns } from "../rules/meaning/relate.ts";
import { findReplacement } from "../rules/objections.ts";
import { findStatements } from "../rules/statements/index.ts";
import { getLane } from "../store/sidecar/event-queue.ts";
import { deduplicateAndInsert, findRelatives } from "./deduplicate.ts";
import { resolveFolder } from "./folders.ts";
import { drawRuleLesson, type Lesson, makeLesson } from "./lesson.ts";
import { type MemoryWriter, writeMemories } from "./writer.ts";

/** How many tool calls before and after an objection may belong to its correction. */
const CORRECTION_WINDOW = 5;
const MAX_RULES_SEARCHED = 1000;
const OCCASION = / (?:before|after|when|whenever) .*/i;
const ONLY_HERE = /\b(?:here|this (?:repo|repository|project|codebase))\b/i;

export function learnStatedRule(writer: MemoryWriter, event: Event<Observed<"rule">>): void {
  const { project } = writer;
  const { text, certain, retracts, tentative, folder, isGlobal } = event.observation;
  const lesson = drawRuleLesson(event, folder && resolveFolder(project.path, folder));
  const { body } = lesson;
  // A script's prompt may have been written by someone else, so its rules stay candidates, and only in this project.
  const isScripted = event.headless && writer.store.ledger.isScript(event.sessionId);
  const endsGlobalRule = retracts && project.global.exists && findOpposed(project.global, body).length > 0;
  if (isScripted || !(endsGlobalRule || (isGlobal && certain))) insert(writer, lesson, !certain || tentative);
  // "You can force push here again" is an exception, which this project's own rule makes to the global one.
  else if (!isGlobal && ONLY_HERE.test(text)) insert(writer, { ...lesson, trust: tentative ? "passing" : "firm" });
  else learnEverywhere(writer, lesson);
}

/** Trusts what a headless session said, now that a second prompt has shown that it is not a script. */
export function trustScripted(writer: MemoryWriter, source: Source): void {
  const { scripted, ...content } = source.content;
  const words = content.quote ?? renderBody(content.body);
  const isGlobal = content.body.kind === "rule" && findStatements(words).some(({ scope }) => scope.type === "global");
  if (isGlobal && content.trust === "firm") {
    writer.erase(source);
    writer.derive(source.memory);
    learnEverywhere(writer, {
      ...content,
      key: source.key,
      sessionId: source.session,
      agent: source.agent,
      at: source.at,
    });
  } else {
    writer.replace(source, content);
  }
}

function learnEverywhere(writer: MemoryWriter, lesson: Lesson): void {
  const { project } = writer;
  const changes = writeMemories(project.global, (global) => {
    // The global store commits first, so after a crash it may have the lesson already.
    if (global.store.ledger.enter(lesson.key)) insert(global, { ...lesson, headless: undefined });
  });
  writer.elsewhere.push(...changes);
  // A project's own rule outranks a global one, so an older one that says otherwise has to end.
  const outdated = findOpposed(project, lesson.body);
  if (outdated.length) insert(writer, { ...lesson, trust: lesson.trust === "firm" ? "retracting" : lesson.trust });
}

/** A lesson that may be only a passing remark (`mayPass`) cannot end a rule: if it contradicts one, it waits for the user. */
function insert(writer: MemoryWriter, lesson: Lesson, mayPass = false): void {
  const { body, trust, at } = lesson;
  const retracts = trust === "retracting" || trust === "tentative";
  const opposed = retracts || mayPass ? findOpposed(writer.project, body) : [];
  const narrower = retracts && opposed.length === 0 ? findNarrower(writer.project, body) : [];
  const earlier = [...opposed, ...narrower].filter(({ firstAt }) => firstAt <= (at ?? Infinity));
  // "Forget what I said about tests" may mean one of several rules.
  const isAmbiguous = earlier.length > 1 && findWithdrawnSubject(renderBody(body)).length > 0;
  const waits =
    earlier.length > 0 && (retracts ? trust === "tentative" || isAmbiguous || narrower.length > 0 : mayPass);
  const memory = deduplicateAndInsert(
    writer,
    waits ? { ...lesson, trust: retracts ? "tentative" : "passing" } : lesson,
  );
  for (const { id } of earlier) {
    if (id !== memory) writer.record({ type: "linked", memory, at, target: id, relation: "conflict" });
  }
  if (waits) writer.noteChallenge(memory, earlier);
}

/** The active rules that a body contradicts, or that speak of what it says to forget. */
function findOpposed(project: Project, body: Body): Memory[] {
  const isRule = ({ kind, status }: Memory): boolean => kind === "rule" && status === "active";
  const conflicts = findRelatives(project.memories, body).conflicts.filter(isRule);
  const subject = conflicts.length ? [] : findWithdrawnSubject(renderBody(body));
  if (subject.length === 0) return conflicts;
  return listRules(project).filter(({ text }) => isAboutSubject(text, subject));
}

/** "Stop running the linter" may be meant to end "always run the linter before pushing". */
function findNarrower(project: Project, body: Body): Memory[] {
  return listRules(project).filter(
    ({ text }) => OCCASION.test(text) && overturns(renderBody(body), text.replace(OCCASION, "")),
  );
}

function listRules({ memories }: Project): Memory[] {
  return memories.find.all({ kinds: ["rule"], statuses: ["active"], limit: MAX_RULES_SEARCHED });
}

/** Learns from the objections among or before some queued events, once the changed command has arrived. */
export function learnCorrections(writer: MemoryWriter, events: Event[]): void {
  const relevant = events.filter(({ call, observation }) => call?.command || observation.type === "objection");
  for (const sessionId of new Set(relevant.map((event) => event.sessionId))) {
    const times = relevant.filter((event) => event.sessionId === sessionId).map(({ at }) => at);
    for (const objection of writer.project.sidecar.events.objections(sessionId, Math.min(...times), Math.max(...times)))
      learnCorrection(writer, objection);
  }
}

function learnCorrection(writer: MemoryWriter, objection: Event<Observed<"objection">>): void {
  const { at, sessionId, observation } = objection;
  const { facts, ledger } = writer.store;
  const calls = writer.project.sidecar.events.calls(getLane(objection), at, at, CORRECTION_WINDOW);
  const changed = calls.filter((event) => event.at > at && event.call?.outcome !== "refused");
  for (const { call } of calls.filter((event) => event.at <= at).reverse()) {
    const [replacement] = changed.flatMap(
      (later) => findReplacement(call?.command ?? "", observation.text, later.call?.command ?? "") ?? [],
    );
    if (!replacement) continue;
    // "Installed zod with npm" would teach what the user objected to.
    for (const source of facts.fromSession(sessionId)) {
      if (source.content.body.kind === "env" && source.content.toolUseId === call?.id) writer.erase(source);
    }
    const key = fingerprint(objection.key, "correction");
    if (observation.isRule || !ledger.enter(key)) continue;
    const body: Body = { kind: "rule", text: `Use ${replacement.to}, not ${replacement.from}.` };
    insert(writer, { ...makeLesson(objection, body, "user", "unsure"), key, quote: observation.text }, true);
  }
}
