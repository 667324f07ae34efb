import * as Arr from "effect/Array";
import * as Predicate from "effect/Predicate";

/** Each value is as JavaScript would write it, since JSON has no `NaN` or `-0`. */
type ByReason = Readonly<Record<string, string>>;

const json = (value: unknown): string => JSON.stringify(value);

const aroundNumber = (seed: number): ByReason => {
  const decimals = /\.(\d+)$/.exec(String(seed))?.[1]?.length ?? 0;
  const stepped = (steps: number) => String(Number((seed + steps / 10 ** decimals).toFixed(decimals + 1)));
  return {
    "just below": stepped(-1),
    "the boundary itself": String(seed),
    "half-way, where rounding decides": stepped(0.5),
    "just above": stepped(1),
    zero: "0",
    one: "1",
    negative: "-1",
    "negative zero": "-0",
    "a sum that binary fractions miss": String(0.1 + 0.2),
    "past a signed 32-bit integer": String(2 ** 31),
    "past the integers that a double holds exactly": String(2 ** 53),
    "not a number": "NaN",
    infinite: "Infinity",
  };
};

const aroundString = (seed: string): ByReason => ({
  empty: '""',
  "only white space": json(" \t"),
  padded: json(` ${seed} `),
  "in the other case": json(seed === seed.toUpperCase() ? seed.toLowerCase() : seed.toUpperCase()),
  "one character short": json(Array.from(seed).slice(0, -1).join("")),
  "one character over": json(`${seed}x`),
  "a Windows line end": json(`${seed}\r\n`),
  "a combining accent": '"e\\u0301"',
  "two UTF-16 units for one character": json("😀"),
  "quotes and markup": json(`'"<&\\`),
  "a NUL": json("\0"),
  "very long": '"x".repeat(65536)',
});

const DATES: ByReason = {
  "a leap day": '"2024-02-29"',
  "a day that does not exist": '"2023-02-29"',
  "the last instant of a year": '"2024-12-31T23:59:59.999Z"',
  "another day in UTC": '"2024-01-01T00:30:00+14:00"',
  "an hour that New York skips": '"2024-03-10T02:30:00"',
  "before the Unix epoch": '"1969-12-31"',
  "past 32-bit Unix time": '"2038-01-19T03:14:08Z"',
};

const aroundList = (seed: ReadonlyArray<unknown>): ByReason => {
  const [item = 0] = seed;
  return {
    empty: "[]",
    "one item": json([item]),
    "a duplicate": json([item, ...seed]),
    reversed: json(seed.toReversed()),
    "a missing item": json([...seed, null]),
    "very long": `Array(100000).fill(${json(item)})`,
  };
};

const MOST_KEYS = 10;

const aroundObject = (seed: Readonly<Record<string, unknown>>): ByReason => ({
  empty: "{}",
  ...Object.fromEntries(
    Object.keys(seed)
      .slice(0, MOST_KEYS)
      .flatMap((key) => [
        [`without ${key}`, json({ ...seed, [key]: undefined })],
        [`${key} is null`, json({ ...seed, [key]: null })],
      ]),
  ),
  "an unknown key": json({ ...seed, unexpected: true }),
  "a key that objects inherit": json({ ...seed, constructor: "x" }),
});

const around = (seed: unknown): [kind: string, ByReason] => {
  if (typeof seed === "number") return ["number", aroundNumber(seed)];
  if (typeof seed === "string") return /^\d{4}-\d\d-\d\d/.test(seed) ? ["date", DATES] : ["string", aroundString(seed)];
  if (Array.isArray(seed)) return ["list", aroundList(seed)];
  if (Predicate.isObject(seed)) return ["object", aroundObject(seed)];
  return ["value", { true: "true", false: "false", "a string that is truthy": '"false"' }];
};

/** One seed of each kind, for when none is given. */
export const SAMPLE_SEEDS = [0, "a", "2024-01-01", [1, 2], { id: 1 }];

/** Values worth testing around a typical value or a limit. Each appears once, under the first reason for it. */
export const edgeCases = (seed: unknown) => {
  const [kind, byReason] = around(seed);
  const cases = Object.entries({ ...byReason, absent: "null" }).map(([why, value]) => ({ value, why }));
  return { kind, seed, cases: Arr.dedupeWith(cases, (one, other) => one.value === other.value) };
};
