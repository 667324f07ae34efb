import { renameSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { matches } from "../../../src/domain/globs.ts";
import { shardName, ticketHash } from "../../../src/analysis/ward/tickets.ts";
import { ticketRequest } from "../../../src/project/ward/tickets.ts";
import { governed, read, remove, shardedStore, singleStore, write } from "./support.ts";

const T7 = { id: "T7", title: "Round invoice totals", scope: ["src/billing/**"], rails: ["test/billing/**"] };
const T8 = { id: "T8", title: "Export", rails: ["test/export.js"] };
const ON = { ADLC_P4_ENFORCEMENT: "1" };
const ACTIVE = { ...ON, ADLC_TICKET: "T7" };
const POINTER = ".adlc/current-ticket.json";
const PATIENT = { timeout: 60_000 };

test("shard names and hashes are ADLC's", () => {
  expect(shardName("T7")).toBe("t7--f005e93def09f72e6e16f17cc61ccf78677b30cd40ec2f567ff1df0bb0579056.json");
  expect(ticketHash(T7)).toBe("c9fd1e445ce2f85092464f86bf513466c5089bafe76a697ba7576ad241dd8901");
  expect([shardName("gh:Café/#7!"), shardName("日本")].map((name) => name.split("--")[0])).toEqual([
    "gh-cafe-7",
    "ticket",
  ]);
});

describe.each([
  ["one file", singleStore],
  ["shards", shardedStore],
])("with the store in %s", (_, store) => {
  test("the active ticket's rails and the trust roots are frozen, and nothing else", async () => {
    const shop = governed(store([T7, T8]), ACTIVE);
    expect((await shop.decide(write("test/billing/a.js"))).reason).toContain("`test/billing/**` of ticket T7");
    const frozen = [
      write(POINTER),
      write(".adlc/tickets.json"),
      write(".adlc/tickets/x.json"),
      remove(".adlc", "folder"),
    ];
    const evident = [remove("test", "folder"), write("test/billing/a.js", { alias: "src/link.js" })];
    expect(await shop.answers(...frozen, ...evident)).toBe("deny deny deny deny deny deny");
    expect(await shop.answers(write("test/export.js"), write("lib/a.js"), read("test/billing/a.js"))).toBe(
      "allow allow allow",
    );
  });

  test("a change to the active ticket takes effect at once", async () => {
    const shop = governed(store([T7, T8]), ACTIVE);
    expect(await shop.answer(write("lib/a.js"))).toBe("allow");
    for (const [path, text] of Object.entries(store([{ ...T7, rails: ["./lib/"] }]))) shop.write(path, text);
    expect(await shop.answer(write("lib/a.js"))).toBe("deny");
  });
});

test.each([
  ["enforcement is off", singleStore([T7]), { ADLC_P4_ENFORCEMENT: "true", ADLC_TICKET: "T7" }],
  ["no ticket is active", singleStore([T7]), ON],
  ["there is no store", {}, ACTIVE],
])("nothing is frozen when %s", async (_, files, variables) => {
  expect(await governed(files, variables).load()).toBeUndefined();
});

test.each([{ id: "T7", ticketHash: ticketHash(T7) }, { ticket: " T7 " }, { ticketId: "T7" }, "T7"])(
  "the pointer %j selects the ticket",
  async (pointer) => {
    const policy = await governed({ ...singleStore([T7]), [POINTER]: JSON.stringify(pointer) }, ON).load();
    expect(policy.rails).toEqual({ ticket: "T7", globs: T7.rails });
  },
);

test("ADLC_TICKET_STORE names another store, which is then frozen too", async () => {
  const shop = governed(
    { "plan.json": JSON.stringify({ tickets: [T7] }) },
    { ...ACTIVE, ADLC_TICKET_STORE: "plan.json" },
  );
  expect(await shop.answers(write("plan.json"), write("test/billing/a.js"))).toBe("deny deny");
});

const withT7 = (more: object) => ({ ...singleStore([T7, T8]), ...more });

test.each([
  [withT7({ [POINTER]: '"T8"' }), "ADLC_TICKET names T7"],
  [withT7({ [POINTER]: "{}" }), `${POINTER}:1 names no ticket`],
  [withT7({ [POINTER]: "[]" }), `${POINTER}:1`],
  [withT7({ [POINTER]: '{"id":"T7","ticketHash":"0"}' }), "has changed since"],
  [withT7(shardedStore([T7])), "two ticket stores"],
  [withT7({ ".adlc/ticket-transactions/1/journal": "" }), "never finished"],
  [{ ".adlc/tickets.json": '{\n"tickets": [\n{"id" 1}]}' }, ".adlc/tickets.json:3"],
  [singleStore([T8]), "has no ticket T7"],
  [singleStore([T7, { id: "T9" }]), ".adlc/tickets.json:13"],
  [singleStore([T7, T7]), ".adlc/tickets.json:13: the id T7 is used twice"],
  [singleStore([{ ...T7, rails: [""] }]), "rails"],
  [singleStore([{ ...T7, edges: [{ to: "T0" }] }]), "no ticket"],
  [
    singleStore([
      { ...T7, edges: [{ to: "T8" }] },
      { ...T8, edges: [{ to: "T7" }] },
    ]),
    "cycle",
  ],
  [singleStore([{ ...T7, _adlcArchive: {} }]), "archived"],
  [{ ...shardedStore([T7]), ".adlc/tickets/t8.json": JSON.stringify(T8) }, "must be in a file named t8--"],
  [{ ...shardedStore([T7]), ".adlc/tickets/notes.txt": "" }, "notes.txt is no ticket"],
  [{ ...shardedStore([T7]), ".adlc/tickets/.store.json": "{}" }, ".store.json:1"],
])("a conflict or a broken store denies (%#)", async (files, message) => {
  expect((await governed(files, ACTIVE).decide(write("lib/a.js"))).reason).toContain(message);
});

test("a kept policy gives way to an edit of the active shard, and to damage in another", async () => {
  const shop = governed(shardedStore([T7, T8]), ACTIVE);
  const shard = ({ id }) => `.adlc/tickets/${shardName(id)}`;
  const loadUntilKept = () => expect.poll(async () => (await shop.load()) === (await shop.load()), PATIENT).toBe(true);
  await loadUntilKept();
  shop.write(shard(T7), JSON.stringify({ ...T7, rails: ["lib/**"] }));
  expect((await shop.load()).rails.globs).toEqual(["lib/**"]);
  await loadUntilKept();
  shop.write(shard(T8), "{");
  await expect.poll(async () => (await shop.load()).broken, PATIENT).toContain(`${shard(T8)}:1`);
});

test("a store behind a symbolic link denies", async () => {
  const shop = governed(singleStore([T7]), ACTIVE);
  renameSync(shop.path(".adlc"), shop.path("elsewhere"));
  symlinkSync("elsewhere", shop.path(".adlc"));
  expect((await shop.load()).broken).toContain("symbolic link");
});

test("a ticket gives a task its objective, scope and forbidden paths", async () => {
  const shop = governed(singleStore([{ ...T7, rails: ["app/[id]/*.test.js"] }]));
  const request = await shop.run(ticketRequest(shop.root, "T7"));
  expect(request).toMatchObject({ objective: T7.title, scope: T7.scope, ticket: "T7" });
  expect(["app/[id]/a.test.js", "app/i/a.test.js"].map(matches(request.forbidden))).toEqual([true, false]);
  await expect(shop.run(ticketRequest(shop.root, "T1"))).rejects.toThrow("has no ticket T1");
});
