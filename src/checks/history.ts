// What a session has done that a later check depends on: which commands have passed, and which files it wrote whole.

import { type Command, listWords, TASK_RUNNERS } from "../lib/shell/command.ts";
import { isFiller, isFilter } from "../lib/shell/parse.ts";

/** What people ask to be run without naming a command, and the words by which a command may be doing it. */
const TASKS: Record<string, [said: RegExp, run: RegExp]> = {
  test: [/^(?:unit )?(?:tests?|test suite)$/i, /test|spec|jest|mocha|phpunit|tox|nox|\bava\b|cypress|karma|cover|e2e/],
  lint: [/^lint(?:ers?|ing)?$/i, /lint|biome|ruff|flake8|clippy|rubocop|vet|credo|standard|phpcs|analy[sz]e/],
  typecheck: [/^type[ -]?check(?:er|s|ing)?$/i, /type|tsc|tsgo|mypy|pyright|\bty\b|flow|build|compile/],
  format: [/^format(?:ter|ting)?$/i, /format|fmt|prettier|biome|black|ruff|rubocop|spotless|lint|fix/],
  build: [/^build$/i, /build|compile|tsc|bundle|package|webpack|assemble/],
};
/** A script or a catch-all target may do any of the tasks. */
const MAY_DO_ANY = /check|verify|validate|pre-?(?:commit|push)|\b(?:ci|all|qa)\b|\.(?:sh|ps1)\b/;
const ONLY_LOOKS = /^(?:git|gh|ls|find|rm|mv|cp|mkdir|touch|which|diff|chmod|cat|head|tail|grep|rg|sed|wc)$/;

export function findTask(words: string): string | undefined {
  return Object.keys(TASKS).find((task) => TASKS[task]?.[0].test(words));
}

export const nameRun = (goal: string, isTask = false): string => `${isTask ? "task" : "ran"}:${goal}`;
export const nameWrite = (path: string): string => `wrote:${path}`;

/** Whether a command only prints or filters, so that a line's exit status says nothing about it. */
export const isPlumbing = ({ invocation }: Command): boolean => isFiller(invocation) || isFilter(invocation);

/** Every name under which a command counts as having run. It is generous, since a miss would deny wrongly. */
export function listRunNames(command: Command): string[] {
  const { tool, goal, flags, invocation } = command;
  if (isPlumbing(command)) return [];
  const operands = listWords(command).slice(0, 5);
  const goals = [goal, tool, ...(TASK_RUNNERS.has(tool) ? operands : [])].map((name) => nameRun(name));
  if (ONLY_LOOKS.test(tool)) return goals;
  const words = [tool, goal, ...operands, ...flags].join(" ").slice(0, 1000).toLowerCase();
  const isOpaque = /^(?:\.\/|\.?\w+\/)/.test(invocation.words[0] ?? "") || (TASK_RUNNERS.has(tool) && goal === tool);
  const tasks = Object.keys(TASKS).filter((task) => isOpaque || MAY_DO_ANY.test(words) || TASKS[task]?.[1].test(words));
  return [...goals, ...tasks.map((task) => nameRun(task, true))];
}
