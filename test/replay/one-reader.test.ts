// Whatever happens to a ledger and its anchor, every way of reading it finds the same lines that count.
import * as Effect from "effect/Effect";
import fc from "fast-check";
import * as fs from "node:fs";
import { expect, test } from "vitest";
import { checkRecord } from "../../src/ci/records.ts";
import { besideAnchor } from "../../src/ledger/anchor.ts";
import { AfterAnswer, append } from "../../src/ledger/append.ts";
import { foldFile, foldLines } from "../../src/ledger/fold.ts";
import { ledgerPath } from "../../src/ledger/layout.ts";
import { chain, GENESIS } from "../../src/ledger/chain.ts";
import { linesOf } from "../../src/ledger/lines.ts";
import { readLedger } from "../../src/ledger/read.ts";
import { chainStatusOf } from "../../src/ledger/scan.ts";
import { readLocalCopy } from "../../src/mirror/local-copy.ts";
import { nodePlatform } from "../../src/platform/node.ts";
import { judge } from "../../src/policy/verdict.ts";
import { runsOf } from "../../src/projections/evidence.ts";
import { verdictOf } from "../../src/replay/outcome.ts";
import { walk } from "../../src/replay/walk.ts";
import { allowed, contract, finished, given, payload, shell, taskStarted } from "../support/given.ts";
import { project, samples } from "../support/project.ts";

const AT = "2030-01-01T00:00:00.000Z";
const [{ definition }] = contract().validators;
const PROVE = shell("gravitas prove", { gravitas: [{ subcommand: "prove", argv: "prove" }] });

const run = (inputs: string, result: string) => ({
  type: "ValidatorRan",
  validator: "test",
  definition,
  command: ["npm", "test"],
  exitCode: result === "PASS" ? 0 : 1,
  durationMs: 1,
  output: payload,
  result,
  inputs,
});

const verifiedOn = (inputs: string) => {
  const observed = {
    tree: inputs,
    inputs: { [definition]: inputs },
    changes: [{ path: "src/cart.js", kind: "modified", content: inputs, by: "session" }],
    ignoredWrites: [],
    weakenings: [],
    changedExpectations: [],
    policyBreaches: [],
  };
  const verdict = judge(given(taskStarted(), run(inputs, "PASS")), observed);
  return { type: "VerdictReached", by: "prove", verdict, observed };
};

/** What a writer appends. `mark` is the content that its run names, so that the state shows whether it counted. */
const DRAFTS = {
  pass: (mark) => [run(mark, "PASS")],
  failure: (mark) => [run(mark, "FAIL")],
  proof: (mark) => [run(mark, "PASS"), verifiedOn(mark)],
  "bare verdict": (mark) => [verifiedOn(mark)],
  "prove begins": () => [allowed(PROVE)],
  "prove ends": () => [finished(PROVE)],
};
const POSING = { rejection: () => [{ type: "LinesAdopted", from: 1, to: 2, rejected: [1, 2] }] };

const countedMarks = ({ state }) => runsOf(state.evidence, definition).map(({ inputs }) => inputs);

const shop = () => project({}, { git: false });

function ledgerIn({ root, env }, id: string) {
  const session = { root, id };
  const path = ledgerPath(session);
  const inNewProcess = (work) => Effect.runSyncWith(nodePlatform(env))(work);
  const inService = Effect.runSyncWith(nodePlatform(env));
  const anchorPath = inNewProcess(besideAnchor(session, "json"));
  const text = () => (fs.existsSync(path) ? fs.readFileSync(path, "utf8") : "");
  const rewrite = (change: (before: string) => string) => fs.writeFileSync(path, change(text()));
  const writing = (writer: string, drafts) =>
    Effect.result(append({ ...session, host: writer === "cli" ? undefined : "codex" }, drafts));

  const steps = {
    append: ({ writer, drafts }) => (writer === "service" ? inService : inNewProcess)(writing(writer, drafts)),
    /** The writer dies after its announcement, when this share of its bytes is on disk. */
    crash: ({ writer, drafts, share }) => {
      const start = fs.existsSync(path) ? foldFile(path).position.offset : 0;
      const result = inNewProcess(Effect.provideService(writing(writer, drafts), AfterAnswer, () => Effect.void));
      if (result._tag === "Failure") return;
      fs.rmSync(`${path}.lock`);
      fs.truncateSync(path, start + Math.floor((fs.statSync(path).size - start) * share));
    },
    /** A script, or a CLI in a sandbox. */
    outsider: ({ drafts }) => {
      const { position, unended } = foldFile(path);
      const added = (unended ? "\n" : "") + chain(position.head, drafts, AT).text;
      if (position.line > 0) rewrite((before) => before.slice(0, position.offset) + added);
    },
    "torn line": () => rewrite((before) => (before.endsWith("\n") ? `${before}{"seq":` : before)),
    "anchor lost": () => fs.rmSync(anchorPath, { force: true }),
    "last failure edited": () => rewrite((before) => before.replace(/"FAIL"(?![^]*"FAIL")/, '"PASS"')),
    "tail cut": () => rewrite((before) => before.replace(/.*\n$/, "")),
    "chain rewritten": () => {
      const drafts = [];
      foldFile(path, { visit: ({ event: { seq: _seq, at: _at, prev: _prev, ...draft } }) => drafts.push(draft) });
      rewrite(() => chain(GENESIS, drafts, AT).text);
    },
  };

  /** Compares every reader with `status`, and gives what that one read. */
  const readEveryWay = () => {
    const reporting = readLedger(session, { toAppend: false });
    const status = inNewProcess(reporting);
    const replay = inNewProcess(walk(path));
    const essentials = ({ state, position, damage, forged, unvouched }) => ({
      state,
      position,
      damage,
      forged,
      unvouched,
    });
    expect(essentials(replay)).toEqual(essentials(status));
    expect(essentials(inService(reporting))).toEqual(essentials(status));
    expect(inNewProcess(checkRecord(path, () => {}))).toMatchObject({
      status: chainStatusOf(status),
      events: status.position.head.seq + 1,
    });
    if (!status.damage) {
      const { bytes, summary } = inNewProcess(readLocalCopy(session));
      expect(summary.verdict).toBe(verdictOf(replay).verdict);
      const mirrored = foldLines((offset) => linesOf([bytes.subarray(offset)], offset));
      expect(countedMarks(status)).toEqual(expect.arrayContaining(countedMarks(mirrored)));
    }
    if (!status.unvouched) expect(inService(readLedger(session)).state).toEqual(status.state);
    return status;
  };
  return { steps, readEveryWay, readToAppend: () => inNewProcess(readLedger(session)) };
}

