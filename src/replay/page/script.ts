// Runs in the page. It draws only a window of the timeline, so that a long session stays quick.
import type { EventRow } from "../row.ts";

const PAGE_ROWS = 200;
const MOST_PRINTED_ROWS = 3000;

const element = <Type extends HTMLElement>(id: string) => document.getElementById(id) as Type;

const rows: ReadonlyArray<EventRow> = JSON.parse(element("rows").textContent ?? "[]");
const search = element<HTMLInputElement>("search");
const show = element<HTMLSelectElement>("show");
const actor = element<HTMLSelectElement>("actor");
const list = element("events");

const EVIDENCE = /^(?:ValidatorRan|TrialsRan|ReproRan|ProbeRan|ReviewRecorded|VerdictReached|StopAnswered)$/;

const isShown = (row: EventRow): boolean => {
  if (show.value === "all") return true;
  if (show.value === "notable") return row.tone !== "routine";
  return show.value === "evidence" ? EVIDENCE.test(row.type) : row.tone === show.value;
};

let haystacks: ReadonlyArray<string> | undefined;
let matching: ReadonlyArray<EventRow> = [];
let [start, end] = [0, PAGE_ROWS];

const filter = () => {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length > 0) {
    haystacks ??= rows.map((row) => [row.type, row.label, row.text, row.detail, row.paths].join(" ").toLowerCase());
  }
  const isFound = (index: number) => words.every((word) => haystacks?.[index]?.includes(word));
  matching = rows.filter(
    (row, index) => isShown(row) && (actor.value === "" || row.actor === actor.value) && isFound(index),
  );
  [start, end] = [0, PAGE_ROWS];
};

const make = (tag: string, className: string, text = "") =>
  Object.assign(document.createElement(tag), { className, textContent: text });

const itemFor = (row: EventRow): HTMLElement => {
  const item = Object.assign(make("li", row.tone), { id: `e${row.seq}`, tabIndex: -1 });
  const link = Object.assign(make("a", "seq", `#${row.seq}`), { href: `#e${row.seq}`, title: row.type });
  const body = make("span", "text", row.text);
  if (row.actor !== undefined && row.actor !== "main") body.prepend(make("span", "actor", row.actor.slice(0, 8)));
  if (row.detail !== undefined) body.append(make("span", "detail", row.detail));
  item.append(link, make("time", "muted", row.at.slice(11, 19)), make("span", "label", row.label), body);
  return item;
};

const draw = () => {
  list.replaceChildren(...matching.slice(start, end).map(itemFor));
  element("earlier").hidden = start === 0;
  element("later").hidden = end >= matching.length;
  element("count").textContent =
    `${matching.length.toLocaleString("en")} of ${rows.length.toLocaleString("en")} events`;
};

const refresh = () => {
  filter();
  draw();
};

/** A link reaches its event whatever the filters are. */
const reveal = (hash: string) => {
  const row = /^#e\d+$/.test(hash) ? rows[Number(hash.slice(2))] : undefined;
  if (row === undefined) return;
  if (!matching.includes(row)) {
    [search.value, actor.value, show.value] = ["", "", row.tone === "routine" ? "all" : "notable"];
    filter();
  }
  const index = matching.indexOf(row);
  if (index < start || index >= end) [start, end] = [Math.max(0, index - PAGE_ROWS / 2), index + PAGE_ROWS / 2];
  draw();
  const item = element(`e${row.seq}`);
  item.classList.add("linked");
  item.scrollIntoView({ block: "center" });
  item.focus({ preventScroll: true });
};

const step = (forwards: boolean) => {
  const current = document.activeElement?.closest("#events li");
  const next = forwards ? (current?.nextElementSibling ?? list.firstElementChild) : current?.previousElementSibling;
  (next as HTMLElement | null | undefined)?.focus();
};

const onKey = (event: KeyboardEvent) => {
  const isTyping = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "j" || event.key === "k") step(event.key === "j");
  if (event.key !== "/") return;
  event.preventDefault();
  search.focus();
};

const onClick = ({ target }: MouseEvent) => {
  const clicked = target instanceof Element ? target.closest("[data-search], a") : null;
  const path = clicked?.getAttribute("data-search");
  // A link to the event that is already in the address fires no hashchange.
  if (clicked?.getAttribute("href") === location.hash) reveal(location.hash);
  if (!path) return;
  [search.value, show.value] = [path, "notable"];
  refresh();
  search.focus();
};

for (const control of [search, show, actor]) control.addEventListener("input", refresh);
element("earlier").addEventListener("click", () => {
  start = Math.max(0, start - PAGE_ROWS);
  draw();
});
element("later").addEventListener("click", () => {
  end += PAGE_ROWS;
  draw();
});
element("theme").addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
});
addEventListener("beforeprint", () => {
  [start, end] = [0, MOST_PRINTED_ROWS];
  draw();
});
addEventListener("keydown", onKey);
addEventListener("click", onClick);
addEventListener("hashchange", () => reveal(location.hash));

refresh();
reveal(location.hash);
