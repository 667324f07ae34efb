// The words of a `cargo test` command, and the targets that they select.
const { dirname, join, sep } = require("node:path");

const TAKES_VALUE =
  /^(?:-[pjFZ]|--(?:package|exclude|test|bin|example|bench|features|jobs|target|target-dir|profile|manifest-path|color|config|message-format))$/;
const PICKS_TARGETS = /^--(?:lib|doc|all-targets|(?:test|bin|example)s?|bench(?:es)?)$/;
const PICKS_PACKAGES = /^(?:-p|--(?:package|workspace|all|exclude))$/;
const QUIET = /^(?:-q|--quiet)$/;
const RUNS_NO_TESTS = /^(?:-h|--help|--no-run|--list|--format(?:=.*)?)$/;
const PLURALS = { bin: "--bins", test: "--tests", example: "--examples", bench: "--benches" };

const matches = (glob, name) =>
  new RegExp(
    `^${glob
      .replace(/@.*/, "")
      .replace(/[^\w*-]/g, ".")
      .replaceAll("*", ".*")}$`,
  ).test(name);

const kindOf = ({ kind: [kind] }) => (kind in PLURALS || kind === "custom-build" ? kind : "lib");

const flagsIn = (words) => {
  const flags = [];
  for (const rest = [...words]; rest.length > 0;) {
    const word = rest.shift();
    const [, name = word, attached] = /^(--[\w-]+(?==)|-[pjFZ](?=.))=?(.*)/.exec(word) ?? [];
    const following = attached === undefined && TAKES_VALUE.test(name) ? rest.splice(0, 1) : [];
    flags.push({ name, value: attached ?? following[0], words: [word, ...following] });
  }
  return flags;
};

/** `undefined` unless the words run tests. */
const parseCargoTest = (words) => {
  const toolchain = words[0]?.startsWith("+") ? words.slice(0, 1) : [];
  const end = words.includes("--") ? words.indexOf("--") : words.length;
  const flags = flagsIn(words.slice(toolchain.length, end));
  const verb = flags.findIndex(({ name }) => !name.startsWith("-"));
  if (!/^t(?:est)?$/.test(flags[verb]?.name) || words.some((word) => RUNS_NO_TESTS.test(word))) return undefined;
  flags.splice(verb, 1);

  const wordsOf = (keeps) => flags.filter(({ name }) => keeps(name)).flatMap((flag) => flag.words);
  const valuesOf = (...names) => flags.filter(({ name }) => names.includes(name)).map(({ value }) => value ?? "");
  const has = (...names) => valuesOf(...names).length > 0;
  const isDropped = (name) => QUIET.test(name) || name === "--no-fail-fast";
  // A quiet run names no test that passes, so it is made quiet afterwards.
  const testing = (keeps, ...more) => [
    ...toolchain,
    "test",
    "--no-fail-fast",
    ...more,
    ...wordsOf((name) => !isDropped(name) && keeps(name)),
    ...words.slice(end).filter((word) => !QUIET.test(word)),
  ];

  const packagesIn = ({ packages, workspace_default_members: defaults }) => {
    const named = (flagNames, name) => valuesOf(...flagNames).some((glob) => matches(glob, name));
    if (has("--workspace", "--all")) return packages.filter(({ name }) => !named(["--exclude"], name));
    if (has("-p", "--package")) return packages.filter(({ name }) => named(["-p", "--package"], name));
    return packages.filter(({ id }) => defaults.includes(id));
  };

  const runsTarget = (target) => {
    const kind = kindOf(target);
    if (!flags.some(({ name }) => PICKS_TARGETS.test(name))) return target.test;
    if (has("--all-targets") || (has("--tests") && target.test)) return kind !== "custom-build";
    if (kind === "lib") return has("--lib");
    return (kind !== "test" && has(PLURALS[kind])) || valuesOf(`--${kind}`).some((glob) => matches(glob, target.name));
  };
  // A filter on names leaves the doc tests out too.
  const runsDocs = has("--doc") || !flags.some(({ name }) => PICKS_TARGETS.test(name) || !name.startsWith("-"));

  /** Features are named for the packages that the command selects, so with those it has to go on selecting them all. */
  const testingOne = (owner, picking) =>
    has("-F", "--features")
      ? testing((name) => !PICKS_TARGETS.test(name), ...picking)
      : testing((name) => !PICKS_TARGETS.test(name) && !PICKS_PACKAGES.test(name), "-p", owner.id, ...picking);

  const locating = wordsOf((name) => /^--(?:manifest-path|locked|offline|frozen)$/.test(name));
  return {
    isQuiet: words.some((word) => QUIET.test(word)),
    describing: [...toolchain, "metadata", "--no-deps", "--format-version=1", ...locating],
    whole: testing(() => true),
    packagesIn,
    runsDocs,
    runsTarget,
    testingOne,
  };
};

const isUnder = (folder, file) => file.startsWith(folder + sep);

/** The targets that a file is, or may be a module of. */
const targetsHolding = ({ targets, manifest_path }, file) => {
  const own = targets.filter((target) => target.src_path === file);
  if (own.length > 0) return own;
  const isInTests = isUnder(join(dirname(manifest_path), "tests"), file);
  const around = targets.filter((target) => isUnder(dirname(target.src_path), file));
  return around.filter((target) => kindOf(target) !== "custom-build" && (!isInTests || kindOf(target) === "test"));
};

module.exports = { isUnder, kindOf, parseCargoTest, targetsHolding };
