// The few tests that a change most likely concerns. A miss costs only time, so this guesses and reads little.
import * as Arr from "effect/Array";
import { escape as escapeRegExp } from "effect/RegExp";
import { posix } from "node:path";
import { isRecordedOutput, isTestFile } from "../analysis/weakening/test-files.ts";
import { familyOf, importsIn, moduleOf, refersTo } from "./imports.ts";
import { namesakesOf, sharedFolders, stemOf } from "./ranking.ts";
import { folderOf, folderWith, holdsTests, isConftest, type Sources } from "./sources.ts";

const WEIGHTS = { changed: 100, owner: 8, namesake: 6, mention: 4, importer: 3, neighbour: 1 };

/** Beside the tests that changed. */
const MOST_TESTS = 12;
/** So many tests are never too many, even if they are the whole suite. */
const FEW = 3;
const MOST_HOPS = 4;
const MOST_FILES_A_HOP = 50;
const MOST_NAMES = 50;

const COMMON_WORD =
  /^(?:.{1,2}|__\w+__|add|constructor|data|default|error|get|index|init|key|main|name|new|options|run|set|setup|string|test|type|value)$/i;

/** Those of `candidates` that import the file itself. */
const importersOf = (path: string, candidates: ReadonlyArray<string>, sources: Sources): Array<string> => {
  const module = moduleOf(path);
  const [name, folder] = [posix.basename(module), folderOf(path)];
  // A folder's entry is imported from inside that folder as `..`, which does not name it.
  const isEntry = name !== stemOf(path);
  return candidates.filter((candidate) => {
    const text = sources.textOf(candidate);
    const mayImport = text.includes(name) || (isEntry && candidate.startsWith(folder));
    return mayImport && importsIn(text, candidate).some((each) => refersTo(each, module));
  });
};

/** The tests that a snapshot, a fixture or a `conftest.py` belongs to. */
export const ownersOf = (path: string, tests: ReadonlyArray<string>, sources: Sources): Array<string> => {
  if (isConftest(path)) return tests.filter((test) => test.startsWith(folderOf(path)) && test.endsWith(".py"));
  if (familyOf(path) >= 0 && !/fixture|testdata/i.test(path)) return [];
  const home = /^(.*?)(?:__snapshots__|snapshots|testdata)\//.exec(path)?.[1];
  const beside = tests.filter((test) => folderOf(test) === (home ?? folderOf(path)));
  const recorders = isRecordedOutput(path) ? beside.filter((test) => path.includes(`/${stemOf(test)}`)) : [];
  if (recorders.length > 0) return recorders;
  const naming = (name: string) => tests.filter((test) => sources.textOf(test).includes(name));
  const byName = naming(posix.basename(path));
  if (byName.length > 0) return byName;
  if (home !== undefined) return beside;
  return /fixture|(?:^|\/)tests?\/./i.test(path) ? naming(posix.basename(folderOf(path))) : [];
};

/** Go and Rust tests see their package or crate without importing it. */
const neighboursOf = (path: string, tests: ReadonlyArray<string>, sources: Sources): Array<string> => {
  if (path.endsWith(".go")) return tests.filter((test) => folderOf(test) === folderOf(path));
  const crate = folderWith("Cargo.toml", path, sources);
  return tests.filter((test) => folderWith("Cargo.toml", test, sources) === crate);
};

