import * as Yaml from "effect/encoding/Yaml";
import * as Result from "effect/Result";

const faultIn = (text: string) =>
  Result.match(Yaml.parse(text), { onSuccess: () => "", onFailure: ({ message }) => message });

/** The parser gives no line for a fault in brackets or an alias. It is the first line by which that fault shows. */
const lineOf = (fault: string, text: string): number => {
  const lines = text.split("\n");
  let [without, within] = [0, lines.length];
  while (within - without > 1) {
    const middle = Math.floor((without + within) / 2);
    if (faultIn(lines.slice(0, middle).join("\n")) === fault) within = middle;
    else without = middle;
  }
  return within;
};

/** The `reason` for a failure may quote the text. */
export const parseYaml = (text: string) =>
  Result.mapError(Yaml.parse(text), ({ message }) => ({
    line: lineOf(message, text),
    reason: message.replace(/ at (?:line|flow offset) \d+/g, ""),
  }));
