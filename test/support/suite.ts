import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { project } from "./project.ts";

const MODULES = ["pay", "ship", "tax"];

/** A node:test file whose tests start on line 6. It logs its name whenever it runs in the real tree. */
export const testFile = (name: string, tests: string) => `import assert from "node:assert";
import fs from "node:fs";
import { test } from "node:test";
${MODULES.includes(name) ? `import { ${name} } from "../src/${name}.js";` : ""}
if (fs.statSync(".").ino === Number(process.env.HERE)) fs.appendFileSync(process.env.LOG, "${name}\\n");
${tests}
`;

const FILES = {
  "package.json": JSON.stringify({ type: "module", scripts: { test: "node --test" } }),
  ...Object.fromEntries(MODULES.map((name) => [`src/${name}.js`, `export const ${name} = (amount) => amount * 2;\n`])),
  "test/pay.test.js": testFile("pay", 'test("pays", () => assert.equal(pay(1), 2));'),
  "test/ship.test.js": testFile("ship", 'test("ships", () => assert.equal(ship(1), 2));'),
  "test/tax.test.js": testFile("tax", 'test("taxes", () => assert.equal(tax(1), 2));'),
};

/** Three modules with a test file each. Each of `validators` is laid over `node --test`. With none, it has no config. */
export function suiteProject(files: Record<string, string> = {}, validators: Array<object> = [{}]) {
  const config = { validators: validators.map((each) => ({ id: "test", command: ["node", "--test"], ...each })) };
  const shop = project({
    ...FILES,
    ...(validators.length > 0 && { ".gravitas/config.json": JSON.stringify(config) }),
    ...files,
  });
  const log = join(shop.base, "log");
  writeFileSync(log, "");
  Object.assign(shop.env, { LOG: log, HERE: String(statSync(shop.root).ino) });

  /** What has run in the real tree since this was last asked. */
  const ran = () => {
    const names = readFileSync(log, "utf8").split("\n").filter(Boolean).sort();
    writeFileSync(log, "");
    return names;
  };
  const start = () => shop.gravitas(["task", "start", "Change the rates", "--scope", "**"]);
  const prove = (...flags: Array<string>) => shop.gravitas(["prove", "--json", ...flags]).json();
  return { shop, log, ran, start, prove };
}
