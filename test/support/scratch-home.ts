// Runs before each test file. Source that a test imports must never find the user's own home, settings or keys.
import { join } from "node:path";
import { inject } from "vitest";

for (const name of Object.keys(process.env)) {
  if (/^(CLAUDE|CODEX|LCM|ANTHROPIC|OPENAI|XDG)_/.test(name)) delete process.env[name];
}
process.env.HOME = process.env.USERPROFILE = join(inject("scratch"), "home");
