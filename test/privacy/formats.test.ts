import { lintSource } from "@secretlint/core";
import { creator as recommended } from "@secretlint/secretlint-rule-preset-recommend";
import { describe, expect, test } from "vitest";
import { createRedactor } from "../../src/lib/privacy/redact.ts";
import { findFormat, SECRET_FORMATS } from "../../src/lib/privacy/secret-formats.ts";
import { SAMPLES } from "../support/secret-samples.ts";
import { everySecret, invent } from "../support/secrets.ts";

const redact = createRedactor([]);

const SETTINGS = {
  alone: (text) => text,
  "in prose": (text) => `Try this: ${text}\nThen tell me.`,
  "in a code block": (text) => `Here:\r\n\`\`\`\r\n${text.replaceAll("\n", "\r\n")}\r\n\`\`\`\r\n`,
};

describe.each(SAMPLES)("%s", (_name, sample, nearMiss) => {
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
});

test("every format finds the secret of some sample", () => {
  const texts = [
    ...everySecret().map(({ text }) => text),
    "4111111111111111",
    ...["", "seed: "].map((label) => label + "ripple walnut ozone fabric ".repeat(3)),
  ];
  const idle = SECRET_FORMATS.filter((format) => !texts.some((text) => findFormat(format, text).length));
  expect(idle.map(({ name }) => name)).toEqual([]);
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

test.each([
  ..."CLAVE=,clave: ,CHIAVE_API=,SENHA_BANCO=,ПАРОЛЬ_БД=,ключ: ,mật khẩu: ,סיסמה: ,password (prod): "
    .split(",")
    .map((label) => [label, "Birke-Ahorn77"]),
  ["try ", "q7Zk-X2mv_T9bLw-4RcJ"],
  ["try ", "h3Kq+Zx8Tn/2WvB+jP5d"],
])("%s%s is redacted", (label, secret) => {
  expect(createRedactor([])(label + secret)).toBe(`${label}[REDACTED]`);
});

test.each(["La clave: usar siempre pnpm", "ключ: значение", "SENHA_MIN=12", "use OAuth2-toX509Cert-v2Api"])(
  "%s is kept",
  (text) => {
    expect(createRedactor([])(text)).toBe(text);
  },
);

test.each([
  ["use password ", "marmalade", ""],
  ["Try the password ", "tangerine", " on staging."],
  ["it wants a password, so use ", "Tiger-lily9", "."],
  ["пароль от базы ", "СиняяРека88", ""],
  ["passphrase for the key: ", "purple tiger eats noodles", ""],
  ["user ana, password ", "walrus", "."],
  ["Set the admin password to ", "porcupine", ", please"],
  ["connect to db1 as user sa using ", "Kiwi-2031", "."],
  ["sftp ana@files.example with ", "m4ngoTree", ""],
  ["| user | password |\n|---|---|\n| ana | ", "12monkeys!", " |"],
])("%s%s%s is redacted", (before, secret, after) => {
  expect(redact(before + secret + after)).toBe(`${before}[REDACTED]${after}`);
});

test.each([
  "Never use password authentication.",
  "use the password manager for that",
  "sign in with password or passkey",
  "set the password to null",
  "hash the password with Argon2id",
  "the password form breaks on Windows11",
  "connect as root with TLSv1.3",
  "export it as CSV using pandas2",
])("%s is kept", (text) => {
  expect(redact(text)).toBe(text);
});

test("hex that is joined to a prefix is found however its digits fall", () => {
  const tokens = Array.from({ length: 500 }, (_, seed) => invent("dapi{hex:32}", seed).text);
  expect(tokens.filter((token) => redact(token) === token)).toEqual([]);
});

test.each(["alnum", "letters", "capitals", "upper"])(
  "99 in 100 of the shortest random tokens are found (%s)",
  (kind) => {
    const tokens = Array.from({ length: 2000 }, (_, seed) => invent(`{${kind}:20}`, seed).text);
    expect(tokens.filter((token) => redact(token) === token).length).toBeLessThan(20);
  },
);
