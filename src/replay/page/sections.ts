import { commandLine, plural } from "../../domain/text.ts";
import { backingText, noteText } from "../../policy/proof-text.ts";
import { endingOf } from "../describe.ts";
import type { Lane } from "../freshness.ts";
import { type Markup, markup } from "./html.ts";
import type { FileUse, PageContent } from "./report.ts";

/** Longer lists are cut. The timeline has every event. */
const MOST_ROWS = 200;
const MOST_CHANGES = 400;
const MOST_CHANGES_LISTED = 6;

const link = (seq: number) => markup`<a href="#e${seq}">#${seq}</a>`;

const badge = (text: string, tone: string = text) => markup`<span class="badge ${tone.toLowerCase()}">${text}</span>`;

const table = (
  headings: ReadonlyArray<string>,
  rows: ReadonlyArray<ReadonlyArray<Markup | string | number>>,
  empty: string,
) => {
  if (rows.length === 0) return markup`<p class="muted">${empty}</p>`;
  const body = rows
    .slice(0, MOST_ROWS)
    .map((cells) => markup`<tr>${cells.map((cell) => markup`<td>${cell}</td>`)}</tr>`);
  const more =
    rows.length > MOST_ROWS && markup`<p class="muted">And ${rows.length - MOST_ROWS} more, in the timeline.</p>`;
  return markup`<table><thead><tr>${headings.map((text) => markup`<th scope="col">${text}</th>`)}</tr></thead><tbody>${body}</tbody></table>${more}`;
};

const MEANINGS = {
  verified:
    "Every criterion passed on the files as they were at the last verdict, within scope, with no check weakened.",
  unverified: "The work is not proven.",
  idle: "Nothing was changed, so there is nothing to verify.",
};

const chainText = ({ walked: { chain, damage, position, rejected, isReceipt } }: PageContent): Markup => {
  const events = plural(position.head.seq + 1, "event");
  if (damage)
    return markup`${badge("broken")} The first bad line is <a href="#break">line ${damage.line}</a> (${damage.kind}). Nothing after it is shown.`;
  const anchoring =
    chain === "unanchored"
      ? "No anchor was at hand, so a cut tail or a whole rewrite would not show."
      : "They match the anchor.";
  const forged =
    rejected.length > 0 &&
    markup` ${plural(rejected.length, "forged or unvouched line")} did not count, from ${link(rejected[0] ?? 0)}.`;
  return markup`${badge(chain)} ${events}, each chained to the one before. ${isReceipt ? "This is a sealed receipt." : anchoring}${forged}`;
};

const notes = (title: string, items: ReadonlyArray<string>) =>
  items.length > 0 &&
  markup`<dt>${title}</dt><dd><ul>${items.slice(0, MOST_ROWS).map((item) => markup`<li>${item}</li>`)}</ul></dd>`;

export const header = (report: PageContent): Markup => {
  const { verdict, walked } = report;
  const { task, activity } = walked.state;
  const when = walked.firstAt && `${walked.firstAt.slice(0, 10)} ${walked.firstAt.slice(11, 16)} UTC`;
  const gaps = verdict.gaps.map(({ message }) => message);
  const waivers = verdict.waivers.map((waiver) => `The person agreed to ${waiver}.`);
  return markup`<header class="${verdict.verdict}">
<p class="muted">${["Gravitas session", activity.session, activity.host, when].filter(Boolean).join(" · ")}</p>
<h1><span class="verdict">${verdict.verdict}</span> ${task?.contract.objective ?? "No task"}</h1>
<p>${MEANINGS[verdict.verdict]}</p>
<dl>
${notes("Why not", gaps)}
${notes("Backing", verdict.verdict === "idle" ? [] : [backingText(verdict)])}
${notes("Waivers", waivers)}
${notes("Known failures", verdict.knownFailures)}
${notes("Witnesses", verdict.witnesses.map(noteText))}
${notes("Never run", verdict.untested.map(noteText))}
${notes("Doubts", verdict.doubts.map(noteText))}
${notes("Support", verdict.support)}
${task && markup`<dt>Scope</dt><dd>${task.contract.scope.map((entry) => markup`<code>${entry}</code> `)}<span class="muted">${task.contract.mode} mode</span></dd>`}
<dt>Chain</dt><dd>${chainText(report)}</dd>
</dl>
</header>`;
};

const laneBar = ({ changes, endedAt }: Lane, total: number) => {
  const shown = changes.slice(-MOST_CHANGES);
  const spans = shown.map(({ seq, status, cause }, index) => {
    const width = (shown[index + 1]?.seq ?? endedAt ?? total) - seq;
    const title = `${status} from event ${seq}: ${cause}`;
    return markup`<a href="#e${seq}" tabindex="-1"><title>${title}</title><rect class="${status.toLowerCase()}" x="${seq}" width="${width}" height="1"/></a>`;
  });
  return markup`<svg class="lane" viewBox="0 0 ${total} 1" preserveAspectRatio="none" aria-hidden="true">${spans}</svg>`;
};

