import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { chain, GENESIS } from "../../../src/ledger/chain.ts";
import { type Project, project } from "../../support/project.ts";
import { carelessSession } from "../../support/sessions.ts";

let browser: Browser;

beforeAll(async () => {
  const executablePath =
    process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  browser = await chromium.launch({
    executablePath,
    args: ["--disable-background-networking", "--disable-component-update"],
  });
});

afterAll(() => browser?.close());

/** Opens a replay's page. The test fails if the page logs an error, opens a dialog or asks for anything. */
async function open(shop: Project, args: string[] = [], options = {}) {
  const file = join(shop.temp, "report.html");
  shop.gravitas(["replay", ...args, "--html", file]);
  const url = pathToFileURL(file).href;
  const page = await browser.newPage({ viewport: { width: 1040, height: 900 }, ...options });
  const complaints: string[] = [];
  page.on("console", (message) => complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("dialog", (dialog) => complaints.push(dialog.message()));
  page.on("request", (request) => request.url().startsWith(url) || complaints.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(complaints).toEqual([]);
  });
  await page.goto(url);

  /** With SCREENSHOTS set to a folder, pictures go there. */
  const picture = async (name: string, more = {}) => {
    const folder = process.env.SCREENSHOTS;
    if (folder) mkdirSync(folder, { recursive: true });
    if (folder) await page.screenshot({ path: join(folder, `${name}.png`), fullPage: true, ...more });
  };
  return { page, url, picture, labels: () => page.locator("#events .label").allTextContents() };
}

test("a verified session: filters, search, links, the keyboard and the theme", async () => {
  const { shop, bot } = carelessSession({ pauses: true });
  const { page, url, picture, labels } = await open(shop);
  await picture("verified");
  await picture("readme", { clip: { x: 0, y: 0, width: 1040, height: 640 } });
  expect(await page.textContent("h1")).toBe("verified Round cart totals to cents");
  expect(await page.locator(".turns .badge").allTextContents()).toEqual([
    "PENDING",
    "FAIL",
    "STALE",
    "PASS",
    "STALE",
    "PASS",
  ]);
  expect(await page.textContent("#files")).toMatch(/src\/cart.jsin scope.*README.mdkept out/);

  await page.selectOption("#show", "refusal");
  expect(await labels()).toEqual(["denied", "denied", "stop"]);
  await page.selectOption("#show", "notable");
  await page.selectOption("#actor", "helper-1");
  expect(await labels()).toEqual(["subagent", "read", "write", "subagent"]);

  await page.locator(".turns a").nth(3).click();
  await expect.poll(() => page.textContent("#events .linked .label")).toBe("PASS");
  await page.keyboard.press("j");
  expect(await page.textContent("#events :focus .label")).toBe("trials");
  await page.keyboard.press("/");
  await page.keyboard.type("readme SCOPE");
  expect(await labels()).toEqual(["denied"]);

  const hidden = bot.events().find(({ type }) => type === "PlanRecorded").seq;
  await page.goto(`${url}#e${hidden}`);
  await expect.poll(() => page.textContent("#events .linked .label")).toBe("plan");

  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.click("#theme");
  expect(await background()).not.toBe(light);
  await page.emulateMedia({ media: "print" });
  expect(await page.isVisible("nav")).toBe(false);
  await picture("print");
});

test("an unverified session fits a phone, and hostile text stays text", async () => {
  const objective = '</script><img src="x" onerror="alert(1)"><!-- \u001b[31m';
  const { shop, bot } = carelessSession({ finished: false, pauses: true, objective });
  bot.write(`<b>${"long".repeat(40)}</b>.md`, "");
  const { page, picture } = await open(shop, [], { viewport: { width: 375, height: 700 }, colorScheme: "dark" });
  await picture("unverified-phone");
  expect(await page.textContent("h1")).toBe(`unverified ${objective.replace("\u001b", "\\u001b")}`);
  expect(await page.locator("img, b").count()).toBe(0);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
});

test("a broken session locates the break", async () => {
  const { shop, tamper } = carelessSession();
  const line = tamper('"FileWritten"');
  const { page, picture } = await open(shop, [], { colorScheme: "dark" });
  await picture("broken");
  expect(await page.textContent("header")).toContain(`The first bad line is line ${line}`);
  expect(await page.textContent("#break")).toContain(`line ${line} was changed`);
});

test("a page of 50,000 events draws only a window of them, and reaches any", async () => {
  const shop = project({}, { git: false });
  const reads = Array.from({ length: 49_999 }, (_, index) => ({
    type: "FileRead",
    actor: "main",
    path: `src/file-${index % 3000}.js`,
    content: "0",
    whole: true,
  }));
  const { text } = chain(
    GENESIS,
    [{ type: "SessionStarted", format: 1, session: "long" }, ...reads],
    "2027-01-02T00:00:00.000Z",
  );
  writeFileSync(shop.path("long.jsonl"), text);
  const { page, url } = await open(shop, ["long.jsonl"]);
  await page.fill("#search", "file-2999.js");
  expect(await page.textContent("#count")).toBe("16 of 50,000 events");
  await page.goto(`${url}#e43210`);
  await expect.poll(() => page.textContent("#events .linked .seq")).toBe("#43210");
  expect(await page.locator("*").count()).toBeLessThan(4000);
});
