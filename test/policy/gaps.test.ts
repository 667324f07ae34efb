import { describe, expect, test } from "vitest";
import { amendCommand } from "../../src/policy/gaps.ts";
import { amended, delegated, linesAdopted, reviewed } from "../projections/events.ts";
import { configLoaded, created, edited, given, justAfter, ran, script, taskStarted } from "../support/given.ts";
import { byOther, change, CHECK, run, verdictOn } from "./gate.ts";

const AMEND = 'gravitas task amend --reason "why it is needed"';
const PAUSE = 'gravitas task pause --reason "what happened"';
const LEAVE_IT = "That may be someone else's work, so leave it as it is.";

const gapsOn = (state, seen = {}) => verdictOn(state, seen).gaps;

/** The gaps of a task whose validator has passed, beside its change in scope. */
const gapsBeside = (history, changes, seen = {}) =>
  gapsOn(given(history, run("PASS")), { changes: [change("src/cart.js"), ...changes], ...seen });

describe("a change outside the scope", () => {
  test("that a recorded write made is to be undone", () => {
    expect(gapsBeside([taskStarted(), edited("README.md", "old", "new")], [change("README.md")])).toEqual([
      {
        kind: "scope",
        message: "This session changed files outside the task's scope: README.md.",
        next: `Undo that, or run: ${AMEND} --scope README.md`,
      },
    ]);
  });

  test("that only its time lays at the session's door is to be left alone", () => {
    expect(gapsBeside(taskStarted(), [change("README.md")])).toEqual([
      {
        kind: "scope",
        message: "While this session's commands ran, something changed files outside the task's scope: README.md.",
        next: `${LEAVE_IT} Tell the person, and say what you know of it with: ${AMEND} --scope README.md`,
      },
    ]);
  });

  test("that was saved again after the session's write is to be left alone too", () => {
    const [gap] = gapsBeside([taskStarted(), edited("README.md", "old", "mine")], [change("README.md")]);
    expect(gap.next).toContain(LEAVE_IT);
  });

  test("to a file that a run once left points to prove", () => {
    const earlier = run("PASS", { inputs: "earlier", left: [{ path: "timings.dat", content: "old" }] });
    const [gap] = gapsBeside([taskStarted(), earlier], [change("timings.dat")]);
    expect(gap.next).toContain("If the validators write it, `gravitas prove` settles that.");
  });

  test("that came while a validator ran points to an ignore rule", () => {
    const earlier = run("VOID", { inputs: "earlier", disturbed: ["version.js"] });
    const [gap] = gapsBeside([taskStarted(), earlier], [change("version.js")]);
    expect(gap.next).toContain("If the validators generate it, have git ignore it.");
  });

  test("is any change in a read-only mode, and the way out changes the mode", () => {
    const [gap] = gapsBeside([taskStarted({ mode: "research" }), edited("src/cart.js", "old", "new")], []);
    expect(gap.message).toBe("This session changed files, though the task's mode is research: src/cart.js.");
    expect(gap.next).toBe(`Undo that, or run: ${AMEND} --scope src/cart.js --mode implement`);
  });

  test("is not the work that came before a read-only mode", () => {
    expect(gapsBeside([taskStarted(), amended({ mode: "review" })], [])).toEqual([]);
  });

  test.each([
    ["someone else's", byOther("README.md")],
    ["the end of a merge conflict", change("README.md", { conflicted: true })],
    ["a lock file that follows a manifest in scope", change("yarn.lock", { follows: "src/package.json" })],
  ])("is no gap when it is %s", (_name, other) => {
    expect(gapsBeside(taskStarted(), [other])).toEqual([]);
  });
});

describe("a scratch file", () => {
  const added = (path: string) => change(path, { kind: "added" });

  test("that the session made is to be removed", () => {
    expect(gapsBeside([taskStarted(), created("debug one.js")], [added("debug one.js")])).toEqual([
      {
        kind: "scratch",
        message: "Scratch files are still there: debug one.js.",
        next: "Add them to the scope, or run: rm -- 'debug one.js'",
      },
    ]);
  });

  test("is one that the config names", () => {
    const history = [configLoaded({ scratch: ["notes*"] }), taskStarted(), created("notes.md"), created("debug.js")];
    expect(gapsBeside(history, [added("notes.md"), added("debug.js")])).toMatchObject([
      { kind: "scope", message: expect.stringContaining("debug.js") },
      { kind: "scratch", message: expect.stringContaining("notes.md") },
    ]);
  });

  test("is never one that was there before, or that no recorded write made", () => {
    const history = [taskStarted(), edited("debug.js", "old", "new")];
    const kinds = gapsBeside(history, [change("debug.js"), added("tmp.js")]).map(({ kind }) => kind);
    expect(kinds).toEqual(["scope", "scope"]);
  });
});

