import * as Effect from "effect/Effect";
import { existsSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { acquireLock } from "../../src/ledger/lock.ts";
import { project } from "../support/project.ts";

const acquire = (path: string) => Effect.runPromise(acquireLock(path));
const newLedger = () => project({}, { git: false }).path("events.jsonl");

test("a second writer waits until the first lets go", async () => {
  const path = newLedger();
  const first = await acquire(path);
  const second = acquire(path);
  expect(await Promise.race([second, Effect.runPromise(Effect.as(Effect.sleep(50), "waiting"))])).toBe("waiting");
  Effect.runSync(first.release);
  Effect.runSync((await second).release);
  expect(existsSync(`${path}.lock`)).toBe(false);
});

test.each([
  ["three seconds ago", -3000],
  ["an hour ahead", 3_600_000],
])("a lock dated %s is taken over, and its holder cannot release the new one", async (_name, offset) => {
  const path = newLedger();
  const slow = await acquire(path);
  const date = new Date(Date.now() + offset);
  utimesSync(`${path}.lock`, date, date);
  await Effect.runPromise(Effect.sleep(20));
  const successor = await acquire(path);
  Effect.runSync(slow.release);
  expect(existsSync(`${path}.lock`)).toBe(true);
  Effect.runSync(successor.release);
});

test("a file that is written once the lock's time is outlasted has a later time", async () => {
  const path = newLedger();
  const lock = await acquire(path);
  await Effect.runPromise(Effect.andThen(lock.outlast, lock.release));
  writeFileSync(path, "");
  expect(Math.floor(statSync(path).ctimeMs)).toBeGreaterThan(Date.parse(lock.at));
  expect(existsSync(`${path}.lock`)).toBe(false);
});
