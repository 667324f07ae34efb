import { expect, test } from "vitest";
import { isDeclaredReport } from "../../src/policy/by-products.ts";
import { project } from "../support/project.ts";
import { runIn } from "../support/runs.ts";

const suite = (name: string, inside = "") =>
  `<testsuite><testcase classname='${name}' name='adds'>${inside}</testcase></testsuite>`;

const writing = (files: Record<string, string>) => {
  const steps = Object.entries(files).map(([path, xml]) => `mkdir -p $(dirname ${path}) && echo "${xml}" > ${path}`);
  return ["sh", "-c", `${steps.join("; ")}; exit 1`];
};

test.each(["out", "out/", "out/**/*.xml", "**/*.xml"])(
  "`%s` is every report there that the run wrote",
  async (report) => {
    const shop = project({ "out/stale.xml": suite("Stale", "<failure/>") });
    const command = writing({ "out/a.xml": suite("Cart"), "out/more/b.xml": suite("Tax", "<failure/>") });
    expect(await runIn(shop, { command, report, knownFailures: ["Tax > adds"] })).toMatchObject({
      results: ["failed Tax > adds", "passed Cart > adds"],
      passed: true,
    });
  },
);

test.each([
  ["pom.xml", "target/surefire-reports"],
  ["settings.gradle.kts", "build/test-results/test"],
])("beside %s, each module's %s is read with no setting", async (build, folder) => {
  const shop = project({ [build]: "", "cart/src/test/java/shop/CartTest.java": "" });
  const command = writing({
    [`cart/${folder}/TEST-shop.CartTest.xml`]: suite("shop.CartTest", "<error/>"),
    [`${folder}/TEST-shop.TaxTest.xml`]: suite("shop.TaxTest"),
  });
  expect((await runIn(shop, { command })).results).toEqual([
    "failed cart/src/test/java/shop/CartTest.java > shop.CartTest > adds",
    "passed shop.TaxTest > adds",
  ]);
});

test.each([
  ["out", "out/more/b.xml", true],
  ["out/*", "out/a.xml", true],
  ["**/surefire-reports/*.xml", "cart/target/surefire-reports/a.xml", true],
  ["out", "out/main.js", false],
  [".", "pom.xml", false],
  ["**/*.xml", "pom.xml", false],
  ["test", "test/fixture.xml", false],
])("with the report `%s`, whether %s is one is %s", (report, path, expected) => {
  expect(isDeclaredReport([{ id: "test", command: ["true"], report }])(path)).toBe(expected);
});

test.each([
  ["passes", "", "exit 0", true],
  ["has a new failure", "<failure/>", "exit 0", false],
  ["does not compile", "", "exit 1", false],
])("after a known failure in one Maven module, it counts that the next %s", async (_, inside, ending, passed) => {
  const write = (module, xml) =>
    `mkdir -p ${module}/target/surefire-reports; echo "${xml}" > ${module}/target/surefire-reports/TEST-a.xml`;
  const maven = `${write("cart", suite("Cart", "<failure/>"))}
case $MAVEN_OPTS in *failure.ignore=true*) ;; *) exit 1 ;; esac
${write("tax", suite("Tax", inside))}; ${ending}`;
  const run = await runIn(project({ "pom.xml": "" }), { command: ["sh", "-c", maven], knownFailures: ["Cart > adds"] });
  expect(run).toMatchObject({ passed, report: { ran: 2 } });
});