describe.each([
  ["forbidden", taskStarted({ forbidden: ["src/keys.js"] })],
  ["protected", [configLoaded({ protected: ["src/keys.js"] }), taskStarted()]],
])("a change to a %s file", (_name, history) => {
  const what = "files that are forbidden or protected: src/keys.js.";

  test("that a recorded write made is to be undone", () => {
    expect(gapsBeside([history, edited("src/keys.js", "old", "new")], [change("src/keys.js")])).toEqual([
      {
        kind: "scope",
        message: `This session changed ${what}`,
        next: `Undo that. If it cannot be undone, run: ${PAUSE}`,
      },
    ]);
  });

  test("that came while a command ran is for the person", () => {
    expect(gapsBeside(history, [change("src/keys.js")])).toEqual([
      {
        kind: "scope",
        message: `While this session's commands ran, something changed ${what}`,
        next: `${LEAVE_IT} Tell the person, and run: ${PAUSE}`,
      },
    ]);
  });
});

test("a breach of team policy is worded by whether a recorded write made it", () => {
  const seen = { policyBreaches: [{ path: "src/cart.js", reason: "it is frozen." }] };
  expect(gapsBeside([taskStarted(), edited("src/cart.js", "old", "new")], [], seen)).toMatchObject([
    { kind: "team-policy", message: "This session changed src/cart.js: it is frozen." },
  ]);
  expect(gapsBeside(taskStarted(), [], seen)).toMatchObject([
    { kind: "team-policy", message: "While this session's commands ran, something changed src/cart.js: it is frozen." },
  ]);
});

describe("a weakened check", () => {
  const path = "src/cart.test.js";
  const seen = { weakenings: [{ path, reason: "a test was removed." }] };
  const ask = `ask the person with: ${AMEND} --allow-test-change ${path}`;

  test("that a recorded write made is to be restored", () => {
    expect(gapsBeside([taskStarted(), edited(path, "old", "new")], [change(path)], seen)).toEqual([
      {
        kind: "weakened",
        message: `The checks were weakened in ${path}: a test was removed.`,
        next: `Restore that, or ${ask}`,
        paths: [path],
      },
    ]);
  });

  test("blocks whoever made it, and may then be someone else's to keep", () => {
    expect(gapsBeside(taskStarted(), [byOther(path)], seen)).toMatchObject([
      { next: `If that was your doing, write the check again. If it may be someone else's, leave it and ${ask}` },
    ]);
  });

  test("is no gap once the person has allowed it", () => {
    const started = taskStarted();
    const allowing = { ...started, contract: { ...started.contract, allowedTestChanges: [path] } };
    expect(gapsBeside(allowing, [change(path)], seen)).toEqual([]);
  });

  test.each([
    ["a change", [change("src/cart.js")]],
    ["no change", []],
  ])("is a config that one of the session's commands changed, beside %s", (_name, changes) => {
    const tampered = configLoaded({ enabled: false }, { changedAt: justAfter(2) });
    const state = given(configLoaded(), taskStarted(), ran(script()), tampered, run("PASS"));
    expect(gapsOn(state, { changes })).toEqual([
      {
        kind: "weakened",
        message: "One of this session's commands changed .gravitas/config.json.",
        next: `Ask the person to restore it, or to accept it with: ${AMEND} --reload-config`,
      },
    ]);
  });
});

test("a config that cannot be read is a gap, with a task or without", () => {
  const broken = configLoaded({}, { problem: "Line 1 is not JSON." });
  const gap = {
    kind: "config",
    message: "The config cannot be read. Line 1 is not JSON.",
    next: "Ask the person to fix it, then run: gravitas doctor",
  };
  expect(gapsBeside([taskStarted(), broken], [])).toEqual([gap]);
  expect(verdictOn(given(broken))).toMatchObject({ verdict: "idle", gaps: [gap] });
});

