import * as Console from "effect/Console";
import { runDemo } from "../../demo/demo.ts";
import { beatLines, type Screen } from "../../demo/render.ts";
import { handler } from "../handler.ts";
import { printLines } from "../output.ts";

const MOST_COLUMNS = 120;

export const command = handler("demo", function* ({ host }) {
  const { isTTY, columns } = process.stdout;
  const screen: Screen = {
    columns: Math.min(columns || MOST_COLUMNS, MOST_COLUMNS),
    colour: isTTY && process.stdout.hasColors(),
  };
  yield* runDemo(host, (beat) => Console.log(beatLines(beat, screen).join("\n")));
  yield* printLines(["", "The throwaway project is gone. To guard one of your own, run `gravitas init` in it."]);
});
