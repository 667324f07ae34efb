// The keys with which each runner's config chooses tests, or forgives their failure. All other keys are free.
import { wordsIn } from "../../scripts/steps.ts";
import type { Entry } from "./entries.ts";
import { settingsOfFlags } from "./flags.ts";
import { type Effect, EFFECTS, type Setting } from "./settings.ts";

/** Each pattern is for the end of an entry's keys, joined with dots, in lower case and without `-` and `_`. */
export interface RunnerKeys extends Partial<Record<Effect, RegExp>> {
  readonly tool: string;
  /** Switches that are on unless they are set. */
  readonly forgivesIfOff?: RegExp;
  /** Tables whose keys only look like those that matter. */
  readonly free?: RegExp;
}

const THRESHOLD = /(?:coveragethreshold|thresholds)\..+|checkcoverage|failunder/;

export const JEST: RunnerKeys = {
  tool: "jest",
  includes: /testmatch|testregex|roots|projects/,
  excludes:
    /testpathignorepatterns|modulepathignorepatterns|testnamepattern|testpathpatterns?|onlychanged|onlyfailures|changedsince|filter/,
  selects: /rootdir|runner|testrunner|testsequencer/,
  forgives: /passwithnotests|updatesnapshot|process\.exit/,
  forgivesIfOff: /testfailureexitcode/,
  demands: THRESHOLD,
  free: /transform|globals|reporters|modulenamemapper|testenvironmentoptions/,
};

export const VITEST: RunnerKeys = {
  tool: "vitest",
  includes: /include|projects|workspace|^/,
  excludes: /exclude|testnamepattern|changed|related|shard|project/,
  widens: /includesource|typecheck\.enabled/,
  selects: /root|dir|runner|typecheck\.only/,
  forgives:
    /passwithnotests|update|retry|allowonly|dangerouslyignoreunhandlederrors|onunhandlederror|ignoresourceerrors|process\.exit/,
  demands: new RegExp(`${THRESHOLD.source}|requireassertions`),
  free: /coverage(?!\.thresholds)|typecheck(?=\.(?:in|ex)clude)|deps|optimizedeps|server|benchmark|css|resolve|alias|build|plugins|esbuild|oxc|reporters?|cache|env|define|ssr/,
};

export const MOCHA: RunnerKeys = {
  tool: "mocha",
  includes: /spec|extension/,
  excludes: /grep|fgrep|invert|ignore|exclude/,
  widens: /recursive/,
  forgives: /dryrun|retries|passonfailingtestsuite|process\.exit/,
  demands: /forbidonly|forbidpending|failzero/,
};

/** Playwright, Cypress, AVA, Jasmine, Karma, WebdriverIO, tap and Bun. */
export const OTHER_RUNNER: RunnerKeys = {
  tool: "the runner",
  includes: /testmatch|testdir|specpattern|specs|specdir|specfiles|files|include|projects\.name|root/,
  excludes: /testignore|grep|grepinvert|shard\.\w+|excludespecpattern|exclude|match|only|pathignorepatterns/,
  forgives:
    /retries(?:\.runmode)?|retry|specfileretries|ignoresnapshots|updatesnapshots|maxdiffpixel\w+|passwithnotests|process\.exit/,
  forgivesIfOff: /failwithoutassertions|failon\w+/,
  demands: /forbidonly|failonflakytests|coveragethreshold/,
  free: /use|webserver|reporter|env|coverage\w*reporter/,
};

export const COVERAGE: RunnerKeys = {
  tool: "coverage",
  demands: /checkcoverage|failunder|lines|branches|functions|statements|100/,
  free: /watermarks/,
};

export const NODE: RunnerKeys = {
  tool: "node",
  excludes: /test(?:only|namepattern|skippattern|shard)/,
  forgives: /testupdatesnapshots/,
};

export const PYTEST: RunnerKeys = {
  tool: "pytest",
  includes: /testpaths|python(?:files|classes|functions)/,
  excludes: /norecursedirs/,
  forgives: /reruns|retries/,
  demands: /xfailstrict|strictxfail/,
};

