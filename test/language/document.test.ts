import { expect, test } from "vitest";
import { alreadySays } from "../../src/rules/meaning/document.ts";

const DOCUMENT = `# Shop

## Conventions

- **Always** use \`pnpm\` (not npm).
* ✅ Run the tests
  before every commit
1. **Git**: never force push
- ❌ Use default exports

In Go files:
- use tabs

## Don't

- Push directly to main

## Examples

\`\`\`
always use docker
\`\`\`
<!-- always use jest -->
`;

test.each([DOCUMENT, DOCUMENT.replaceAll("\n", "\r\n")])(
  "a document says a rule in any words or markup",
  (document) => {
    const said = [
      "Always use pnpm",
      "use pnpm here, never npm",
      "always run tests before committing",
      "no force-pushing",
      "never use default exports",
      "always use tabs in Go files",
      "never push to main",
    ];
    const unsaid = [
      "always use npm",
      "use pnpm, never yarn",
      "always force push",
      "always use default exports",
      "always use tabs",
      "always push to main",
      "always use docker",
      "always use jest",
      "",
    ];
    expect([...said, ...unsaid].filter(alreadySays(document))).toEqual(said);
  },
);
