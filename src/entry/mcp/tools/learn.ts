import * as z from "zod";
import { learnFromModel } from "../../../app/model-tools/learn.ts";
import { compileRule } from "../../../checks/compile.ts";
import { CHECK_GUIDE, readProposedChecks } from "../../../checks/schema.ts";
import { shortId } from "../../../domain/memory.ts";
import { LEARN_TOOL } from "../../../lib/installation.ts";
import { MAX_QUERY_CHARACTERS, requireText } from "../../../lib/limits.ts";
import { defineTool } from "../tool.ts";

const CHECK_INVITATION =
  "It is only remembered. If a form below can see a breach of it, repeat this call with `checks`.";

export const tool = defineTool({
  name: LEARN_TOOL,
  description: "Remember a lasting rule that the user typed.",
  input: z.object({
    quote: z.string().describe("Their exact words, all of the rule"),
    rule: z.string().optional().describe("Only if the quote cannot stand alone: one line, in their words"),
    scope: z.string().optional().describe('"global" or a folder, if they said so'),
    replaces: z.string().optional().describe("Text or id of a rule that this ends"),
    checks: z.array(z.any()).optional(),
  }),
  readOnly: false,
  alwaysLoad: true,
  run(project, proposal, session) {
    for (const name of ["scope", "replaces"] as const) {
      if (proposal[name]?.trim()) requireText(name, proposal[name], MAX_QUERY_CHARACTERS);
    }
    const checks = readProposedChecks(proposal.checks ?? []);
    const { memory, changes, doubt } = learnFromModel(project, { ...proposal, checks }, session);
    const id = shortId(memory.id);
    if (memory.status === "candidate") {
      const why = doubt ? `, because ${doubt}` : "";
      return { text: `Kept only as a candidate${why}. The user can accept it with: lcm confirm ${id}` };
    }
    if (memory.status !== "active") return { text: "Not learned: the user has since dropped or changed this rule." };
    if (checks.length > 0) return { text: `Rule ${id} is kept. Its checks wait for the user, in: lcm review` };
    const isUnreplaced = proposal.replaces && !changes.some((change) => change.memory.status === "superseded");
    const caveat = isUnreplaced ? " This call ended no other rule. The user can end one with `lcm forget`." : "";
    // The forms are told only here, so that they cost nothing in a session that states no rule.
    const isUnchecked = project.config.checks.enabled && compileRule(memory.body).length === 0;
    const invitation = isUnchecked ? `\n${CHECK_INVITATION}\n${CHECK_GUIDE}` : "";
    return { text: `${changes.length ? "Learned" : "Already known"} as rule ${id}.${caveat}${invitation}` };
  },
});
