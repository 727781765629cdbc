import { Hono, type MiddlewareHandler } from "hono";
import { type Daemon, signChallenge } from "../../lib/daemon-link.ts";
import { LcmError } from "../../lib/errors.ts";
import type { Home } from "../../lib/home.ts";
import { VERSION } from "../../lib/installation.ts";
import { createRedactor } from "../../lib/privacy/redact.ts";
import { openProject } from "../../project/open.ts";
import { safeLogError } from "../../project/safe-log-error.ts";
import { dashboardRoutes, strictHeaders } from "../dashboard/server/routes.ts";
import { bearerOnly, ownAccountOnly, ownOriginOnly, readFolder, smallBodiesOnly } from "./guards.ts";
import { sweepGently } from "./sweeper.ts";

interface AppContext {
  home: Home;
  daemon: Daemon;
  /** Runs an authorised request. The daemon is idle while there is none. */
  busyWith(request: () => Promise<void>): Promise<void>;
}

/** The daemon's routes. Order matters: a route is guarded by what is added before it. */
export function createApp({ home, daemon, busyWith }: AppContext): Hono {
  const app = new Hono();
  app.use(strictHeaders, ownOriginOnly(daemon.port));

  app.get("/health", (c) => {
    const challenge = c.req.query("challenge");
    return c.json({ status: "ok", version: VERSION, proof: challenge && signChallenge(daemon, challenge) });
  });

  const busy: MiddlewareHandler = (_c, next) => busyWith(next);
  app.use("/ui/enter", ownAccountOnly);
  app.route("/", dashboardRoutes(home, daemon, busy));

  app.use(bearerOnly(daemon.token), smallBodiesOnly, busy);
  app.post("/promote-events", async (c) => c.json(await sweepGently(openProject(home, await readFolder(c)).project)));

  app.notFound((c) => c.json({ error: "There is no such route." }, 404));
  app.onError((error, c) => {
    if (error instanceof LcmError) return c.json({ error: createRedactor([])(error.message) }, 400);
    safeLogError(error, { home, origin: "daemon" });
    return c.json({ error: "The daemon failed. Run `lcm doctor` to see why." }, 500);
  });
  return app;
}
