// The words of a `go test` command.

const BUILD_FLAGS = "mod|modfile|overlay|tags";
const TAKES_VALUE = new RegExp(
  `^(?:${BUILD_FLAGS}|C|o|p|exec|vet|pgo|pkgdir|toolexec|compiler|buildmode|installsuffix|(?:asm|gc|gccgo|ld)flags|` +
    "bench|benchtime|count|cover(?:mode|pkg|profile)|cpu|fuzz\\w*|list|outputdir|parallel|run|shuffle|skip|timeout|trace|" +
    "(?:block|cpu|mem|mutex)profile(?:rate|fraction)?)$",
);
const SWITCH = /^(?:[acnvx]|asan|benchmem|buildvcs|cover|failfast|fullpath|json|msan|race|short|trimpath|work)$/;
const RUNS_NO_TESTS = /^(?:c|n|h|help|list|fuzz)$/;

const nameOf = (word) => /^--?(?:test\.)?([^=]+)/.exec(word)?.[1];

/** `undefined` unless the words run tests. */
exports.parseGoTest = (words) => {
  const before = [];
  const rest = [...words];
  // `-C DIR` has to be the first flag, before or after the verb.
  const takeFolder = () =>
    nameOf(rest[0] ?? "") === "C" && before.push(...rest.splice(0, rest[0].includes("=") ? 1 : 2));
  takeFolder();
  if (rest.shift() !== "test") return undefined;
  takeFolder();

  const [flags, packages] = [[], []];
  // After a flag that `go` does not know, the words are for the tests.
  let isListOpen = true;
  while (rest.length > 0 && !/^(?:--?args|--)$/.test(rest[0])) {
    const word = rest.shift();
    const name = nameOf(word);
    if (name === undefined && isListOpen) packages.push(word);
    else
      flags.push({
        name,
        words: TAKES_VALUE.test(name) && !word.includes("=") ? [word, ...rest.splice(0, 1)] : [word],
      });
    if (name !== undefined) isListOpen &&= packages.length === 0 && (TAKES_VALUE.test(name) || SWITCH.test(name));
  }
  if (flags.some(({ name }) => RUNS_NO_TESTS.test(name))) return undefined;

  const wordsOf = (keeps) => flags.filter(({ name }) => keeps(name ?? "")).flatMap((flag) => flag.words);
  const isBuildFlag = (name) => new RegExp(`^(?:${BUILD_FLAGS}|race)$`).test(name);
  return {
    packages,
    has: (wanted) => wordsOf((name) => name === wanted).some((word) => !word.endsWith("=false")),
    listing: (format) => [...before, "list", "-e", "-f", format, ...wordsOf(isBuildFlag), ...packages],
    testing: (chosen, dropped) => [
      ...before,
      "test",
      "-json",
      ...chosen,
      ...wordsOf((name) => !dropped.test(name)),
      ...rest,
    ],
  };
};
