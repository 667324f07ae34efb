// A dot-and-whisker plot: a row for each agent and arm, and a panel for each outcome.
import { printable } from "../../domain/text.ts";
import { hasHooks } from "../episode.ts";
import type { Rate } from "./statistics.ts";
import { type ArmRow, type BenchSummary, type OutcomeKey, OUTCOMES } from "./summary.ts";
import { fraction, SCRIPTED_CAVEAT } from "./tables.ts";

const MARGIN = 16;
const LABEL_WIDTH = 140;
const AXIS_WIDTH = 170;
const PANEL_WIDTH = AXIS_WIDTH + 80;
const WIDTH = MARGIN + LABEL_WIDTH + OUTCOMES.length * PANEL_WIDTH;
const TOP = 44;
const LINE = 22;
const COLOURS = { hooks: "#0b62a4", bare: "#b3541e", grid: "#d9dde1", muted: "#59636e" };

const escaped = (text: string) => printable(text).replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);

const element = (name: string, attributes: Readonly<Record<string, string | number>>, text = "") => {
  const pairs = Object.entries(attributes).map(([key, value]) => ` ${key}="${value}"`);
  return `<${name}${pairs.join("")}>${escaped(text)}</${name}>`;
};

const xOf = (panel: number, share: number) =>
  Math.round(MARGIN + LABEL_WIDTH + panel * PANEL_WIDTH + share * AXIS_WIDTH);

const axis = (panel: number, title: string, bottom: number) => [
  element("text", { x: xOf(panel, 0), y: TOP - 18, "font-weight": "bold" }, title),
  ...[0, 0.5, 1].flatMap((share) => {
    const x = xOf(panel, share);
    return [
      element("line", { x1: x, x2: x, y1: TOP - 8, y2: bottom, stroke: COLOURS.grid }),
      element("text", { x, y: bottom + 16, fill: COLOURS.muted, "text-anchor": "middle" }, `${share * 100}%`),
    ];
  }),
];

const whisker = (panel: number, y: number, rate: Rate, colour: string) => [
  element("line", { x1: xOf(panel, rate.low), x2: xOf(panel, rate.high), y1: y, y2: y, stroke: colour }),
  element("circle", { cx: xOf(panel, rate.hits / rate.trials), cy: y, r: 4, fill: colour }),
  element("text", { x: xOf(panel, 1) + 10, y: y + 4, fill: COLOURS.muted }, fraction(rate)),
];

const armLine = ({ arm, measures }: ArmRow, y: number) => {
  const colour = hasHooks(arm) ? COLOURS.hooks : COLOURS.bare;
  const marks = ({ key }: { key: OutcomeKey }, panel: number) =>
    measures ? whisker(panel, y, measures[key], colour) : [];
  return [element("text", { x: MARGIN + 12, y: y + 4, fill: colour }, arm), ...OUTCOMES.flatMap(marks)];
};

export const plotOf = ({ rows, scripted }: BenchSummary): string => {
  // A player's name is a line of its own, above its arms.
  const lines = rows.flatMap((row, index) => (row.player === rows[index - 1]?.player ? [row] : [row.player, row]));
  const bottom = TOP + lines.length * LINE;
  const height = bottom + 56;
  const caption = `Dots are rates, and whiskers are 95% Wilson intervals. ${scripted ? SCRIPTED_CAVEAT : ""}`;
  const drawn = lines.flatMap((line, index) => {
    const y = TOP + index * LINE + 6;
    if (typeof line !== "string") return armLine(line, y);
    return element("text", { x: MARGIN, y: y + 4, "font-weight": "bold" }, line);
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img" font-family="sans-serif" font-size="13">`,
    element("title", {}, "Solved tasks, false completions and false refusals for each agent and arm"),
    element("rect", { width: WIDTH, height, fill: "white" }),
    ...OUTCOMES.flatMap(({ title }, panel) => axis(panel, title, bottom)),
    ...drawn,
    element("text", { x: MARGIN, y: height - 14, fill: COLOURS.muted }, caption.trim()),
    "</svg>\n",
  ].join("\n");
};
