import * as Effect from "effect/Effect";
import { afterAll, beforeAll, expect, test } from "vitest";
import { openStream } from "../../../src/mirror/jetstream.ts";
import { runPromise } from "../../support/platform.ts";
import { startNats, until } from "./nats-cluster.js";
import { digest, ledger, notes, STREAM, workspace } from "./support.ts";

let nats: Awaited<ReturnType<typeof startNats>>;
beforeAll(async () => {
  // A small limit makes a push many round trips long, so that a kill lands in the middle of it.
  nats = await startNats(3, { config: "max_payload: 4096" });
});
afterAll(() => nats.stop());

const PUSH = ["push", "--timeout", "90"];
const LONG = ledger([...notes(1000, 200), "a long line".repeat(5000), ...notes(1000, 200)]);
const describeStream = () => until(() => nats.manager.streams.info(STREAM));

const healthyStream = () =>
  until(async () => {
    const { cluster } = await describeStream();
    return cluster.leader && cluster.replicas.every(({ current, offline }) => current && !offline) && cluster;
  });

/** A workspace with the long ledger, and a tally of the bytes that its pushers have sent. */
async function longPush() {
  const shop = workspace(nats.url);
  await shop.team(PUSH);
  const { leader } = await healthyStream();
  shop.save("s", LONG);
  const subject = `gravitas.ledger.${shop.git("rev-parse", "HEAD").trim()}.s`;
  const underWay = (pieces: number) =>
    new Promise<void>((resolve) =>
      nats.connection.subscribe(subject, { callback: () => void (--pieces === 0 && resolve()) }),
    );

  /** Counts the stored messages themselves, since `pull` would pass over a doubled piece. */
  const expectMirroredOnce = async () => {
    const stored: Uint8Array[] = [];
    for (let seq = 1; ;) {
      const request = { seq, next_by_subj: subject };
      const [message] = await until(async () => [await nats.manager.streams.getMessage(STREAM, request)]);
      if (!message) break;
      stored.push(message.data);
      seq = message.seq + 1;
    }
    expect(digest(Buffer.concat(stored))).toBe(digest(LONG));
    expect(digest(await shop.pulled("s"))).toBe(digest(LONG));
  };
  return { shop, leader, underWay, expectMirroredOnce };
}

test("the stream has three replicas, and denies deletes and purges", async () => {
  const shop = workspace(nats.url);
  shop.save("s", ledger(notes(1)));
  expect((await shop.team(PUSH)).code).toBe(0);
  expect((await describeStream()).config.num_replicas).toBe(3);
  await expect(nats.manager.streams.deleteMessage(STREAM, 1)).rejects.toThrow("not permitted");
  await expect(nats.manager.streams.purge(STREAM)).rejects.toThrow("not permitted");
});

test("of many appends that race for one place, one is stored", async () => {
  const race = Effect.gen(function* () {
    const stream = yield* openStream(nats.connection, { name: "RACE", subjects: "race", patienceSeconds: 90 });
    yield* stream.ensure;
    for (let after = 0; after < 5; after++) {
      const rivals = notes(20).map((note) => stream.append("race", after, note));
      const positions = yield* Effect.all(rivals, { concurrency: "unbounded" });
      expect(positions.filter(Boolean)).toEqual([after + 1]);
    }
  });
  await runPromise(race);
});

test("a pusher that is killed is resumed", async () => {
  const { shop, underWay, expectMirroredOnce } = await longPush();
  const started = underWay(20);
  const pusher = shop.start(PUSH);
  await started;
  await pusher.kill();
  expect((await shop.team(["status"])).stdout).toContain("partly pushed");
  expect((await shop.team(PUSH)).code).toBe(0);
  await expectMirroredOnce();
});

test("two pushers at once mirror each line once", async () => {
  const { shop, expectMirroredOnce } = await longPush();
  expect(await Promise.all([shop.team(PUSH), shop.team(PUSH)])).toMatchObject([{ code: 0 }, { code: 0 }]);
  await expectMirroredOnce();
});

test("a push outlasts the death of the stream's leader", async () => {
  const { shop, leader, underWay, expectMirroredOnce } = await longPush();
  const started = underWay(20);
  const pusher = shop.start(PUSH);
  await started;
  await nats.kill(leader);
  expect(pusher.output.stdout).toBe("");
  expect(await pusher.ended).toMatchObject({ code: 0, stderr: "" });
  nats.start(leader);
  await expectMirroredOnce();
});

test("with no majority a push fails clearly, and a later one catches up", async () => {
  const { shop, leader, expectMirroredOnce } = await longPush();
  const followers = nats.names.filter((name) => name !== leader);
  await Promise.all(followers.map(nats.kill));
  expect(await shop.team(["push", "--timeout", "1"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("majority"),
  });
  followers.forEach(nats.start);
  expect(await shop.team(PUSH)).toMatchObject({ code: 0, stderr: "" });
  await expectMirroredOnce();
});