const mentioning = (names: ReadonlyArray<string>, tests: ReadonlyArray<string>, sources: Sources) => {
  const ownNames = names.map((name) => name.split(/[.:#]/).at(-1) ?? "").filter((name) => name !== "");
  return Arr.dedupe(ownNames.filter((name) => !COMMON_WORD.test(name)).slice(0, MOST_NAMES)).map((name) => {
    const word = new RegExp(`(?<![\\w$])${escapeRegExp(name)}(?![\\w$])`);
    return tests.filter((test) => sources.textOf(test).includes(name) && word.test(sources.textOf(test)));
  });
};

/** The tests of the nearest files that import one of `changed`, and have any. */
const testsOfUsers = (changed: ReadonlyArray<string>, tests: ReadonlyArray<string>, sources: Sources) => {
  const families = new Set(changed.map(familyOf));
  const isTest = new Set(tests);
  let unseen = sources.paths.filter((path) => families.has(familyOf(path)) && !isTest.has(path));
  let users = changed;
  const groups: Array<Array<string>> = [];
  for (let hop = 0; hop < MOST_HOPS && users.length > 0 && groups.length === 0; hop += 1) {
    const found = new Set(users.flatMap((path) => importersOf(path, unseen, sources)));
    unseen = unseen.filter((path) => !found.has(path));
    users = [...found].slice(0, MOST_FILES_A_HOP);
    const ofUsers = users.flatMap((path) => [
      namesakesOf(path, tests),
      path.endsWith(".go") ? neighboursOf(path, tests, sources) : importersOf(path, tests, sources),
    ]);
    groups.push(...ofUsers.filter((group) => group.length > 0));
  }
  return groups;
};

/** Best guess first. `names` are the functions that changed. */
export const nearTestsIn = (sources: Sources, changed: ReadonlyArray<string>, names: ReadonlyArray<string>) => {
  const rust = changed.filter((path) => path.endsWith(".rs"));
  const ofCrates = rust.length === 0 ? [] : sources.paths.filter((path) => path.endsWith(".rs"));
  const crateFiles = new Set(rust.flatMap((path) => neighboursOf(path, ofCrates, sources)));
  const suite = sources.paths.filter(
    (path) => (path.endsWith(".rs") ? crateFiles.has(path) : isTestFile(path)) && holdsTests(path, sources),
  );
  const changedTests = changed.filter((path) => sources.has(path) && holdsTests(path, sources));
  const others = changed.filter((path) => !isTestFile(path) || !changedTests.includes(path));
  const code = others.filter((path) => familyOf(path) >= 0);
  const families = new Set(code.map(familyOf));
  const kin = suite.filter((test) => families.has(familyOf(test)));

  const scores = new Map(changedTests.map((path) => [path, WEIGHTS.changed]));
  /** What most tests have in common, such as a barrel file or an everyday name, singles out none of them. */
  const crowds: Array<ReadonlyArray<string>> = [];
  const credit = (weight: number) => (group: ReadonlyArray<string>) => {
    const isCrowd = group.length > MOST_TESTS || (group.length > FEW && group.length > suite.length / 2);
    if (isCrowd) crowds.push(group);
    else for (const test of group) scores.set(test, (scores.get(test) ?? 0) + weight);
  };

  others.map((path) => ownersOf(path, suite, sources)).forEach(credit(WEIGHTS.owner));
  code.map((path) => namesakesOf(path, kin)).forEach(credit(WEIGHTS.namesake));
  mentioning(names, kin, sources).forEach(credit(WEIGHTS.mention));
  code.map((path) => importersOf(path, kin, sources)).forEach(credit(WEIGHTS.importer));
  // Go runs a package's tests together, so they are never a crowd.
  for (const path of code.filter((each) => each.endsWith(".go"))) {
    for (const test of neighboursOf(path, kin, sources)) credit(WEIGHTS.neighbour)([test]);
  }
  if (scores.size + crowds.length === 0 && kin.length > 0) {
    testsOfUsers(code, kin, sources).forEach(credit(WEIGHTS.importer));
    crowds.push(kin.filter((test) => crateFiles.has(test)));
  }
  const isGuess = scores.size === 0;
  if (isGuess) for (const test of crowds.flat()) credit(WEIGHTS.neighbour)([test]);

  const closeness = (test: string) => Math.max(...changed.map((path) => sharedFolders(path, test)));
  return Array.from(scores, ([test, score]) => ({ test, score, closeness: closeness(test) }))
    .sort((one, other) => other.score - one.score || other.closeness - one.closeness)
    .slice(0, isGuess ? FEW : changedTests.length + MOST_TESTS)
    .map(({ test }) => test);
};
