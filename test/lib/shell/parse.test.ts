import fc from "fast-check";
import { expect, test } from "vitest";
import { readCommands } from "../../../src/lib/shell/command.ts";
import { parseShell } from "../../../src/lib/shell/parse.ts";

const programs = (source) => parseShell(source).invocations.map(({ program }) => program);
const last = (source) => parseShell(source).invocations.at(-1);
const bodies = (source) => parseShell(source).heredocs.map(({ start, end }) => source.slice(start, end));

test.each([
  ["a && b || c; d | e", ["a", "b", "c", "d", "e"]],
  ["(a; b) && for x in 1 2; do c; done", ["a", "b", "c"]],
  ["a $(b) `c` <(d)", ["b", "c", "d", "a"]],
  ["bash -lc 'a && b'", ["bash", "a", "b"]],
  ["bash <<EOF\na\nEOF", ["bash", "a"]],
  ['echo "git commit" # rm x', ["echo"]],
  ["cat <<'EOF'\nrm -rf $(x)\nEOF", ["cat"]],
  ["command -v node", ["command"]],
  ["env", ["env"]],
])("%j runs %j", (source, expected) => expect(programs(source)).toEqual(expected));

test.each([
  ["sudo -u app env A=1 timeout -k 2 30 /usr/bin/make all", "make", ["all"], ["sudo", "env", "timeout"]],
  ["npx -y prisma@5 db push", "prisma", ["db", "push"], ["npx"]],
  ["uv run --with rich python3 -m pytest -q", "pytest", ["-q"], ["uv", "python3"]],
  ["ls | xargs -n 1 rm", "rm", [], ["xargs"]],
])("looks through the wrappers of %j", (source, program, args, wrappers) => {
  expect(last(source)).toMatchObject({ program, args });
  expect(
    readCommands(source)
      .at(-1)
      .wrappers.map((wrapper) => wrapper.program),
  ).toEqual(wrappers);
});

test("a commit through a heredoc has its message, folder and environment", () => {
  const source = `cd api && cd src && FOO=1 git -c a=b commit -m "$(cat <<'EOF'\nDon't (ever) stall\n\nWhy.\nEOF\n)" >log`;
  expect(last(source)).toMatchObject({ directory: "api/src", env: { FOO: "1" }, writes: ["log"] });
  expect(readCommands(source).at(-1).ownArgs).toEqual(["commit", "-m", "Don't (ever) stall\n\nWhy."]);
  expect(bodies(source)).toEqual(["Don't (ever) stall\n\nWhy.\n"]);
});

test("a subshell's folder stays inside it", () => expect(last("(cd a && b); c").directory).toBeUndefined());

test("pipes, input and spans", () => {
  const source = "tr a 'b c' <<< hello | wc";
  const [first] = parseShell(source).invocations;
  expect(first).toMatchObject({ stdin: "hello", pipedTo: "wc" });
  expect(first.argSpans.map(({ start, end }) => source.slice(start, end))).toEqual(["a", "'b c'"]);
});

test.each([
  "cat > a <<EOF\nPAYLOAD\nEOF",
  "cat > a <<-EOF\r\n\tPAYLOAD\r\n\tEOF\r\n",
  "cat > a <<EOF\nPAYLOAD",
  "while read x; do y; done <<EOF\nPAYLOAD\nEOF",
  'bash -c "cat > a <<EOF\nPAYLOAD\nEOF"',
  'bash -c \\\n"cat > a <<EOF\nPAYLOAD\nEOF"',
  "bash <<A\ncat <<B\nPAYLOAD\nB\nA",
  `${"( ".repeat(150)}cat <<EOF\nPAYLOAD\nEOF\n${") ".repeat(150)}`,
  `${"a;".repeat(3000)}cat <<EOF\nPAYLOAD\nEOF`,
])("finds heredoc %#", (source) => expect(bodies(source)).toEqual([expect.stringContaining("PAYLOAD")]));

test.each([
  ["make 2>&1 | tail -5", true],
  ["make | tail && echo ok", true],
  ["make || true", true],
  ["make; echo $?", true],
  ["make &", true],
  ["bash -c 'make | head'", true],
  ["make && echo ok", false],
  ["set -o pipefail; make | tail", false],
  ["set -e\nmake\necho ok", false],
  ["cat a.yml | kubectl apply -f -", false],
  ["make $(ls | head -1)", false],
])("%j hides its status: %s", (source, hidden) => expect(parseShell(source).statusHidden).toBe(hidden));

test("huge and deeply nested input is read without throwing", () => {
  for (const unit of ["$(", "(", "a|", '"$(', "${a:-", "sudo ", "cd a;", "`", "<<a "]) {
    expect(parseShell(unit.repeat(50_000)).invocations.length).toBeLessThanOrEqual(2100);
  }
});

test("spans stay inside any source", () => {
  const unit = fc.constantFrom(..."a \n'\"`()|&;\\", "$(", "<<E", "E", "bash -c ");
  const inside = (source) => {
    const { heredocs, invocations } = parseShell(source);
    return [...heredocs, ...invocations.map(({ span }) => span)].every(({ end }) => end <= source.length);
  };
  fc.assert(fc.property(fc.string({ unit, maxLength: 30 }), inside), { seed: 1, numRuns: 1000 });
});
