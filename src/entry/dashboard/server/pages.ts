import { html } from "hono/html";

type Page = ReturnType<typeof html>;

export const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16">
<rect width="16" height="16" rx="3" fill="#1d6b5f"/>
<path d="M4 5h8M4 8h8M4 11h4" stroke="#fff" stroke-width="1.5" stroke-linecap="round"/>
</svg>`;

/** The app's shell, which holds no stored text. `key` is given only in exchange for a ticket. */
export function appPage(key?: string): Page {
  return page(
    html`${key && html`<meta name="lcm-key" content="${key}">`}
<link rel="icon" href="/ui/icon.svg">
<link rel="stylesheet" href="/ui/ui.css">
<script type="module" src="/ui/ui.js"></script>`,
    html`<noscript>The dashboard needs JavaScript. In a terminal, <code>lcm list</code> shows the same memories.</noscript>`,
  );
}

export function refusalPage(): Page {
  return page(
    html``,
    html`<main>
<h1>This dashboard is locked</h1>
<p>Run <code>lcm ui</code> in a terminal to open it. Each link that it prints works once, for five minutes.</p>
</main>`,
  );
}

function page(head: Page, body: Page): Page {
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>lcm</title>
${head}
</head>
<body>${body}</body>
</html>`;
}
