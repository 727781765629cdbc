import type { Clause } from "../clauses.ts";
import type { Form, FormName } from "../forms.ts";
import { markTools, PRACTICE, STYLE, TOOL, VICE } from "../vocabulary.ts";

/**
 * Where the words were typed. The longer a prompt (a remark, a request, an assignment), the more of its orders are for
 * its own task. A refusal corrects the agent.
 */
export type Setting = "remark" | "request" | "assignment" | "refusal";

/** A clause that gives an order, in its surroundings. All text is normalised. */
export interface Order {
  form: Form;
  clause: Clause;
  /** The clause with the phrases around it that are no orders of their own. */
  scope: string;
  /** The clauses of its sentence that come before it. */
  before: string;
  /** The clauses that come after it. */
  after: string;
  /** The sentence before its own, if there is one. */
  previous?: string;
  /** The sentences on either side. */
  nearby: string;
  setting: Setting;
}

export function hasForm({ form }: Order, ...names: FormName[]): boolean {
  return names.includes(form.name);
}

/** "add tests" and "we should add tests" are how nearly every errand is put, so weak signs do not count for them. */
export function isPlainRequest({ form }: Order): boolean {
  return form.weight < 2;
}

export function forbids(order: Order): boolean {
  return hasForm(order, "ban") || /^(?:we|you|i) (?:\w+ not|no longer) /.test(order.clause.core);
}

export function concernsPractice({ scope }: Pick<Order, "scope">): boolean {
  return TOOL.test(markTools(scope)) || [PRACTICE, STYLE, VICE].some((topic) => topic.test(scope));
}
