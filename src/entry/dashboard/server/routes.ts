import { readFileSync } from "node:fs";
import { type Context, Hono, type MiddlewareHandler } from "hono";
import { getCookie, setCookie } from "hono/cookie";
import type * as z from "zod";
import type { Daemon } from "../../../lib/daemon-link.ts";
import type { Home } from "../../../lib/home.ts";
import { bundlePath } from "../../../lib/installation.ts";
import { parseJson } from "../../../lib/json.ts";
import { bearerOnly, isSecret, readFolder, refuse, smallBodiesOnly } from "../../daemon/guards.ts";
import { Admission } from "./admission.ts";
import { MEMORY_OPERATIONS } from "./memories.ts";
import { OVERVIEW_OPERATIONS } from "./overview.ts";
import { appPage, ICON } from "./pages.ts";
import { Projects } from "./projects.ts";
import { SESSION_OPERATIONS } from "./sessions.ts";

/** What the page may ask. It imports only the types, so each is declared once, by the code that answers. */
const OPERATIONS = { ...OVERVIEW_OPERATIONS, ...MEMORY_OPERATIONS, ...SESSION_OPERATIONS };

export type OperationName = keyof typeof OPERATIONS;
export type Input<Name extends OperationName> = z.input<(typeof OPERATIONS)[Name]["input"]>;
export type Output<Name extends OperationName> = Awaited<ReturnType<(typeof OPERATIONS)[Name]["answer"]>>;

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  // With no policy allowed, the browser refuses to turn any string into markup.
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
];

const HEADERS = {
  "Content-Security-Policy": POLICY.join("; "),
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Resource-Policy": "same-origin",
  "Referrer-Policy": "same-origin",
  "X-Content-Type-Options": "nosniff",
  "Cache-Control": "no-store",
};

export const strictHeaders: MiddlewareHandler = async (c, next) => {
  await next();
  for (const [name, value] of Object.entries(HEADERS)) c.res.headers.set(name, value);
};

/** The dashboard, under `/ui/`. Each route names its own guard; `Admission` explains them. */
export function dashboardRoutes(home: Home, daemon: Daemon, busy: MiddlewareHandler): Hono {
  const app = new Hono();
  const admission = new Admission();
  const projects = new Projects(home);
  const cookie = `lcm-${daemon.port}`;
  const hasPass = (c: Context): boolean => isSecret(getCookie(c, cookie) ?? "", admission.pass);
  const passOnly: MiddlewareHandler = async (c, next) => (hasPass(c) ? next() : refuse(c));

  app.post("/ui/tickets", bearerOnly(daemon.token), smallBodiesOnly, busy, async (c) => {
    const project = projects.visit(await readFolder(c));
    return c.json({ path: `/ui/enter?ticket=${admission.issueTicket()}`, project });
  });

  app.get("/ui/enter", (c) => {
    if (!admission.redeem(c.req.query("ticket") ?? "")) return hasPass(c) ? c.redirect("/ui/") : refuse(c);
    setCookie(c, cookie, admission.pass, { path: "/ui/", httpOnly: true, sameSite: "Strict" });
    return c.html(appPage(admission.key));
  });

  // The cookie is sent only under /ui/, so it is there that a browser is let in or refused.
  for (const path of ["/", "/ui"]) app.get(path, (c) => c.redirect("/ui/"));
  app.get("/ui/", passOnly, (c) => c.html(appPage()));
  for (const [name, type, content] of [
    ["ui.js", "text/javascript", readFileSync(bundlePath("ui.js"), "utf8")],
    ["ui.css", "text/css", readFileSync(bundlePath("ui.css"), "utf8")],
    ["icon.svg", "image/svg+xml", ICON],
  ] as const) {
    app.get(`/ui/${name}`, passOnly, (c) => c.body(content, 200, { "Content-Type": `${type}; charset=utf-8` }));
  }

  app.use("/ui/api/*", bearerOnly(admission.key, daemon.token), smallBodiesOnly, busy);
  app.post("/ui/api/projects", (c) => c.json(projects.list()));
  for (const [name, operation] of Object.entries(OPERATIONS)) {
    app.post(`/ui/api/:project/${name}`, async (c) => {
      const input = parseJson(await c.req.text());
      const scope = projects.open(c.req.param("project"));
      try {
        return c.json(await operation.answer(scope, input));
      } finally {
        scope.close();
      }
    });
  }
  return app;
}
