import { createHash } from "node:crypto";
import { printable } from "../../domain/text.ts";
import { markup } from "./html.ts";
import type { PageContent } from "./report.ts";
import script from "./script.ts?bundle";
import { header, SECTIONS } from "./sections.ts";
import style from "./style.css?raw";

const allowed = (source: string) => `'sha256-${createHash("sha256").update(source).digest("base64")}'`;

/** The page can load nothing and run nothing but its own script, whatever a ledger holds. */
const POLICY = `default-src 'none'; script-src ${allowed(script)}; style-src ${allowed(style)}; img-src data:`;

const rowsJson = ({ rows }: PageContent): string =>
  JSON.stringify(rows, (key, value: unknown) => {
    if (key === "paths" && Array.isArray(value)) return value.slice(0, 20);
    return typeof value === "string" ? printable(value) : value;
  }).replaceAll("<", "\\u003c");

const sections = (report: PageContent) =>
  SECTIONS.map(
    ({ id, title, body }) =>
      markup`<section id="${id}" aria-labelledby="${id}-title"><h2 id="${id}-title">${title}</h2>${body(report)}</section>`,
  );

/** One self-contained page. */
export const renderPage = (report: PageContent): string =>
  markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<link rel="icon" href="data:,">
<title>${report.verdict.verdict}: ${report.walked.state.task?.contract.objective ?? "Gravitas session"}</title>
<style>${{ markup: style }}</style>
</head>
<body>
<nav aria-label="Sections">
${SECTIONS.map(({ id, name }) => markup`<a href="#${id}">${name}</a>`)}
<button id="theme" type="button">Light or dark</button>
</nav>
<main>
${header(report)}${sections(report)}
</main>
<script id="rows" type="application/json">${{ markup: rowsJson(report) }}</script>
<script type="module">${{ markup: script }}</script>
</body>
</html>
`.markup;
