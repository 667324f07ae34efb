import * as Effect from "effect/Effect";
import { unlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { AfterAnswer, append, transact } from "../../src/ledger/append.ts";
import { ledgerPath } from "../../src/ledger/layout.ts";
import { readLedger } from "../../src/ledger/read.ts";
import { Environment } from "../../src/platform/environment.ts";
import { runSync } from "../support/platform.ts";
import { project } from "../support/project.ts";

function ledger() {
  const { root, env } = project({}, { git: false });
  const writer = { root, id: "s", host: "antigravity" };
  const run = <A, E>(effect: Effect.Effect<A, E>) => runSync(Effect.provideService(effect, Environment, env));
  const started = (actor: string) => [{ type: "SubagentStarted", actor } as const];
  /** Another writer finds the lock stale, and appends. */
  const overtake = () => {
    unlinkSync(`${ledgerPath(writer)}.lock`);
    run(append(writer, started("overtaking")));
  };
  const actors = () => {
    const { anchored, position, state } = run(readLedger(writer));
    expect(anchored).toEqual(position.head);
    return state.activity.subagents.map(({ actor }) => actor).sort();
  };
  run(append(writer, started("first")));
  return { writer, run, started, overtake, actors };
}

test("a writer that is held up after its append does not move the anchor back", () => {
  const { writer, run, started, overtake, actors } = ledger();
  let rest: Effect.Effect<void>;
  const putOff = (settle: Effect.Effect<void>) => Effect.sync(() => void (rest = settle));
  run(Effect.provideService(append(writer, started("held")), AfterAnswer, putOff));
  overtake();
  run(rest);
  expect(actors()).toEqual(["first", "held", "overtaking"]);
});

test("a writer that is held up before its append does not move the anchor back", () => {
  const { writer, run, started, overtake, actors } = ledger();
  let tries = 0;
  const decide = () => {
    if (tries++ === 0) overtake();
    return Effect.succeed({ drafts: started("held"), result: undefined });
  };
  run(transact(writer, decide));
  expect(actors()).toEqual(["first", "held", "overtaking"]);
});
