import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { type Project, project, SHOP } from "../support/project.ts";
import { tree } from "./support.ts";

const init = (shop: Project, ...flags: string[]) => shop.gravitas(["init", "--host", "claude-code", ...flags]);

const finding = (shop: Project, wanted: string): string =>
  shop
    .gravitas(["doctor", "--json"])
    .json()
    .checks.find(({ name }) => name === wanted).detail;

const provesAtStop = (shop: Project) => finding(shop, "prove at stop").startsWith("On");

test("--prove-at-stop changes nothing in the project, says what it gives up, and lasts until it is switched off", () => {
  const shop = project();
  init(shop);
  const before = tree(shop.root);
  expect(init(shop, "--prove-at-stop", "--check").code).toBe(1);
  expect(provesAtStop(shop)).toBe(false);

  expect(init(shop, "--prove-at-stop").stdout).toMatch(/outside the host's sandbox and with no permission prompt/);
  expect(tree(shop.root)).toEqual(before);
  expect(init(shop).stdout).toMatch(/up to date/);
  expect(provesAtStop(shop)).toBe(true);

  init(shop, "--no-prove-at-stop");
  expect(provesAtStop(shop)).toBe(false);
});

test("the choice for a project goes before the global one, and uninstall clears each", () => {
  const shop = project();
  init(shop, "--global", "--prove-at-stop");
  expect(provesAtStop(shop)).toBe(true);
  init(shop, "--no-prove-at-stop");
  expect(provesAtStop(shop)).toBe(false);
  shop.gravitas(["uninstall"]);
  expect(provesAtStop(shop)).toBe(true);
  shop.gravitas(["uninstall", "--global"]);
  expect(provesAtStop(shop)).toBe(false);
});

test("a damaged file of settings switches nothing on", () => {
  const shop = project();
  init(shop, "--prove-at-stop");
  const folder = join(shop.home, ".local/state/gravitas/settings");
  for (const name of readdirSync(folder)) writeFileSync(join(folder, name), '{"proveAtStop":"yes"}');
  expect(provesAtStop(shop)).toBe(false);
});

test.for([
  [{}, /^They open by themselves/],
  [{ requireTask: true }, /declared.*"requireTask" is true/],
  [{ profile: "team" }, /declared.*the team profile/],
  [{ profile: "deep", requireTask: false }, /^They open by themselves/],
] as const)("doctor says how tasks open with %j", ([config, detail]) => {
  expect(finding(project({ ...SHOP, ".gravitas/config.json": JSON.stringify(config) }), "tasks")).toMatch(detail);
});