export const CARGO: RunnerKeys = {
  tool: "cargo",
  includes: /workspace\.defaultmembers/,
  widens: /workspace\.members/,
  excludes: /workspace\.exclude|test\.requiredfeatures/,
  selects: /target\..+\.runner|alias\.(?:t|test\w*|nextest)/,
  forgivesIfOff:
    /autotests|test|doctest|(?:lib|bin)\.harness|profile\.(?:test|dev)\.(?:debugassertions|overflowchecks)/,
  free: /metadata|(?:dev|build)?dependencies|features|example|bench/,
};

export const NEXTEST: RunnerKeys = { tool: "nextest", excludes: /defaultfilter/, forgives: /retries(?:\.count)?/ };

const TEST_PLUGIN = String.raw`maven(?:surefire|failsafe)plugin\..*`;

export const MAVEN: RunnerKeys = {
  tool: "Maven",
  includes: new RegExp(`${TEST_PLUGIN}(?:include|suitexmlfile)`),
  excludes: new RegExp(String.raw`(?:${TEST_PLUGIN}|properties\.)(?:exclude|test|groups|excludedgroups|excludesfile)`),
  widens: /modules\.module/,
  selects: new RegExp(`testsourcedirectory|${TEST_PLUGIN}phase`),
  forgives: new RegExp(
    String.raw`${TEST_PLUGIN}skip(?:exec)?|skiptests|skipits|maven\.test\.(?:skip(?:\.exec)?|failure\.ignore)|testfailureignore|rerunfailingtestscount`,
  ),
  forgivesIfOff: new RegExp(`${TEST_PLUGIN}enableassertions`),
};

export const TESTNG: RunnerKeys = {
  tool: "TestNG",
  includes: /(?:class|package|include)\.name/,
  excludes: /exclude\.name/,
};

export const PHPUNIT: RunnerKeys = {
  tool: "PHPUnit",
  includes: /testsuite\.(?:directory|file)|include\.group/,
  excludes: /exclude(?:\.group)?|defaulttestsuite/,
  selects: /directory\.(?:suffix|prefix)/,
  demands: /failon\w+/,
  free: /coverage|source|filter|logging|php/,
};

export const isOff = (value: string): boolean => /^(?:false|0|none|null|undefined|missing|)$/i.test(value);

export const plainKeys = ({ keys }: Entry): string => keys.join(".").toLowerCase().replace(/[-_]/g, "");

const endsWith = (keys: string, pattern: RegExp | undefined) =>
  pattern !== undefined && new RegExp(String.raw`(?:^|\.)(?:${pattern.source})$`).test(keys);

export const runnerSettings = (table: RunnerKeys, entries: ReadonlyArray<Entry>): Array<Setting> =>
  entries.flatMap((entry): Array<Setting> => {
    const keys = plainKeys(entry);
    if (table.free && new RegExp(String.raw`(?:^|\.)(?:${table.free.source})\.`).test(keys)) return [];
    const name = `${table.tool}'s "${entry.keys.at(-1) ?? "projects"}"`;
    if (endsWith(keys, table.forgivesIfOff)) {
      return [{ name, effect: "forgives", values: entry.values.filter((value) => /^(?:false|0)$/.test(value)) }];
    }
    const effect = EFFECTS.find((each) => endsWith(keys, table[each]));
    const isSwitch = effect === "forgives" || effect === "demands";
    const isUnset = (value: string) => (isSwitch ? isOff(value) : /^(?:false|null|undefined|)$/.test(value));
    const values = entry.values.filter((value) => !isUnset(value) && !(effect === "selects" && /^\.\/?$/.test(value)));
    return effect ? [{ name, effect, values }] : [];
  });

/** In an INI file, each of pytest's lists is words. */
export const pytestSettings = (entries: ReadonlyArray<Entry>): Array<Setting> => {
  const split = entries.map((entry) => ({ ...entry, values: entry.values.flatMap(wordsIn) }));
  const valuesAt = (key: string, from: ReadonlyArray<Entry>) =>
    from.flatMap(({ keys, values }) => (keys.at(-1) === key ? values : []));
  const written = valuesAt("addopts", entries);
  // In a list, the word after `-k` is whole.
  const options = written.flatMap((value, index) =>
    /^-[km]$/.test(written[index - 1] ?? "") ? [value] : wordsIn(value),
  );
  const errors = valuesAt("filterwarnings", entries).filter((value) => value === "error");
  return [
    ...runnerSettings(PYTEST, split),
    ...settingsOfFlags("pytest", options),
    { name: `pytest's "filterwarnings"`, effect: "demands", values: errors },
  ];
};