const criteria = ({ lanes, rows, verdict }: PageContent): Markup => {
  const items = lanes.slice(-MOST_ROWS).map((lane) => {
    const judged = lane.endedAt === undefined ? verdict.criteria.find(({ id }) => id === lane.id) : undefined;
    const status = judged?.status ?? lane.changes.at(-1)?.status ?? "PENDING";
    const listed = lane.changes
      .slice(-MOST_CHANGES_LISTED)
      .map(({ seq, status: to, cause }) => markup`<li>${link(seq)} ${badge(to)} ${cause}</li>`);
    return markup`<article><h3>${badge(status)} ${lane.id}: ${lane.statement}</h3>${laneBar(lane, rows.length)}<ol class="turns">${listed}</ol></article>`;
  });
  return items.length > 0 ? markup`${items}` : markup`<p class="muted">No task was opened.</p>`;
};

const scopeCell = ({ inScope, writes, refusals, changedBy }: FileUse): Markup => {
  if (inScope) return badge("in scope", "pass");
  if (changedBy === "other") return badge("changed by others", "pending");
  if (changedBy === "session" || writes > 0) return badge("out of scope", changedBy ? "fail" : "stale");
  return refusals > 0 ? badge("kept out", "stale") : markup`<span class="muted">read only</span>`;
};

const files = (report: PageContent): Markup => {
  const rows = report.files.map((file) => [
    markup`<button type="button" class="path" data-search="${file.path}">${file.path}</button>`,
    scopeCell(file),
    file.reads || "",
    file.writes || (file.changedBy === "session" ? "by command" : ""),
    file.refusals || "",
  ]);
  return table(["File", "Scope", "Read", "Written", "Refused"], rows, "No file was read or written.");
};

const refusals = ({ rows }: PageContent): Markup => {
  const refused = rows.filter(({ tone }) => tone === "refusal");
  const cells = refused.map(({ seq, label, text, detail }) => [
    link(seq),
    badge(label, "stale"),
    markup`<code>${text}</code><br><span class="muted">${detail}</span>`,
  ]);
  return table(["Event", "Answer", "Call, rule and reason"], cells, "Nothing was refused.");
};

const runs = (report: PageContent): Markup => {
  const cells = report.runs
    .toReversed()
    .map((run) => [
      link(run.seq),
      badge(run.result),
      markup`${run.validator}${run.withoutChange && " (without the change)"} <code>${commandLine(run.command)}</code>`,
      endingOf(run),
    ]);
  return table(["Event", "Result", "Validator", "Ending"], cells, "Gravitas ran no validator.");
};

const SHOW = {
  notable: "All but bookkeeping",
  refusal: "Refusals",
  write: "Writes",
  read: "Reads",
  command: "Commands",
  evidence: "Runs and verdicts",
  task: "Task changes",
  all: "Every event",
};

const timeline = ({ rows, walked: { damage } }: PageContent): Markup => {
  const actors = [...new Set(rows.flatMap(({ actor }) => actor ?? []))];
  return markup`<div class="controls" role="search">
<label>Search <input id="search" type="search" placeholder="Press / to search" autocomplete="off"></label>
<label>Show <select id="show">${Object.entries(SHOW).map(([value, text]) => markup`<option value="${value}">${text}</option>`)}</select></label>
<label>Actor <select id="actor"><option value="">Anyone</option>${actors.map((actor) => markup`<option value="${actor}">${actor}</option>`)}</select></label>
<output id="count" class="muted" aria-live="polite"></output>
</div>
<noscript><p>The timeline needs JavaScript. In a terminal, run: gravitas replay</p></noscript>
<button id="earlier" type="button" hidden>Show earlier events</button>
<ol id="events"></ol>
<button id="later" type="button" hidden>Show later events</button>
${damage && markup`<p id="break" class="break" tabindex="-1">The chain breaks here: ${damage.detail}. Nothing after it is shown.</p>`}`;
};

/** The page below its header. `name` is for the navigation bar. */
export const SECTIONS = [
  { id: "criteria", name: "Criteria", title: "Criteria against time", body: criteria },
  { id: "files", name: "Files", title: "Files", body: files },
  { id: "refusals", name: "Refusals", title: "Refusals", body: refusals },
  { id: "runs", name: "Runs", title: "Validator runs, newest first", body: runs },
  { id: "timeline", name: "Timeline", title: "Timeline", body: timeline },
];
