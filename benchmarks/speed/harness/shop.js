// The project that the suite `proof` changes: areas of two modules, one of which imports the other, each with its tests.
import { pbkdf2Sync } from "node:crypto";

const TEST_MS = 50;
const SAMPLE_ROUNDS = 100_000;

/** A fixed amount of work, and no timer, so that a test slows down when something else takes its core. */
const roundsForOneTest = () => {
  const times = Array.from({ length: 5 }, () => {
    const start = performance.now();
    pbkdf2Sync("password", "salt", SAMPLE_ROUNDS, 32, "sha256");
    return performance.now() - start;
  });
  return Math.round((SAMPLE_ROUNDS * TEST_MS) / Math.min(...times));
};

const CUSTOMER = `import { pbkdf2Sync } from "node:crypto";

export const signIn = () => pbkdf2Sync("password", "salt", ${roundsForOneTest()}, 32, "sha256");
`;

/** One worker each, which is their default on two cores, so that the suite's length follows from its files. */
export const RUNNERS = {
  "node:test": { script: "node --test --test-concurrency=1", from: "node:test" },
  Vitest: { script: "vitest run --maxWorkers=1", from: "vitest" },
};

const SHIPPING = `const ZONES = { home: 560, abroad: 1200 };

export function shipping(kg, zone) {
  const base = ZONES[zone];
  if (base === undefined) throw new RangeError("Unknown zone");
  if (kg > 30) throw new RangeError("Too heavy");
  const extraKilos = Math.floor(kg) - 1;
  return base + extraKilos * 200;
}
`;

const CHECKOUT = `import { shipping } from "./shipping.js";

export function checkout(items, zone) {
  const price = items.reduce((sum, item) => sum + item.price, 0);
  const kg = items.reduce((sum, item) => sum + item.kg, 0);
  return price >= 10_000 ? price : price + shipping(kg, zone);
}
`;

const testOf = (name, assertion) => `\ntest("${name}", () => {\n  signIn();\n  assert.${assertion};\n});\n`;

const testFile = (runner, area, module, tests) => `import assert from "node:assert/strict";
import { test } from "${RUNNERS[runner].from}";
import { ${module} } from "../../lib/${area}/${module}.js";
import { signIn } from "../../support/customer.js";
${tests.map(([name, assertion]) => testOf(name, assertion)).join("")}`;

const SHIPPING_TESTS = [
  ["one kilo", 'equal(shipping(1, "home"), 560)'],
  ["three kilos", 'equal(shipping(3, "home"), 960)'],
  ["abroad", 'equal(shipping(2, "abroad"), 1400)'],
  ["the limit", 'equal(shipping(30, "home"), 6360)'],
  ["too heavy", 'throws(() => shipping(31, "home"), /heavy/)'],
  ["nowhere", 'throws(() => shipping(1, "moon"), /zone/)'],
];

const CHECKOUT_TESTS = [
  ["one item", 'equal(checkout([{ price: 100, kg: 1 }], "home"), 660)'],
  ["two items", 'equal(checkout([{ price: 100, kg: 1 }, { price: 50, kg: 1 }], "home"), 910)'],
  ["abroad", 'equal(checkout([{ price: 100, kg: 2 }], "abroad"), 1500)'],
  ["free shipping", 'equal(checkout([{ price: 10_000, kg: 2 }], "home"), 10_000)'],
];

const areaFiles = (runner, area) => ({
  [`lib/${area}/shipping.js`]: SHIPPING,
  [`lib/${area}/checkout.js`]: CHECKOUT,
  [`test/${area}/shipping.test.js`]: testFile(runner, area, "shipping", SHIPPING_TESTS),
  [`test/${area}/checkout.test.js`]: testFile(runner, area, "checkout", CHECKOUT_TESTS),
});

/** As in a real project, no two areas have the same names for their files and functions. */
const renamedArea = (runner, index) => {
  const renamed = (text) => (index === 0 ? text : text.replace(/shipping|checkout/g, (name) => `${name}${index}`));
  return Object.entries(areaFiles(runner, `area-${index}`)).map((file) => file.map(renamed));
};

export const shopFiles = (runner, areas) => ({
  "package.json": JSON.stringify({ name: "shop", type: "module", scripts: { test: RUNNERS[runner].script } }),
  ".gitignore": "node_modules\n.stryker-tmp\n",
  "support/customer.js": CUSTOMER,
  ...Object.fromEntries(Array.from({ length: areas }, (_, index) => renamedArea(runner, index)).flat()),
});

export const CHANGED_SOURCE = "lib/area-0/shipping.js";
export const CHANGED_TEST = "test/area-0/shipping.test.js";
export const RELATED_TESTS = [CHANGED_TEST, "test/area-0/checkout.test.js"];

const FIXED = SHIPPING.replace("Math.floor(kg) - 1", "Math.ceil(kg) - 1");
const withWitness = (tests) => tests + testOf("a started kilo", 'equal(shipping(2.5, "home"), 960)');

const EXPRESS = `
export function express(kg, zone) {
  const standard = shipping(kg, zone);
  if (zone === "abroad") return standard * 3;
  return standard * 2;
}
`;

/** Each gives the changed source, and edits its tests. */
export const CHANGES = {
  breaking: { source: SHIPPING.replace("* 200", "* 250"), editTests: (tests) => tests },
  fix: { title: "a fix", source: FIXED, editTests: withWitness },
  feature: {
    title: "a feature",
    source: SHIPPING + EXPRESS,
    editTests: (tests) =>
      tests.replace("{ shipping }", "{ express, shipping }") +
      testOf("express at home", 'equal(express(2, "home"), 1520)') +
      testOf("express abroad", 'equal(express(2, "abroad"), 4200)'),
  },
  unreached: {
    title: "a line never run",
    source: FIXED.replace("  if (kg > 30)", '  if (kg < 0) {\n    throw new RangeError("No weight");\n  }\n$&'),
    editTests: withWitness,
  },
};
