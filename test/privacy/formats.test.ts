import { lintSource } from "@secretlint/core";
import { creator as recommended } from "@secretlint/secretlint-rule-preset-recommend";
import { describe, expect, test } from "vitest";
import { createRedactor } from "../../src/lib/privacy/redact.ts";
import { SECRET_FORMATS } from "../../src/lib/privacy/secret-formats.ts";
import { everySecret, invent } from "../support/secrets.ts";

const redact = createRedactor([]);

const SETTINGS = {
  alone: (text) => text,
  "in prose": (text) => `Try this: ${text}\nThen tell me.`,
  "in a code block": (text) => `Here:\r\n\`\`\`\r\n${text.replaceAll("\n", "\r\n")}\r\n\`\`\`\r\n`,
};

describe.each(SECRET_FORMATS)("$name", ({ sample, nearMiss, keywords }) => {
  test.each(Object.entries(SETTINGS))("is redacted %s", (_, setIn) => {
    for (let seed = 0; seed < 20; seed++) {
      const { text, secrets } = invent(sample, seed);
      const redacted = redact(setIn(text));
      expect(secrets).not.toEqual([]);
      expect(secrets.filter((secret) => redacted.includes(secret.slice(-10)))).toEqual([]);
      expect(redact(redacted)).toBe(redacted);
    }
  });

  test("leaves its near miss alone", () => {
    const { text } = invent(nearMiss);
    expect(redact(text)).toBe(text);
  });

  test("has its sample reached by a keyword", () => {
    expect(keywords.some((keyword) => sample.toLowerCase().includes(keyword))).toBe(true);
  });
});

async function secretlint(content) {
  const { messages } = await lintSource({
    source: { content, filePath: "sample.txt", contentType: "text" },
    options: { config: { rules: [{ id: "recommended", rule: recommended }] } },
  });
  return messages.map((message) => message.ruleId);
}

test("secretlint recognises our samples, and finds nothing in them once they are redacted", async () => {
  const recognised = new Set();
  for (const { name, text } of everySecret()) {
    for (const rule of await secretlint(text)) recognised.add(rule);
    // To secretlint, the mark in a URL is a password like any other.
    expect(await secretlint(redact(text).replace(":[REDACTED]@", "@")), name).toEqual([]);
  }
  expect(recognised.size).toBeGreaterThanOrEqual(8);
});
