import { headers } from "@nats-io/transport-node";
import { execFileSync } from "node:child_process";
import { appendFileSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { chain } from "../../../src/ledger/chain.ts";
import { agent } from "../../support/agent.ts";
import { FIXED_CART, project, SHOP } from "../../support/project.ts";
import { startNats, until } from "./nats-cluster.js";
import { digest, ledger, notes, STREAM, workspace } from "./support.ts";

let nats: Awaited<ReturnType<typeof startNats>>;
beforeAll(async () => void (nats = await startNats(1)));
afterAll(() => nats.stop());

const labelOnly = (stored) => {
  const copied = headers();
  copied.set("Gravitas-Label", stored.get("Gravitas-Label"));
  return copied;
};

test("a clone sees a session's verdict and can check its ledger, and another project sees nothing", async () => {
  const shop = workspace(nats.url, project());
  shop.gravitas(["task", "start", "Round the total", "--scope", "src", "--session", "s1"]);
  shop.write("src/cart.js", FIXED_CART);
  shop.gravitas(["prove"]);
  expect(await shop.states("push")).toEqual([0, "pushed"]);

  const clone = workspace(nats.url, project({}, { git: false }));
  clone.git("clone", "-q", shop.root, ".");
  clone.commit();
  const { sessions } = (await clone.team(["status", "--json"])).json();
  expect(sessions).toMatchObject([{ session: "s1", machine: hostname(), verdict: "verified" }]);
  expect(await clone.pulled("s1")).toBe(shop.read(".gravitas/sessions/s1/events.jsonl"));
  expect(clone.gravitas(["replay", join(clone.out, "s1/events.jsonl")]).stdout).toContain("Round the total");
  expect((await workspace(nats.url).team(["status"])).stdout).toContain("Nothing has been pushed");

  const shallow = workspace(nats.url, project({}, { git: false }));
  shallow.git("clone", "-q", "--depth=1", `file://${clone.root}`, ".");
  expect(await shallow.team(["status"])).toMatchObject({ code: 2, stderr: expect.stringContaining("--project") });
});

test("a command that may have written since the verdict makes the session unverified, as in a replay", async () => {
  const shop = workspace(nats.url, project());
  const bot = agent(shop);
  bot.start();
  bot.fix();
  bot.prove();
  const verdicts = async () => {
    await shop.team(["push"]);
    const [mirrored] = (await shop.team(["status", "--json"])).json().sessions;
    return [mirrored.verdict, shop.gravitas(["replay", "--json"]).json().verdict];
  };
  expect(await verdicts()).toEqual(["verified", "verified"]);
  bot.run("node src/cart.js");
  expect(await verdicts()).toEqual(["unverified", "unverified"]);
});

test("a line longer than the server's limit arrives whole, and a torn line waits", async () => {
  const shop = workspace(nats.url);
  const text = ledger(["short", "é".repeat(1_500_000), "last"]);
  shop.save("s", text.slice(0, -20));
  await shop.team(["push"]);
  expect(digest(await shop.pulled("s"))).toBe(digest(ledger(["short", "é".repeat(1_500_000)])));
  shop.save("s", text);
  expect(await shop.states("push")).toEqual([0, "pushed"]);
  expect(digest(await shop.pulled("s"))).toBe(digest(text));
});

test("a re-hashed rewrite is a fork, which holds up no other session", async () => {
  const shop = workspace(nats.url);
  shop.save("a", ledger(["one", "two"]));
  expect((await shop.team(["verify"])).code).toBe(2);
  await shop.team(["push"]);
  shop.save("a", ledger(["one", "forged", "three"]));
  shop.save("b", ledger([]));

  const { code, stdout } = await shop.team(["push"]);
  expect(code).toBe(1);
  expect(stdout).toMatch(/fork +a +line 3 does not extend the mirrored chain\npushed +b/);
  expect(await shop.states("verify")).toEqual([1, "fork", "mirrored"]);
  expect(await shop.pulled("a")).toBe(ledger(["one", "two"]));
});

test("verify accepts new lines, and exposes a cut tail and a deleted ledger", async () => {
  const shop = workspace(nats.url);
  for (const session of ["ahead", "cut", "deleted"]) shop.save(session, ledger(notes(2)));
  await shop.team(["push"]);
  shop.save("ahead", ledger(notes(3)));
  rmSync(shop.path(".gravitas/sessions/deleted"), { recursive: true });
  expect(await shop.states("verify", "--ignore-gone")).toEqual([0, "ahead", "mirrored"]);
  shop.save("cut", ledger(notes(1)));
  expect(await shop.states("verify")).toEqual([1, "ahead", "behind", "gone"]);
});

test("a broken ledger is refused, and after a repair both chains are kept", async () => {
  const shop = workspace(nats.url);
  shop.save("s", ledger(notes(2)));
  await shop.team(["push"]);
  shop.save("s", `${ledger(notes(2))}{"not":"an event"}\n`);
  expect(await shop.states("push")).toEqual([1, "fork"]);

  expect(shop.gravitas(["repair", "--session", "s"]).stderr).toBe("");
  expect((await shop.team(["push"])).stdout).toContain("as a new chain");
  expect((await shop.team(["verify"])).stdout).toMatch(/^mirrored.*1 earlier chain/);
  expect(await shop.pulled("s")).toBe(shop.read(".gravitas/sessions/s/events.jsonl"));
  expect(readFileSync(join(shop.out, "s/before-repair-1.jsonl"), "utf8")).toBe(ledger(notes(2)));
});

test("pull keeps a file that differs, and ignores names and messages that no push would write", async () => {
  const shop = workspace(nats.url);
  shop.save("s", ledger(notes(1)));
  await shop.team(["push"]);
  const prefix = `gravitas.ledger.${shop.git("rev-parse", "HEAD").trim()}`;
  const { header, data } = await nats.manager.streams.getMessage(STREAM, { last_by_subj: `${prefix}.s` });
  await nats.manager.jetstream().publish(`${prefix}.a/b`, data, { headers: labelOnly(header) });
  await nats.manager.jetstream().publish(`${prefix}.s`, "stray");

  shop.save("s", ledger(notes(2)));
  expect(await shop.states("push")).toEqual([0, "pushed"]);
  expect(await shop.pulled("s")).toBe(ledger(notes(2)));
  expect(readdirSync(shop.out)).toEqual(["s"]);

  writeFileSync(join(shop.out, "s/events.jsonl"), "mine\n");
  expect(await shop.states("pull", "--out", shop.out)).toEqual([1, "fork"]);
  expect(readFileSync(join(shop.out, "s/events.jsonl"), "utf8")).toBe("mine\n");
});

test("a mirror that lacks a piece does not pass for whole", async () => {
  const [shop, other] = [workspace(nats.url), workspace(nats.url)];
  const subjectOf = ({ git }) => `gravitas.ledger.${git("rev-parse", "HEAD").trim()}.s`;
  for (const count of [1, 2, 3]) {
    shop.save("s", ledger(notes(count)));
    await shop.team(["push"]);
    const { header, data } = await nats.manager.streams.getMessage(STREAM, { last_by_subj: subjectOf(shop) });
    if (count !== 2) await nats.manager.jetstream().publish(subjectOf(other), data, { headers: labelOnly(header) });
  }
  expect(await other.states("pull", "--out", other.out)).toEqual([1, "pulled", "broken"]);
});

test("push --watch follows new lines and new sessions through a restart of the server", async () => {
  const own = await startNats(1);
  onTestFinished(own.stop);
  const shop = workspace(own.url);
  shop.save("a", ledger(notes(1)));
  const watcher = shop.start(["push", "--watch"]);
  await until(() => watcher.output.stdout.includes("a  2 events"));
  await own.kill("n0");
  shop.save("a", ledger(notes(4)));
  shop.save("b", ledger([]));
  own.start("n0");
  await until(() => watcher.output.stdout.includes("a  5 events") && watcher.output.stdout.includes("b  1 event"));
  expect(await shop.pulled("a")).toBe(ledger(notes(4)));
});

test("credentials and TLS are NATS's own, and no password is printed", async () => {
  const shop = project();
  const [cert, key] = ["cert.pem", "key.pem"].map((name) => join(shop.base, name));
  const subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=IP:127.0.0.1,DNS:localhost"];
  const files = ["-keyout", key, "-out", cert];
  execFileSync("openssl", ["req", "-x509", "-newkey", "rsa:2048", "-nodes", ...subject, ...files], { stdio: "ignore" });
  const secured = await startNats(1, {
    config: `authorization { user: ada, password: "s3cret/pw", timeout: 20 }\ntls { cert_file: "${cert}", key_file: "${key}", timeout: 20 }`,
    login: { user: "ada", pass: "s3cret/pw", tls: { caFile: cert } },
  });
  onTestFinished(secured.stop);
  const { team } = workspace(secured.url, shop);
  const as = (password: string) => ["status", "--url", secured.url.replace("nats://", `tls://ada:${password}@`)];

  const [byUrl, byVariables, wrong, untrusted] = await Promise.all([
    team(as("s3cret%2Fpw"), { NATS_CA: cert }),
    team(["status"], { NATS_CA: cert, NATS_USER: "ada", NATS_PASSWORD: "s3cret/pw" }),
    team(as("s3cret-wrong"), { NATS_CA: cert }),
    team(as("s3cret%2Fpw")),
  ]);
  expect([byUrl.code, byVariables.code, wrong.code, untrusted.code]).toEqual([0, 0, 2, 2]);
  expect(wrong.stderr).toContain("NATS_CREDS");
  expect(untrusted.stderr).toContain("certificate");
  expect(wrong.stderr + untrusted.stderr).not.toContain("s3cret");
});

test("the documented permissions are enough, and a refusal is reported as one", async () => {
  const api = ["INFO", "MSG.GET"].map((call) => `"$JS.API.STREAM.${call}.${STREAM}"`);
  const limited = `permissions: { publish: ["gravitas.ledger.>", ${api}], subscribe: "_INBOX.>" }`;
  const own = await startNats(1, {
    config: `authorization { timeout: 20, users: [{ user: admin, password: a }, { user: agent, password: b, ${limited} }] }`,
    login: { user: "admin", pass: "a" },
  });
  onTestFinished(own.stop);
  const shop = workspace(own.url.replace("//", "//agent:b@"));
  shop.save("s", ledger(notes(1)));
  expect(await shop.team(["push"])).toMatchObject({ code: 2, stderr: expect.stringContaining("permissions") });
  await workspace(own.url.replace("//", "//admin:a@")).team(["push"]);
  expect(await shop.states("push")).toEqual([0, "pushed"]);
  expect(await shop.states("verify")).toEqual([0, "mirrored"]);
  expect(await shop.pulled("s")).toBe(ledger(notes(1)));
});

test("a stream that can forget is refused", async () => {
  const own = await startNats(1);
  onTestFinished(own.stop);
  await own.manager.streams.add({ name: STREAM, subjects: ["gravitas.ledger.>"] });
  expect(await workspace(own.url).team(["push"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("allows deletes"),
  });
});

test("a forged line is not pushed until its rejection is, and a line over the limit is never read", async () => {
  const shop = workspace(nats.url, project({ ...SHOP, "README.md": crypto.randomUUID() }));
  const bot = agent(shop, { id: "s" });
  bot.start();
  const honest = readFileSync(bot.ledgerPath, "utf8");
  const head = { seq: bot.events().length - 1, hash: digest(honest.trimEnd().split("\n").at(-1) ?? "") };
  appendFileSync(bot.ledgerPath, chain(head, [{ type: "TaskPaused", reason: "forged" }], bot.events()[0].at).text);
  await shop.team(["push"]);
  expect(await shop.pulled("s")).toBe(honest);
  bot.read("README.md");
  await shop.team(["push"]);
  expect(await shop.pulled("s")).toBe(readFileSync(bot.ledgerPath, "utf8"));

  truncateSync(bot.ledgerPath, 3 * 1024 ** 3);
  for (const command of ["push", "verify"]) {
    expect(await shop.team([command])).toMatchObject({ code: 1, stdout: expect.stringContaining("128 MiB") });
  }
});
