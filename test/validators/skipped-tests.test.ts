import { chmodSync, readdirSync } from "node:fs";
import { delimiter } from "node:path";
import { expect, test } from "vitest";
import { agent } from "../support/agent.ts";
import { project, SHOP } from "../support/project.ts";

/** Prints what Go does. The first package's test ends as `$RESULT`, and the second is all skipped, and very loud. */
const GO = `#!/bin/sh
[ "$1" = env ] && { echo "$GOFLAGS"; exit; }
case " $* $GOFLAGS " in *" -v "*) verbose=1 ;; esac
case $GOFLAGS in *-tags=shop*) ;; *) exit 3 ;; esac
[ "$1" = test ] || exit "\${verbose:-0}"
[ "$verbose" ] && printf '=== RUN   TestA\\n    a_test.go:5: wanted 3\\n--- %s: TestA (0.00s)\\n' "$RESULT"
printf 'ok  \\tshop/a\\t(cached)\\n'
[ "$verbose" ] && echo '=== RUN   TestB' && yes "    b_test.go:7: $(printf %0200d 0)" | head -n 8000 && echo '--- SKIP: TestB (0.00s)'
printf 'ok  \\tshop/b\\t0.1s\\n'
[ "$RESULT" != FAIL ]
`;

const proveWith = (validator: object) => {
  const config = JSON.stringify({ validators: [{ id: "test", ...validator }] });
  const shop = project({ ...SHOP, ".gravitas/config.json": config, "../tools/go": GO });
  chmodSync(shop.path("../tools/go"), 0o755);
  shop.env.PATH = [shop.path("../tools"), shop.env.PATH].join(delimiter);
  const coder = agent(shop);
  coder.start();
  coder.fix();
  return { shop, coder, ...coder.prove() };
};

const goEndingAs = (RESULT: string, command: string[]) =>
  proveWith({ command, env: { RESULT, GOFLAGS: "-tags=shop" } });

test.each([[["go", "test", "./..."]], [["sh", "-c", "go vet ./... && go test ./..."]]])(
  "%j fails when every test is skipped, and passes when one of them runs",
  (command) => {
    expect(goEndingAs("SKIP", command)).toMatchObject({ code: 1, output: expect.stringContaining("no tests ran") });

    const { shop, coder, code } = goEndingAs("PASS", command);
    expect(code).toBe(0);
    expect(coder.events().find(({ type }) => type === "ValidatorRan").command).toEqual(command);
    expect(readdirSync(shop.temp).filter((name) => name.startsWith("gravitas-go"))).toEqual([]);
  },
);

test("a Go failure is shown, though other tests print more than is kept", () => {
  const { code, output } = goEndingAs("FAIL", ["go", "test", "./..."]);
  expect([code, output.includes("wanted 3"), output.includes("b_test.go")]).toEqual([1, true, false]);
});

test.each([
  ["ss", 1],
  ["s.", 0],
])("unittest's marks `%s` beside `skipped=2` make prove exit %i", (marks, code) => {
  const output = `${marks}\n${"-".repeat(70)}\nRan 2 tests in 0.000s\n\nOK (skipped=2)`;
  expect(proveWith({ command: ["node", "-e", `console.error(${JSON.stringify(output)})`] }).code).toBe(code);
});
