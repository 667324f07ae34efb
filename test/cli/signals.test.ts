import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { CLI, FIXED_CART, type Project, project, SHOP } from "../support/project.ts";

const PATIENCE = { timeout: 20_000, interval: 5 };

const copiesOf = (shop: Project) => fs.readdirSync(shop.temp).filter((name) => name.startsWith("gravitas-copy"));

/** A process that has ended but is not yet reaped counts as gone. */
const isRunning = (pid: number) =>
  execFileSync("ps", ["-A", "-o", "pid=", "-o", "stat="], { encoding: "utf8" })
    .split("\n")
    .some((line) => Number.parseInt(line) === pid && !line.includes("Z"));

/** It starts one child in its own process group and one outside it, and then names all three processes in `$PIDS`. */
const HANG = `const [{ spawn }, fs] = [require("node:child_process"), require("node:fs")];
const children = [false, true].map((detached) => spawn("sleep", ["60"], { detached }).pid);
fs.writeFileSync(process.env.PIDS + ".draft", JSON.stringify([process.pid, ...children]));
fs.renameSync(process.env.PIDS + ".draft", process.env.PIDS);
`;

/** A fixed shop, whose validator hangs when `$PIDS` is set. */
function fixedShop() {
  const command = ["sh", "-c", 'test -z "$PIDS" || exec node hang.cjs; node test/cart.test.js'];
  const config = JSON.stringify({ validators: [{ id: "test", command, required: true }] });
  const shop = project({ ...SHOP, "hang.cjs": HANG, ".gitignore": "data\n", ".gravitas/config.json": config });
  expect(shop.gravitas(["task", "start", "Round the total", "--scope", "src"]).code).toBe(0);
  shop.write("src/cart.js", FIXED_CART);
  return shop;
}

function launch(shop: Project, args: string[], env: object = {}) {
  const cli = spawn(process.execPath, [CLI, ...args], { cwd: shop.root, env: { ...shop.env, ...env } });
  onTestFinished(() => void cli.kill("SIGKILL"));
  return { cli, exitCode: once(cli, "exit").then(([code]) => code) };
}

async function hanging(shop: Project, ...args: string[]) {
  const file = join(shop.base, "pids");
  const launched = launch(shop, args, { PIDS: file });
  await vi.waitUntil(() => fs.existsSync(file), PATIENCE);
  const pids: number[] = JSON.parse(fs.readFileSync(file, "utf8"));
  return { ...launched, allEnd: () => vi.waitUntil(() => !pids.some(isRunning), PATIENCE) };
}

test.each([
  ["probe", "SIGHUP", 129],
  ["probe", "SIGINT", 130],
  ["probe", "SIGQUIT", 131],
  ["probe", "SIGTERM", 143],
  ["prove", "SIGHUP", 129],
  ["repro -- node hang.cjs", "SIGQUIT", 131],
] as const)("`%s` ends its validator and leaves no copy on %s", async (command, signal, code) => {
  const shop = fixedShop();
  const { cli, exitCode, allEnd } = await hanging(shop, ...command.split(" "));
  cli.kill(signal);
  expect([await exitCode, copiesOf(shop)]).toEqual([code, []]);
  await allEnd();
});

test.each(["probe", "run --host antigravity Fix"])("`%s` leaves nothing behind on SIGKILL", async (command) => {
  const shop = fixedShop();
  const host = '#!/bin/sh\ncase "$1" in --version) echo 1.5.16 ;; *) exec node hang.cjs ;; esac\n';
  fs.writeFileSync(join(shop.home, "agy"), host, { mode: 0o755 });
  shop.env.PATH = `${shop.home}:${shop.env.PATH}`;
  if (command !== "probe") expect(shop.gravitas(["init", "--host", "antigravity"]).code).toBe(0);
  const { cli, allEnd } = await hanging(shop, ...command.split(" "));
  cli.kill("SIGKILL");
  await allEnd();
  await vi.waitFor(() => expect(copiesOf(shop)).toEqual([]), PATIENCE);
});

test("a signal during the copying leaves no copy", async () => {
  const shop = fixedShop();
  for (let index = 0; index < 1000; index += 1) shop.write(`data/${index}`, "");
  // With no cache folder to keep it in, even a large copy is a temporary one.
  const env = { PIDS: join(shop.base, "pids"), XDG_CACHE_HOME: "/dev/null/cache" };
  const { cli, exitCode } = launch(shop, ["probe"], env);
  await vi.waitUntil(() => copiesOf(shop).length > 0, PATIENCE);
  cli.kill("SIGHUP");
  expect([await exitCode, copiesOf(shop)]).toEqual([129, []]);
});

test("a reader that leaves early changes neither the answer nor the cleaning", async () => {
  const shop = fixedShop();
  const { cli, exitCode } = launch(shop, ["probe"]);
  cli.stdout.destroy();
  expect([await exitCode, copiesOf(shop)]).toEqual([0, []]);
});

test("the next run removes a dead owner's copy, and leaves a live one's", async () => {
  const shop = fixedShop();
  const { cli, exitCode } = await hanging(shop, "probe");
  const [live = ""] = copiesOf(shop);
  const endedPid = execFileSync("sh", ["-c", "echo $$"], { encoding: "utf8" }).trim();
  fs.mkdirSync(join(shop.temp, live.replace(`-${cli.pid}-`, `-${endedPid}-`), "shop"), { recursive: true });
  expect(shop.gravitas(["probe"]).code).toBe(0);
  expect(copiesOf(shop)).toEqual([live]);
  cli.kill("SIGINT");
  await exitCode;
});
