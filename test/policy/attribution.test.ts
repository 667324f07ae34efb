import { describe, expect, test } from "vitest";
import { concludedAgain, namedWork } from "../../src/policy/attribution.ts";
import { gravitas, verdictReached } from "../projections/events.ts";
import {
  allowed,
  created,
  edited,
  fileWritten,
  given,
  justAfter,
  ran,
  script,
  shell,
  START,
  target,
  taskStarted,
  writing,
} from "../support/given.ts";
import { byOther, change, observation, policyLoaded, RAILS, run, verdictOn } from "./gate.ts";

/** In a history of the task's start and then one command. */
const [BEFORE, DURING, AFTER] = [justAfter(0), justAfter(1), justAfter(2)];

/** One change with its facts. Its `by` is what an earlier look made of it, which counts for nothing. */
const seenAt = (time: number, changed, facts = {}) => ({
  changes: [changed],
  facts: { since: START, changedAfter: [time - START], ...facts },
});

const concluded = (history, seen) => {
  const state = given(taskStarted(), history);
  return concludedAgain(state, state.task, observation(state, seen));
};

describe("whose a change is", () => {
  const whose = (history, time: number, changed = change("notes.md"), facts = {}) =>
    concluded(history, seenAt(time, changed, facts)).changes[0].by;
  const deleted = (path: string) => change(path, { kind: "deleted", content: undefined });

  test.each([
    ["session", "while a script ran", ran(script()), DURING],
    ["other", "before a script", ran(script()), BEFORE],
    ["other", "after a script", ran(script()), AFTER],
    ["session", "after a script that has not ended", allowed(script()), AFTER],
    ["other", "while a command only read", ran(shell("ls")), DURING],
    ["other", "while prove ran, which saw no such thing", ran(gravitas("prove")), DURING],
    ["session", "at any time, to a file that a call named", edited("notes.md", "old", "mine"), BEFORE],
    ["session", "that disturbed a run", run("VOID", { disturbed: ["notes.md"] }), AFTER],
  ])("is %s for a change %s", (by, _name, history, time) => {
    expect(whose(history, time)).toBe(by);
    expect(whose(history, time, byOther("notes.md"))).toBe(by);
  });

  test("stays as it was judged while the content does, whatever the ctime", () => {
    const history = [ran(script()), verdictReached("idle", "stop", [byOther("notes.md")])];
    expect(whose(history, DURING)).toBe("other");
    expect(whose(history, DURING, change("notes.md", { content: "newer" }))).toBe("session");
  });

  test("a deletion may be any earlier script's, since only its folder has a time", () => {
    expect(whose(ran(script()), AFTER, deleted("notes.md"))).toBe("session");
    expect(whose(ran(script()), BEFORE, deleted("notes.md"))).toBe("other");
  });

  test("a file is deleted with the folder that a call named", () => {
    const removal = ran(writing(target("docs", { how: "delete", found: "folder" })));
    expect(whose(removal, BEFORE, deleted("docs/api/a.md"))).toBe("session");
    expect(whose(removal, BEFORE, change("docs/api/a.md"))).toBe("other");
  });

  test("what git brought is not the session's", () => {
    expect(whose(ran(script()), DURING, change("a.test.js"), { fromGit: [0] })).toBe("other");
  });

  test("another session's record of the write outweighs timing, but neither the scope nor a named write", () => {
    const facts = { writtenElsewhere: [0] };
    expect(whose(ran(script()), DURING, change("notes.md"), facts)).toBe("other");
    expect(whose(ran(script()), DURING, change("src/cart.js"), facts)).toBe("session");
    expect(whose(edited("notes.md", "old", "new"), DURING, change("notes.md"), facts)).toBe("session");
  });

  test("build output is not the session's where there is no git to ignore it", () => {
    expect(whose(ran(script()), DURING, change("dist/a.js"), { withoutGit: true })).toBe("other");
    expect(whose(ran(script()), DURING, change("notes.md"), { withoutGit: true })).toBe("session");
    expect(whose(ran(script()), DURING, change("dist/a.js"))).toBe("session");
  });

  test("each change is judged by its own facts", () => {
    const facts = { since: START, changedAfter: [DURING, AFTER, DURING].map((time) => time - START), fromGit: [2] };
    const { changes } = concluded(ran(script()), { changes: ["a", "b", "c"].map((path) => change(path)), facts });
    expect(changes.map(({ by }) => by)).toEqual(["session", "other", "other"]);
  });
});

