import fc from "fast-check";
import { expect, test } from "vitest";
import { maskCommand } from "../../src/lib/privacy/mask-command.ts";
import { isSensitivePath, touchesSensitivePath } from "../../src/lib/privacy/sensitive-paths.ts";
import { parseShell } from "../../src/lib/shell/parse.ts";

const SENSITIVE = String.raw`.env api/.env.local .ENV.Production prod.env .envrc **/.env* ~/.ssh/config ~/.ssh
  C:\Users\ana\.ssh\work ~/.aws/credentials config/credentials.yml.enc gcp-credentials.json .npmrc _netrc .pypirc
  certs/site.pem Server.KEY *.pem id_ed25519 secrets.yaml deploy/secrets/db ~/.kube/config ~/.docker/config.json`.split(
  /\s+/,
);
const ORDINARY = `src/env.ts environment.yml .environment process.env .env/bin/activate src/credentials.ts
  src/credentials/form.tsx keyboard.ts docs/ssh.md package.json monkey .eslintrc`.split(/\s+/);

test.each(SENSITIVE)("%s is sensitive", (path) => {
  expect(isSensitivePath(path)).toBe(true);
  expect(touchesSensitivePath(`cat '${path}'`)).toBe(true);
});

test.each(ORDINARY)("%s is not", (path) => {
  expect(isSensitivePath(path)).toBe(false);
});

const UNCHANGED = [
  "npm test 2>&1 | tail -20",
  "cd api && pytest -q > out.log",
  'echo "done" && echo failed >&2',
  'echo "a > b"',
  "echo hi > /dev/null",
  "jq '.key' a.json",
  'git commit -m "Refresh credentials on expiry"',
  "grep -rn credentials src",
  "curl https://example.com/v1/credentials",
  "node -e 'console.log(process.env)'",
  "sed -n 1,20p a.ts",
  "bash -c 'npm ci && npm test'",
  "echo $((1 << 3))",
  "grep -c x <<< abc",
];

test.each(UNCHANGED)("%s is unchanged", (command) => {
  expect(maskCommand(command)).toBe(command);
});

const MASKED = [
  ["cat .env | grep PORT", "cat [REDACTED] | grep PORT"],
  ["cat credentials", "cat [REDACTED]"],
  ['ssh -i "$HOME/.ssh/work" web1', 'ssh -i "[REDACTED]" web1'],
  ["docker run --env-file=.env.prod shop", "docker run --env-file=[REDACTED] shop"],
  ["git show HEAD:.env", "git show HEAD:[REDACTED]"],
  ["cat > a.txt <<'EOF'\nplum\nEOF\nnpm test", "cat > a.txt <<'EOF'\n[OMITTED]\nEOF\nnpm test"],
  ["echo plum tree > a.txt && ls", "echo [OMITTED] > a.txt && ls"],
  ["echo 'MODE=plum' >> .env", "echo [OMITTED] >> [REDACTED]"],
  ["printf '%s\\n' plum | sudo tee -a /etc/motd", "printf [OMITTED] | sudo tee -a /etc/motd"],
  ["echo plum | base64 -d > a.bin", "echo [OMITTED] | base64 -d > a.bin"],
  ["cat > a.txt <<< 'plum tree'", "cat > a.txt <<< [OMITTED]"],
  ["{ echo plum; echo plum; } > a.txt", "{ echo [OMITTED]; echo [OMITTED]; } > a.txt"],
  ['sudo sh -c "echo plum > a.txt"', "sudo sh -c 'echo [OMITTED] > a.txt'"],
  ['ssh web1 "echo plum > a.txt"', "ssh web1 'echo [OMITTED] > a.txt'"],
  ["python3 -c 'import os\nprint(\"plum\")'", "python3 -c '[OMITTED]'"],
  [`node -e "fs.writeFileSync('a', 'plum')"`, 'node -e "[OMITTED]"'],
  ["sed -i 's/MODE=.*/MODE=plum/' .env", "sed -i '[OMITTED]' [REDACTED]"],
  ["BODY='plum\ntree'; ls", "BODY=[OMITTED]; ls"],
];

test.each(MASKED)("masks %j", (command, expected) => {
  expect(maskCommand(command)).toBe(expected);
});

const HOLDING_CONTENTS = [
  "git commit -m \"$(cat <<'EOF'\nplum\nEOF\n)\"",
  "cat <<A <<B\nplum\nA\nplum\nB",
  "cat <<-EOF > a\n\tplum\n\tEOF",
  "cat > a <<EOF\r\nplum\r\nEOF\r\n",
  'bash -c "cat > a <<EOF\nplum\nEOF"',
  "bash <<OUTER\ncat > a <<EOF\nplum\nEOF\necho plum > b\nOUTER",
  "docker exec web sh -c 'cat > a <<EOF\nplum\nEOF'",
  "x=`cat <<EOF\nplum\nEOF\n`",
  "if true; then cat > a <<EOF\nplum\nEOF\nfi",
  "cat > a <<EOF\nplum, and no end",
  "echo 'plum > a.txt",
  `echo '${"plum ".repeat(400_000)}' > a.txt`,
  `${"$(".repeat(300)}echo plum > a${")".repeat(300)}`,
  `${"true; ".repeat(3000)}echo plum > a`,
];

test.each(HOLDING_CONTENTS)("leaves no contents, and valid shell (%#)", (command) => {
  const masked = maskCommand(command);
  expect(masked).not.toContain("plum");
  expect(parseShell(masked).broken).toBeUndefined();
  expect(maskCommand(masked)).toBe(masked);
});

test("masking twice equals masking once", () => {
  const command = fc.constantFrom(...UNCHANGED, ...MASKED.map(([given]) => given), ...HOLDING_CONTENTS.slice(0, 11));
  const property = fc.property(
    fc.array(command, { maxLength: 4 }),
    fc.constantFrom("\n", " && ", " | "),
    (commands, joint) => {
      const once = maskCommand(commands.join(joint));
      expect(maskCommand(once)).toBe(once);
    },
  );
  fc.assert(property, { seed: 7, numRuns: 1000 });
});
