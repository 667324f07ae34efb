// What `prove` costs beside the tests that it runs, and what its trials cost beside mutation testing.
import assert from "node:assert/strict";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { nodeModules } from "../../test/external/runners/programs.js";
import { HOSTS } from "./harness/agent.js";
import { scratch, sourceTree } from "./harness/scratch.js";
import { CHANGED_SOURCE, CHANGED_TEST, CHANGES, RELATED_TESTS, RUNNERS, shopFiles } from "./harness/shop.js";

const PACKAGES = { "@stryker-mutator/core": "9.6.1", "@stryker-mutator/vitest-runner": "9.6.1", vitest: "4.1.12" };

/** Stryker at its quickest: only the tests that cover a mutant, and no copy of the tree. */
const STRYKER = {
  testRunner: "vitest",
  coverageAnalysis: "perTest",
  vitest: { related: true },
  inPlace: true,
  disableTypeChecks: false,
  reporters: ["clear-text"],
};

const SMALL_AREAS = 3;
const LARGE_FILES = 20_000;
const LONG_SUITE_MS = 15_500;
const ONE_ROUND = { runs: 1, warmUp: 0 };

const openShop = (runner, areas, otherFiles) => {
  const files = shopFiles(runner, areas);
  const shop = scratch({ ...files, ...sourceTree(otherFiles) });
  if (runner === "Vitest") symlinkSync(nodeModules(PACKAGES), join(shop.root, "node_modules"));
  shop.gravitas(["init", "--host", "antigravity"]);
  shop.commit();

  let tasks = 0;
  const session = () => `task-${tasks}`;
  const gravitas = (args, codes) => shop.gravitas(args, { env: { ANTIGRAVITY_CONVERSATION_ID: session() }, codes });
  const undo = () => [CHANGED_SOURCE, CHANGED_TEST].forEach((path) => shop.write(path, files[path]));
  const apply = ({ source, editTests }) => {
    shop.write(CHANGED_SOURCE, source);
    shop.write(CHANGED_TEST, editTests(files[CHANGED_TEST]));
  };

  /** One shell call of the agent's, between its two hooks. */
  const hooked = (command, act) => {
    const host = HOSTS["claude-code"];
    const deliver = (event, stdout) => {
      const payload = host.payload(event, { ...shop, session: session() }, command, host.shell(command));
      const input = JSON.stringify({ ...payload, tool_response: { stdout } });
      shop.gravitas(["hook", "claude-code", event], { input, env: { GRAVITAS_SERVICE: "off" } });
    };
    deliver("PreToolUse");
    deliver("PostToolUse", act());
  };

  return {
    ...shop,
    hooked,
    undo,
    apply,
    /** In a new session, so that no evidence is left from an earlier round. */
    work: (change) => {
      undo();
      tasks += 1;
      gravitas(["task", "start", "Change shipping", "--scope", "lib", "--scope", "test"]);
      apply(change);
    },
    prove: (code) => JSON.parse(gravitas(["prove", "--json"], [code])),
    test: (paths, code = 0) => shop.run(["npm", "test", "--", ...paths], { codes: [code] }),
    /** The first trial waits for the copy, so this includes that wait. */
    trialsMs: () =>
      readFileSync(join(shop.root, ".gravitas/sessions", session(), "events.jsonl"), "utf8")
        .trimEnd()
        .split("\n")
        .map((line) => JSON.parse(line))
        .findLast(({ type }) => type === "TrialsRan").durationMs,
  };
};

const bareSuite = (shop) => ({ name: "bare suite", before: shop.undo, run: () => shop.test([]) });

/** A proof that ends otherwise throws, so that a wrong answer is never timed as a fast one. */
const proving = (shop, change, trialTimes = []) => ({
  name: "prove",
  before: () => shop.work(change),
  run: () => {
    const { backing, untested } = shop.prove(0);
    assert.deepEqual([backing, untested.length > 0], ["shown", change === CHANGES.unreached]);
    trialTimes.push(shop.trialsMs());
  },
});

const provingAfterOwnRun = (shop, change) => ({
  name: "prove",
  before: () => {
    shop.work(change);
    shop.hooked("npm test", () => shop.test([]));
  },
  run: () => {
    const { backing, runs } = shop.prove(0);
    assert.deepEqual([backing, runs], ["shown", []]);
  },
});