describe("a breach", () => {
  const breaches = (history, seen) => concluded(history, seen).policyBreaches;
  const FROZEN = "src/frozen/rate.js";

  test("is a change of the session's that the policy in force forbids", () => {
    const history = [ran(script()), policyLoaded(RAILS)];
    expect(breaches(history, seenAt(DURING, change(FROZEN)))).toEqual([
      { path: FROZEN, reason: `${FROZEN} is frozen by the rail \`src/frozen/**\` of ticket T-1.` },
    ]);
    expect(breaches(history, seenAt(AFTER, change(FROZEN)))).toEqual([]);
    expect(breaches(history, seenAt(DURING, change("src/cart.js")))).toEqual([]);
  });

  test("outlasts a policy that went away during one of the session's commands", () => {
    const history = [policyLoaded(RAILS), allowed(script()), policyLoaded({})];
    expect(breaches(history, seenAt(AFTER, change(FROZEN)))).toHaveLength(1);
  });

  test("is any change of the session's while the policy is broken", () => {
    const history = [ran(script()), policyLoaded({ broken: "WARD.md:3 is not a rule." })];
    expect(breaches(history, seenAt(DURING, change("src/cart.js")))).toMatchObject([
      { reason: "WARD.md:3 is not a rule." },
    ]);
  });

  test("is a change to a host's hook settings, with no policy", () => {
    expect(breaches(ran(script()), seenAt(DURING, change(".codex/hooks.json")))).toEqual([
      { path: ".codex/hooks.json", reason: "it holds a host's hook settings." },
    ]);
  });

  test("is an ignore list that changed while a script ran", () => {
    const ignoreLists = [
      { name: ".git/info/exclude", changedAt: DURING },
      { name: "git's global ignore file", changedAt: AFTER },
    ];
    expect(breaches(ran(script()), seenAt(DURING, change("src/cart.js"), { ignoreLists }))).toEqual([
      { path: ".git/info/exclude", reason: "it hides files from Gravitas." },
    ]);
  });

  test("follows the policy that a verdict is judged under, and not the one that it was recorded under", () => {
    const proven = [taskStarted(), ran(script()), run("PASS")];
    const seen = seenAt(DURING, change(FROZEN));
    const recordedBreach = { ...seen, policyBreaches: [{ path: FROZEN, reason: "it is frozen." }] };
    expect(verdictOn(given(proven, policyLoaded(RAILS)), seen).gaps).toMatchObject([{ kind: "team-policy" }]);
    expect(verdictOn(given(proven), recordedBreach).verdict).toBe("verified");
  });
});

test("an observation without facts stands as it is recorded", () => {
  const seen = { changes: [change("src/frozen/rate.js"), change("notes.md")], policyBreaches: [] };
  expect(concluded(policyLoaded(RAILS), seen)).toMatchObject(seen);
});

test("a named file is work unless it is a log, a folder, or was made and removed again", () => {
  const folder = ran(writing(target("docs", { how: "delete", found: "folder" })));
  const undone = [created("try.js"), fileWritten("try.js", undefined, { how: "delete" })];
  const state = given(taskStarted(), created(".env"), created("dist/cart.js"), created("out.log"), folder, undone);
  expect(namedWork(state).sort()).toEqual([".env", "dist/cart.js"]);
});
