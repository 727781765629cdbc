/** A fault that the user can mend. Its message names the cause and the next step, and entry points print it as it is. */
export class LcmError extends Error {}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The system's code for a failed call, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** Whether the system refused a call on a file, or Node refused its path. */
export function isFileError(error: unknown): boolean {
  return error instanceof Error && ("syscall" in error || errorCode(error) === "ERR_INVALID_ARG_VALUE");
}
