const BAR_WIDTH = 24;
const REDRAW_MS = { terminal: 100, log: 2000 };

interface ProgressDisplay {
  update(bytes: number): void;
  end(): void;
}

/** Progress through some bytes, on stderr: a bar in a terminal, and a line now and then in a log. */
export function showProgress(label: string, totalBytes: number): ProgressDisplay {
  const { stderr } = process;
  const megabytes = (bytes: number): string => (bytes / 1e6).toFixed(1);
  let drawnAt = Number.NEGATIVE_INFINITY;
  return {
    // Drawn by the caller and not by a timer, since the work never yields to the event loop.
    update(bytes) {
      if (performance.now() - drawnAt < REDRAW_MS[stderr.isTTY ? "terminal" : "log"]) return;
      drawnAt = performance.now();
      const share = Math.min(1, bytes / totalBytes || 0);
      const figures = `${Math.round(share * 100)}% of ${megabytes(totalBytes)} MB`;
      const bar = "█".repeat(Math.round(share * BAR_WIDTH)).padEnd(BAR_WIDTH, "░");
      stderr.write(stderr.isTTY ? `\r${label} ${bar} ${figures}\x1b[K` : `${label}: ${figures}\n`);
    },
    end() {
      if (stderr.isTTY) stderr.write("\r\x1b[K");
    },
  };
}
