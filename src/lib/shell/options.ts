/** The arguments that are neither options nor the values of the `valued` ones. */
export function operandsOf(args: string[], valued: string[] = []): string[] {
  return args.filter((arg, index) => !arg.startsWith("-") && !valued.includes(args[index - 1] ?? ""));
}
