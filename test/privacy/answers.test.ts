import { expect, test } from "vitest";
import { redactAnswer } from "../../src/lib/privacy/answers.ts";
import { createRedactor } from "../../src/lib/privacy/redact.ts";

const redact = createRedactor([]);

test.each([
  ["What is the admin password?", "swordfish", "[REDACTED]"],
  ["Which API key should I use?", "swordfish", "[REDACTED]"],
  ["Database password?", "swordfish", "[REDACTED]"],
  ["What should I put in DEPLOY_TOKEN?", "use plum77tree for now", "use [REDACTED] for now"],
  ["Which token format?", "PASETO", "PASETO"],
  ["What should hold the token?", "localStorage", "localStorage"],
  ["Where do we keep the secret?", "Vault", "Vault"],
  ["Which password hash?", "argon2id", "argon2id"],
  ["Rotate the token?", "Yes", "Yes"],
  ["Which database?", "postgres16", "postgres16"],
])("%s %s", (question, answer, kept) => {
  expect(redactAnswer(question, answer, redact)).toBe(kept);
});
