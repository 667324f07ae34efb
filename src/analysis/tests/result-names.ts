// From the name that a runner reports to the test as it is written.
import { addTo } from "./outline.ts";
import type { WrittenTest } from "./suite.ts";

/** `${n}`, `#{n}`, `%d` and `$name` in a title. */
const PLACEHOLDER = /[$#]\{[^}]*\}|%[sdifjop#$]|\$[\w.]+/;
const SEPARATOR = /[\s>›:./#$]/;

/** Go writes spaces as underscores. */
const plain = (name: string) => name.replace(/[\s_]+/g, " ").trim();

/** Where a title begins in a reported name that ends with it. Negative when the name does not. */
const startOf = (title: string, reported: string): number => {
  const [first = "", ...rest] = plain(title).split(PLACEHOLDER);
  const last = rest.pop();
  let end = reported.length;
  if (last !== undefined) {
    if (!reported.endsWith(last)) return -1;
    end -= last.length;
    for (const piece of rest.reverse()) {
      end = reported.slice(0, end).lastIndexOf(piece);
      if (end < 0) return -1;
    }
    return reported.slice(0, end).lastIndexOf(first);
  }
  const start = end - first.length;
  return reported.endsWith(first) && (start === 0 || SEPARATOR.test(reported.charAt(start - 1))) ? start : -1;
};

/** How much of a reported name a test accounts for. Negative when it is not that test. */
const fitOf = ({ name, groups, declared }: WrittenTest, reported: string): number => {
  const title = declared.isComputed ? "%s" : name;
  const start = startOf(title, reported);
  if (start < 0) return -1;
  const fixedLength = (text: string) => plain(text).split(PLACEHOLDER).join("").length;
  const above = PLACEHOLDER.test(title) ? reported : reported.slice(0, start);
  const named = groups.filter((group) => above.includes(plain(group).split(PLACEHOLDER)[0] ?? ""));
  // A title that is all placeholder fits any name, so its groups must fit too.
  if (fixedLength(title) === 0 && named.length < groups.length) return -1;
  const missing = groups.length - named.length;
  return Math.max(0, fixedLength(title) + fixedLength(named.join("")) - missing / 10);
};

/** The name itself, then without its parameters, then without each subtest or case in turn. */
const shorterForms = (reported: string): Array<string> => {
  const forms = [reported];
  const add = (form: string) => form !== forms.at(-1) && form !== "" && forms.push(form);
  add(reported.replace(/^([\w.:/ >-]+?)(?:\[.*\]| ?\(.*| with data set .*|#\d+)$/s, "$1"));
  const unittest = /^(\w+) \(([\w.]+)\)/.exec(reported);
  if (unittest) forms.splice(1, 0, `${unittest[2]?.replace(/\.test\w*$/, "")}.${unittest[1]}`);
  for (const { index } of [...(forms.at(-1) ?? "").matchAll(/\/|::| > /g)].reverse()) add(reported.slice(0, index));
  return forms;
};

/** By a test's title. Those with a placeholder may fit any name, and are listed under none. */
type Index = Map<string | undefined, Array<WrittenTest>>;

const indexes = new WeakMap<ReadonlyArray<WrittenTest>, Index>();

const candidatesFor = (tests: ReadonlyArray<WrittenTest>, reported: string): Array<WrittenTest> => {
  const index: Index = indexes.get(tests) ?? new Map();
  if (!indexes.has(tests)) {
    const isTemplate = ({ name, declared }: WrittenTest) => declared.isComputed || PLACEHOLDER.test(name);
    for (const test of tests) addTo(index, isTemplate(test) ? undefined : plain(test.name), test);
    indexes.set(tests, index);
  }
  const endings = reported.split("").flatMap((letter, at) => (SEPARATOR.test(letter) ? [reported.slice(at + 1)] : []));
  return [reported, ...endings, undefined].flatMap((title) => index.get(title) ?? []);
};

export const findWritten = (tests: ReadonlyArray<WrittenTest>, resultName: string): WrittenTest | undefined => {
  for (const form of shorterForms(resultName).map(plain)) {
    let best: { test: WrittenTest; fit: number } | undefined;
    for (const test of candidatesFor(tests, form)) {
      const fit = fitOf(test, form);
      if (fit > (best?.fit ?? -1)) best = { test, fit };
    }
    if (best) return best.test;
  }
  return undefined;
};
