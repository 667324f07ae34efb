// Shows that something long is still at work.
import { plural, printable } from "../domain/text.ts";

export interface Work {
  /** Such as "Still running test". */
  readonly what: string;
  /** In milliseconds. */
  readonly since: number;
  readonly testsDone?: () => number;
}

/** The seconds after which a log gets a line. After the last, it gets one each time that long has gone by again. */
const LOGGED_AFTER = [5, 15, 30, 60, 120];

/** How many lines are due in a log after this long. A model reads them, so they grow rare. */
export const linesDue = (seconds: number): number => {
  const longest = Math.max(...LOGGED_AFTER);
  return LOGGED_AFTER.filter((mark) => mark <= seconds).length + Math.max(0, Math.floor(seconds / longest) - 1);
};

export const workLine = ({ what, testsDone }: Work, seconds: number): string => {
  const done = testsDone?.() ?? 0;
  return `${what} (${Math.floor(seconds)} s${done > 0 ? `, ${plural(done, "test")} done` : ""})`;
};

const CLEAR_LINE = "\r\u001b[2K";

/** The one line that is drawn over and over, if stderr is a terminal. */
export const terminalLine = () => {
  const { stderr, env } = process;
  if (!stderr.isTTY || env.TERM === "dumb") return undefined;
  let isDrawn = false;
  return {
    draw: (line: string) => {
      isDrawn = true;
      // A line that wraps could not be cleared.
      stderr.write(CLEAR_LINE + printable(line).slice(0, (stderr.columns || 80) - 1));
    },
    clear: () => {
      if (isDrawn) stderr.write(CLEAR_LINE);
      isDrawn = false;
    },
  };
};