const changedRanges = (shop) =>
  Array.from(
    shop.git("diff", "--unified=0", "--", CHANGED_SOURCE).matchAll(/^@@ \S+ \+(\d+)(?:,(\d+))?/gm),
    ([, from, count = 1]) => `${CHANGED_SOURCE}:${from}-${Number(from) + Number(count) - 1}`,
  );

const mutating = (shop, change) => {
  const config = join(shop.base, "stryker.json");
  writeFileSync(config, JSON.stringify(STRYKER));
  let ranges;
  return {
    name: "Stryker",
    before: () => {
      shop.apply(change);
      ranges = changedRanges(shop).join(",");
    },
    run: () => assert.match(shop.run(["node_modules/.bin/stryker", "run", config, "--mutate", ranges]), /killed [1-9]/),
  };
};

const median = (values) => values.toSorted((a, b) => a - b)[Math.ceil(values.length / 2) - 1];

const ratioRow = (bench, name, [subject, baseline], atMost) => {
  const detail = [subject, baseline].map((side) => `${side.name} ${Math.round(side.median)} ms`).join(", ");
  bench.figure(name, subject.median / baseline.median, "x", { detail, atMost });
};

const trialsRow = (bench, title, trialTimes, stryker) =>
  ratioRow(bench, `${title}: trials against Stryker`, [{ name: "trials", median: median(trialTimes) }, stryker], 1 / 3);

const breakingRow = (bench, title, shop) => {
  const prove = {
    name: "prove",
    before: () => shop.work(CHANGES.breaking),
    run: () => assert.match(JSON.stringify(shop.prove(1).gaps), /three kilos/),
  };
  const alone = {
    name: "related tests",
    before: () => shop.apply(CHANGES.breaking),
    run: () => shop.test(RELATED_TESTS, 1),
  };
  return bench.cost(`${title}: a break against its tests alone`, prove, alone, { atMost: 3, runs: 3, warmUp: 1 });
};

/** How many areas make a long suite on this machine. */
const areasOfLongSuite = async (bench, small) => {
  const oneArea = { name: "one area", before: small.undo, run: () => small.test(RELATED_TESTS) };
  const [one, all] = await bench.time([oneArea, bareSuite(small)], { runs: 3, warmUp: 1 });
  const eachMs = Math.max(all.median - one.median, one.median) / (SMALL_AREAS - 1);
  return 1 + Math.ceil((LONG_SUITE_MS - one.median) / eachMs);
};

const smallTrialRows = async (bench, shop) => {
  for (const change of [CHANGES.fix, CHANGES.feature]) {
    const trialTimes = [];
    const [, stryker] = await bench.time([proving(shop, change, trialTimes), mutating(shop, change)], ONE_ROUND);
    trialsRow(bench, `Vitest, small, ${change.title}`, trialTimes, stryker);
  }
};

/** The fix's proof also gives the time of its trials, so that Stryker's row costs no further run of a long suite. */
const wholeProofRows = async (bench, runner, shop) => {
  const { fix, feature, unreached } = CHANGES;
  const hasPeer = runner === "Vitest";
  const trialTimes = [];
  const last = hasPeer ? mutating(shop, fix) : proving(shop, unreached);
  const sides = [
    bareSuite(shop),
    proving(shop, fix, trialTimes),
    proving(shop, feature),
    last,
    provingAfterOwnRun(shop, fix),
  ];
  const [bare, ofFix, ofFeature, ofLast, afterOwnRun] = await bench.time(sides, ONE_ROUND);

  const row = ({ title }, proof, atMost) =>
    ratioRow(bench, `${runner}, large, ${title}: proof against suite`, [proof, bare], atMost);
  row(fix, ofFix, 1.25);
  row(feature, ofFeature, 1.25);
  row({ title: "after the agent's own run" }, afterOwnRun, 0.25);
  if (hasPeer) trialsRow(bench, `${runner}, large, ${fix.title}`, trialTimes, ofLast);
  else row(unreached, ofLast);
};

export default async (bench) => {
  for (const runner of Object.keys(RUNNERS)) {
    const small = openShop(runner, SMALL_AREAS, 0);
    await breakingRow(bench, `${runner}, small`, small);
    if (runner === "Vitest") await smallTrialRows(bench, small);

    const large = openShop(runner, await areasOfLongSuite(bench, small), LARGE_FILES);
    await breakingRow(bench, `${runner}, large`, large);
    await wholeProofRows(bench, runner, large);
  }
};
