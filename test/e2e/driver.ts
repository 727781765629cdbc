// What the conformance stories need from a real client. Each file in `drivers/` exports one `driver`.

export interface Driver {
  /** The value of `--agent`. */
  id: string;
  /** What lcm calls the agent. */
  name: string;
  /** An instruction file in the project that this client loads by itself. */
  instructionFile: string;
  /** Starts a scripted model and points the client at it, in a `sandbox()` that other clients may share. */
  connect(box): Promise<Client>;
}

/** One reply of the scripted model: a text, which ends the turn, or what `shell`, `writeFile` or `callLcm` returns. */
export type Step = unknown;

export interface Client {
  /** Runs `lcm install` for this agent, and does whatever that asks of the user. */
  install(): Promise<void>;
  /** Starts a session in the project. The client asks no permission for any tool call. */
  start(): Promise<Session>;
  shell(command: string): Step;
  /** Creates a file, given by its absolute path, with the client's own tool. */
  writeFile(path: string, content: string): Step;
  /** Calls one of lcm's tools, such as `lcm_search`. */
  callLcm(tool: string, input: object): Step;
  /** All the text in the model's latest request. */
  lastShown(): string;
  /** The hook errors that the client has reported so far. */
  listFaults(): unknown[];
}

export interface Session {
  /** Sends a prompt, plays `steps` as the model, and resolves when the turn has ended. */
  prompt(text: string, steps: Step[]): Promise<unknown>;
  compact(): Promise<unknown>;
  /** Resolves when the client has exited. */
  end(): Promise<unknown>;
}
