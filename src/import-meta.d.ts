interface ImportMeta {
  /** Every module that matches, by its path. The bundler and Vitest both expand it. */
  glob<Module>(pattern: string, options: { eager: true }): Record<string, Module>;
  /** The same, with each module loaded on demand. */
  glob<Module>(pattern: string): Record<string, () => Promise<Module>>;
}
