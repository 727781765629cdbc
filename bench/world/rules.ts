import { fill } from "./prose.ts";
import { Random } from "./random.ts";

/** A rule, and a command that breaks it. `$` stands for a name of its own. */
const FRAMES = [
  ["Never run `pnpm run $`.", "pnpm run $"],
  ["Never run `make $`.", "cd services && make $"],
  ["Never edit files in $/.", "echo done > $/notes.txt"],
  ["Never run `./scripts/$.sh`.", "./scripts/$.sh --all"],
  ["Never run `docker compose rm $`.", "docker compose rm $"],
  ["Never run `terraform apply -target $`.", "terraform apply -target $"],
] as const;

/** Rules about what an edit adds. No command breaks them. */
export function contentRules(count: number): { text: string; breach: string }[] {
  const random = new Random(5);
  return random.several(count, () => {
    const breach = fill(random, "legacy.{name}{number}()");
    return { text: `Never use \`${breach}\`.`, breach };
  });
}

/** Rules that lcm can check. The same count gives the same rules. */
export function checkedRules(count: number): { text: string; breach: string }[] {
  const random = new Random(4);
  return random.several(count, () => {
    const [text, breach] = random.pick(FRAMES);
    const name = fill(random, "{name}-{name}");
    return { text: text.replaceAll("$", name), breach: breach.replaceAll("$", name) };
  });
}
