import { GO_RESULT } from "./runners.ts";

const MOST_LINES = 1000;

const keep = (lines: Array<string>, more: ReadonlyArray<string>) => {
  lines.push(...more);
  if (lines.length > 2 * MOST_LINES) lines.splice(0, lines.length - MOST_LINES);
};

/** Turns the lines of `go test -v` back into those of `go test`: only a test that failed, or never ended, shows its log. */
export const quietGoOutput = () => {
  const shown: Array<string> = [];
  const logs = new Map<string, Array<string>>();
  let current = shown;
  let isVerbose = false;

  const showUnended = () => {
    for (const log of logs.values()) keep(shown, log);
    logs.clear();
    current = shown;
  };

  const add = (line: string) => {
    const running = /^=== (?:RUN|PAUSE|CONT|NAME) +(\S*)/.exec(line)?.[1];
    const [, result, name = ""] = GO_RESULT.exec(line) ?? [];
    if (running !== undefined) {
      isVerbose = true;
      current = logs.get(running) ?? [];
      logs.set(running, current);
    } else if (result !== undefined) {
      if (result === "FAIL") keep(shown, [line, ...(logs.get(name) ?? [])]);
      logs.delete(name);
      current = shown;
    } else if (line !== "PASS") {
      if (/^(?:FAIL|ok {2})\t/.test(line)) showUnended();
      keep(current, [line]);
    }
  };

  /** `undefined` unless the output was that of `go test -v`. */
  const text = () => {
    showUnended();
    return isVerbose ? shown.join("\n") : undefined;
  };
  return { add, text };
};
