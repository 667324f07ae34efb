import { describe, expect, test } from "vitest";
import { upgraded } from "../../src/ledger/earlier-events.ts";
import { withConsents } from "../../src/policy/rules/consent.ts";
import { grants } from "../../src/projections/consent.ts";
import { given, payload, shell, taskStarted } from "../support/given.ts";
import { when } from "../support/when.ts";

const use = (name: string | undefined, facts = {}, fields = {}) => ({
  subcommand: name ?? "…",
  argv: `digest of ${name}`,
  command: `gravitas ${name}`,
  request: { name, mayHave: [], hasOn: [], ...facts },
  ...fields,
});

const running = (...gravitas) => shell("gravitas", { level: "write", gravitas });
const amending = (loosening) => running(use("task amend", { loosening: { scope: [], ...loosening } }));

const agentsTask = given(taskStarted());
const personsTask = (request = {}) => given(taskStarted({ by: "person", ...request }));

describe("a command that changes what Gravitas enforces or keeps", () => {
  test.each([
    ["repair", {}, "start a new chain"],
    ["gc", {}, "clear out old sessions"],
    ["hook", {}, "hook payload"],
    ["ward init", {}, "write the team's policy"],
    ["init", {}, "install Gravitas's hooks"],
    ["uninstall", { mayHave: ["dry-run"] }, "remove Gravitas's hooks"],
    ["seal", { mayHave: ["base"] }, "the whole branch"],
    ["validators", { mayHave: ["record-known-failures"] }, "known failures"],
    ["team push", { mayHave: ["url"] }, "a server that the agent named"],
    ["panel submit", { mayHave: ["url"] }, "a server that the agent named"],
    [undefined, {}, "whose name only a run would show"],
  ])("%s with %j is asked about", (name, facts, words) => {
    when(agentsTask, running(use(name, facts))).thenAskedBy("consent", words);
  });

  test.each([
    ["init", { hasOn: ["check"] }],
    ["uninstall", { hasOn: ["dry-run"] }],
    ["seal", { mayHave: ["json"] }],
    ["validators", {}],
    ["team push", { mayHave: ["watch"] }],
  ])("%s with %j is not", (name, facts) => {
    when(agentsTask, running(use(name, facts))).thenAllowed();
  });

  test("is asked about when the program may not be Gravitas", () => {
    const call = running(use("uninstall", {}, { subcommand: "unvouched" }));
    when(agentsTask, call).thenAskedBy("consent", "remove Gravitas's hooks");
  });

  test("is denied where nobody can be asked, with the command for the person", () => {
    const call = { ...running(use("seal"), use("gc")), nobodyToAsk: true };
    when(agentsTask, call).thenDeniedBy("consent", "in their own terminal: gravitas gc");
  });
});

describe("a change to the contract", () => {
  test("may widen the agent's own scope, and not the person's", () => {
    when(agentsTask, amending({ scope: ["docs"] })).thenAllowed();
    when(personsTask(), amending({ scope: ["src/cart.js"] })).thenAllowed();
    when(personsTask(), amending({ scope: ["docs"] })).thenAskedBy("consent", "widen the person's scope to docs");
  });

  test("may leave the person's read-only mode only for another", () => {
    const reviewing = personsTask({ mode: "review" });
    when(reviewing, amending({ mode: "plan" })).thenAllowed();
    when(reviewing, amending({ mode: "debug" })).thenAskedBy("consent", "leave the person's review mode");
  });

  test("names every waiver in one question", () => {
    const call = amending({ drop: ["test"], allowTestChange: ["test/a.js"], reloadConfig: true });
    const words =
      "drop the validator test (npm test); and to allow weakened checks in test/a.js; and to take the settings";
    when(agentsTask, call).thenAskedBy("consent", words);
  });

  test("needs nothing when there is no task to loosen", () => {
    when(given(), amending({ drop: ["test"] })).thenAllowed();
  });

  test("is decided from its facts, whatever was concluded before", () => {
    const recorded = withConsents(amending({ scope: ["docs"] }), personsTask());
    when(personsTask({ scope: ["src", "docs"] }), recorded).thenAllowed();
  });
});

test("a question grants only the commands whose waivers it named", () => {
  const call = running(
    use("task amend", { loosening: { scope: [], drop: ["test"] } }),
    use("task start", { loosening: { scope: ["src"] } }),
  );
  const { objection } = when(agentsTask, call).decision;
  const { consent } = given(taskStarted(), {
    type: "CallAsked",
    call: withConsents(call, agentsTask),
    objection,
    payload,
  });
  expect(grants(consent, "digest of task amend")).toBe(true);
  expect(grants(consent, "digest of task start")).toBe(false);
});

describe("a call from a release that recorded only its conclusion", () => {
  const earlier = (subcommand: string, consent?: string[]) =>
    upgraded({ type: "CallAllowed", call: running({ subcommand, argv: "digest", consent }) }).call;

  test.each([
    ["uninstall", ["remove Gravitas's hooks"]],
    ["seal", ["prove and seal the whole branch, with no scope"]],
    ["…", ["run a Gravitas command whose name only a run would show"]],
    ["task start", ["widen the person's scope to docs (old)", "leave the person's review mode"]],
    ["task amend", ["drop the validator test (npm test)", "drop gone", "allow weakened checks in test"]],
    ["unvouched", ["take the settings and validators from .gravitas/config.json as it is now"]],
  ])("%s is asked about in the same words", (subcommand, consent) => {
    const words = `consent to ${consent.join("; and to ")}.`;
    when(personsTask({ mode: "review" }), earlier(subcommand, consent)).thenAskedBy("consent", words);
  });

  test("is still asked about when its command's name was not kept", () => {
    when(agentsTask, earlier("unvouched", ["remove Gravitas's hooks"])).thenAskedBy("consent");
  });

  test("is still allowed when it needed no consent", () => {
    when(agentsTask, earlier("uninstall")).thenAllowed();
  });
});