const writers = fc.constantFrom("hook", "service", "cli");
const writes = fc.constantFrom(...Object.keys(DRAFTS));
const shares = fc.constantFrom(0, 0.2, 0.5, 0.7, 0.9, 0.999, 1);
const appends = fc.record({ kind: fc.constant("append"), writer: writers, writes });
const crashes = fc.record({ kind: fc.constant("crash"), writer: writers, writes, share: shares });
const outsiders = fc.record({ kind: fc.constant("outsider"), writes: fc.oneof(writes, fc.constant("rejection")) });
const only = (...kinds: string[]) => fc.record({ kind: fc.constantFrom(...kinds) });
const tampering = only("anchor lost", "last failure edited", "tail cut", "chain rewritten");

const seeded = { seed: 1, numRuns: samples(30, 200) };
const stepsOf = (...kinds) => fc.array(fc.oneof(...kinds), { maxLength: 8, size: "max" });
const draftsOf = (step, mark: string) => ({ ...DRAFTS, ...POSING })[step.writes]?.(mark);

const BY_HOOK = { kind: "append", writer: "hook" };
/** A process that has read the ledger before must notice each of these, and random steps seldom get there. */
const RARE_CASES = [
  [BY_HOOK, [{ ...BY_HOOK, writes: "proof" }, { kind: "anchor lost" }, { kind: "tail cut" }]],
  [
    { kind: "crash", writer: "hook", share: 0.5 },
    [{ kind: "anchor lost" }, { kind: "outsider", writes: "rejection" }, { kind: "outsider", writes: "pass" }],
  ],
];

test("all readers agree after any crash, outsider's line, lost anchor or edit", () => {
  const workspace = shop();
  let sessions = 0;
  const steps = stepsOf(appends, crashes, outsiders, outsiders, only("torn line"), tampering);
  const property = fc.property(fc.oneof(appends, appends, crashes), steps, (first, rest) => {
    const ledger = ledgerIn(workspace, `s${sessions++}`);
    ledger.steps[first.kind]({ ...first, drafts: [taskStarted()] });
    ledger.readEveryWay();
    for (const [index, step] of rest.entries()) {
      const decidedOn = ledger.readToAppend();
      ledger.steps[step.kind]({ ...step, drafts: draftsOf(step, `step ${index}`) });
      const after = ledger.readEveryWay();
      // The lines that a writer decided on are the ones that count once its own are there.
      if (step.kind === "append" && !decidedOn.damage) {
        const earlier = countedMarks(after).filter((mark) => mark !== `step ${index}`);
        expect(earlier).toEqual(countedMarks(decidedOn));
      }
    }
  });
  fc.assert(property, { ...seeded, examples: RARE_CASES });
});

test("no crash is damage, loses a finished append, or lets an outsider's run count outside a `prove`", () => {
  const workspace = shop();
  let sessions = 0;
  const steps = stepsOf(appends, crashes, outsiders, only("torn line"));
  const property = fc.property(steps, (all) => {
    const ledger = ledgerIn(workspace, `s${sessions++}`);
    ledger.steps.append({ writer: "hook", drafts: [taskStarted()] });
    const finishedRuns = [];
    for (const [index, step] of all.filter(({ writes: what }) => what !== "prove begins").entries()) {
      const mark = `${step.kind} ${index}`;
      const drafts = draftsOf(step, mark);
      ledger.steps[step.kind]({ ...step, drafts });
      if (step.kind === "append" && drafts[0].type === "ValidatorRan") finishedRuns.unshift(mark);
      const status = ledger.readEveryWay();
      expect(status.damage).toBeUndefined();
      expect(countedMarks(status).filter((each) => !each.startsWith("crash"))).toEqual(finishedRuns);
    }
  });
  fc.assert(property, seeded);
});
