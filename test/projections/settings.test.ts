import { describe, expect, test } from "vitest";
import { NO_POLICY } from "../../src/projections/settings.ts";
import {
  allowed,
  configLoaded,
  finished,
  given,
  justAfter,
  prompted,
  ran,
  script,
  shell,
  taskStarted,
} from "../support/given.ts";
import { amended, asked } from "./events.ts";

const inForce = (...events) => given(events).inForce;

const [strict, lax] = [{ protected: ["secrets"] }, { enabled: false }];

const policyLoaded = (digest: string, policy = { sources: [digest] }) => ({ type: "PolicyLoaded", digest, policy });

describe("the config", () => {
  /** It changes just after the second event of a history. */
  const changed = configLoaded(lax, { changedAt: justAfter(1) });
  const tampering = [configLoaded(strict), ran(script()), changed];

  test("is in force as the person last saved it", () => {
    const saved = inForce(configLoaded(strict), ran(shell("ls")), changed);
    expect([saved.settings, saved.configDigest, saved.tampered]).toEqual([lax, changed.digest, undefined]);
  });

  test("leaves the earlier settings in force while it is broken", () => {
    const broken = [configLoaded(strict), configLoaded({}, { problem: "Not JSON" })];
    expect(inForce(broken)).toMatchObject({ settings: strict, problem: "Not JSON" });
    expect(inForce(broken, configLoaded(lax))).toMatchObject({ settings: lax, problem: undefined });
  });

  test("is not taken when it changed during one of the session's commands", () => {
    const { settings, tampered } = inForce(tampering, prompted(), taskStarted(), amended());
    expect([settings, tampered.settings]).toEqual([strict, lax]);
  });

  test("is taken when it is the first that the session sees", () => {
    expect(inForce(prompted(), ran(script()), changed).settings).toEqual(lax);
  });

  test("is no longer suspect once a command puts the person's back", () => {
    expect(inForce(tampering, configLoaded(strict, { changedAt: justAfter(1) })).tampered).toBeUndefined();
  });

  test("is taken when the person accepts it, unless it is broken", () => {
    const accepted = amended({}, { reloadsConfig: true });
    expect(inForce(tampering, accepted)).toMatchObject({ settings: lax, tampered: undefined });
    const broken = [configLoaded(strict), ran(script()), { ...changed, problem: "Not JSON" }];
    expect(inForce(broken, accepted).settings).toEqual(strict);
  });

  test("is taken once the suspected call turns out never to have run", () => {
    const suspected = [configLoaded(strict), asked(script()), changed];
    expect(inForce(suspected).settings).toEqual(strict);
    expect(inForce(suspected, finished(script())).settings).toEqual(strict);
    expect(inForce(suspected, finished(script(), { outcome: "cancelled" })).settings).toEqual(lax);
    expect(inForce(suspected, prompted()).settings).toEqual(lax);
  });
});

describe("the team policy", () => {
  const removal = [policyLoaded("team"), allowed(script()), policyLoaded(NO_POLICY, {})];

  test("is the one last loaded, or none", () => {
    expect(inForce(policyLoaded("1"), policyLoaded("2"))).toMatchObject({
      policy: { sources: ["2"] },
      policyDigest: "2",
      displaced: [],
    });
    expect(inForce(policyLoaded("1"), policyLoaded(NO_POLICY, {})).policy).toBeUndefined();
  });

  test("still binds the task when it went away during one of the session's commands", () => {
    expect(inForce(removal).displaced).toEqual([{ sources: ["team"] }]);
  });

  test("does not bind a later task, unless that inherits", () => {
    expect(inForce(removal, taskStarted()).displaced).toEqual([]);
    expect(inForce(removal, taskStarted({}, { inherits: true })).displaced).toHaveLength(1);
  });

  test("may be mended during a command", () => {
    expect(inForce(policyLoaded("1", { broken: "line 3" }), allowed(script()), policyLoaded("2")).displaced).toEqual(
      [],
    );
  });
});