test("a delegated task is a gap until it is handed off, even when nothing has changed", () => {
  const open = [taskStarted(), delegated("child-1")];
  expect(gapsOn(given(open), { changes: [] })).toEqual([
    {
      kind: "child-task",
      message: "The delegated task child-1 is still open.",
      next: "Run: gravitas task handoff child-1",
    },
  ]);
  expect(gapsBeside([open, { type: "TaskHandedOff", child: "child-1" }], [])).toEqual([]);
});

describe("a required review", () => {
  const started = taskStarted({ reviewRequired: true });
  const missing = {
    kind: "review",
    message: "This project requires a panel review of the files as they are now.",
    next: "Run: gravitas panel review",
  };
  const rejected = {
    kind: "review",
    message: "The review panel rejected this change: It rounds twice.",
    next: "Address that, then run: gravitas panel review",
  };

  test.each([
    ["has not been held", [], [missing]],
    ["accepted other files", { ...reviewed(true), tree: "earlier" }, [missing]],
    [
      "rejected these files last",
      [reviewed(true), { ...reviewed(false), objections: ["It rounds twice."] }],
      [rejected],
    ],
    ["accepted these files last", [reviewed(false), reviewed(true)], []],
  ])("that %s", (_name, reviews, gaps) => {
    expect(gapsBeside([started, reviews], [])).toEqual(gaps);
  });
});

describe("evidence", () => {
  const PROVE = "Run: gravitas prove";

  test.each([
    ["no run", [], "has no run that counts.", PROVE],
    [
      "a pass on other files",
      run("PASS", { inputs: "earlier" }),
      "is stale: the files have changed since it ran.",
      PROVE,
    ],
    ["a run that is to be repeated", run("VOID"), "is stale: the files have changed since it ran.", PROVE],
    [
      "a disturbed run",
      run("VOID", { disturbed: ["src/version.js"] }),
      "is stale: src/version.js changed while it ran.",
      `If it generates that anew each time, have git ignore it. ${PROVE}`,
    ],
    [
      "a failure",
      run("FAIL"),
      "fails on the files as they are now.",
      'Fix the cause, then run: gravitas prove. If it was failing before your change, run: gravitas task pause --reason "what fails"',
    ],
    [
      "a line that no gravitas call vouched for",
      linesAdopted(7),
      "has no run that counts.",
      `A run that another script started does not count. ${PROVE}`,
    ],
  ])("after %s", (_name, history, says, next) => {
    expect(gapsOn(given(taskStarted(), history))).toEqual([
      { kind: "evidence", message: `test (npm test) ${says}`, next },
    ]);
  });

  test("of an agent's check that has only ever passed", () => {
    expect(gapsBeside([taskStarted({ checks: [CHECK] }), run("PASS", { validator: CHECK })], [])).toEqual([
      {
        kind: "evidence",
        message: "check (node check.js) has never been seen to fail, so its pass shows nothing.",
        next: `Make it fail without the change and run: gravitas prove. Or drop it with: ${AMEND} --drop check`,
      },
    ]);
  });
});

test("a criterion that no check covers is a gap", () => {
  expect(gapsOn(given(taskStarted({ validators: [] })))).toEqual([
    {
      kind: "no-check",
      message: "For AC1, no check applies to this change.",
      next: 'Say that it is unverified, or add a check: gravitas task amend --reason "what it shows" --check "COMMAND"',
    },
  ]);
});

test("a blocked criterion is a gap whatever passes", () => {
  const criteria = [{ statement: "It is fast", validators: [], blocked: "There is no benchmark." }];
  expect(gapsBeside(taskStarted({ criteria }), [])).toEqual([
    { kind: "blocked", message: "AC1 is marked as blocked: There is no benchmark.", next: "Tell the person." },
  ]);
});

test("an amend command can be run whatever the files are called, and names twenty at most", () => {
  expect(amendCommand("gravitas", "--scope", ["-rf", "a b", "\udcff.js"])).toBe(
    `${AMEND} --scope\\=-rf --scope 'a b' --scope \\?.js`,
  );
  const many = Array.from({ length: 30 }, (_, index) => `${index}.js`);
  expect(amendCommand("gravitas", "--scope", many).match(/--scope/g)).toHaveLength(20);
});
