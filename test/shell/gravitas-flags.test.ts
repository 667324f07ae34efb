import * as NodeServices from "@effect/platform-node/NodeServices";
import * as CliConfig from "effect/cli/CliConfig";
import * as CliOutput from "effect/cli/CliOutput";
import * as Command from "effect/cli/Command";
import * as GlobalFlag from "effect/cli/GlobalFlag";
import * as Effect from "effect/Effect";
import fc from "fast-check";
import { expect, test } from "vitest";
import { jsonFlag, repeatedFlag } from "../../src/cli/output.ts";
import { dryRunFlag } from "../../src/cli/setup-flags.ts";
import { GravitasFlags } from "../../src/analysis/shell/gravitas-flags.ts";
import { inShop } from "./support.ts";

/** What the real parser hands to the command, or nothing if it prints help or refuses the words. */
async function parsedByEffect(argv: string[]) {
  let parsed: { dryRun: boolean; host: ReadonlyArray<string> } | undefined;
  const flags = { dryRun: dryRunFlag, json: jsonFlag, host: repeatedFlag("host", "") };
  const uninstall = Command.make("uninstall", flags, (given) => Effect.sync(() => void (parsed = given)));
  const gravitas = Command.make("gravitas").pipe(Command.withSubcommands([uninstall]));
  await Command.runWith(gravitas, { version: "1" })(argv).pipe(
    Effect.provideService(CliOutput.Presenter, { present: () => Effect.void }),
    Effect.provide([NodeServices.layer, CliConfig.layer({ builtIns: [GlobalFlag.Help, GlobalFlag.Version] })]),
    Effect.runPromiseExit,
  );
  return parsed;
}

const PHRASES = [
  ...["", "=true", "=y", "=false", "=no", "=0", "=off", "=n", "=", "=FALSE"].map((value) => [`--dry-run${value}`]),
  ...["true", "1", "false", "off", "n"].map((value) => ["--dry-run", value]),
  ...["a", "-h x", "- the host", "-1", "-", "--dry-run x", "--dry-run", "-h"].map((value) => ["--host", value]),
  ...["--no-dry-run", "--json", "--host=--dry-run", "--host=-h", "--", "-h", "-hv", "--help=false"].map((word) => [
    word,
  ]),
];

test("whenever the real parser runs a command, the hook has read its flags the same way", async () => {
  let runs = 0;
  const agrees = async (phrases: string[][]) => {
    const argv = ["uninstall", ...phrases.flat()];
    const [real, ours] = [await parsedByEffect(argv), new GravitasFlags(argv)];
    if (real === undefined) return;
    runs++;
    expect({ help: ours.asksForHelp, dryRun: ours.isOn("dry-run"), host: ours.values("host") }).toEqual({
      help: false,
      dryRun: real.dryRun,
      host: real.host,
    });
  };
  await fc.assert(fc.asyncProperty(fc.array(fc.constantFrom(...PHRASES), { maxLength: 3 }), agrees), {
    seed: 1,
    numRuns: 1000,
  });
  expect(runs).toBeGreaterThan(300);
});

test.each(["-h", "-hv", "--help=false", "--no-help", "--version"])(
  "%s runs nothing, and counts as help",
  async (flag) => {
    expect(await parsedByEffect(["uninstall", flag])).toBeUndefined();
    expect(new GravitasFlags(["uninstall", flag]).asksForHelp).toBe(true);
  },
);

test.each([
  ["npx -y gravitas@latest uninstall --dry-run", "uninstall --dry-run"],
  ["npm exec gravitas uninstall --dry-run", "uninstall"],
  ["npm exec gravitas -- uninstall --dry-run", "uninstall --dry-run"],
  ["npm exec -- gravitas uninstall --dry-run", "uninstall --dry-run"],
  ["pnpm exec gravitas uninstall --dry-run", "uninstall --dry-run"],
  ["yarn run gravitas uninstall", "uninstall"],
  ["bun /opt/gravitas/dist/gravitas.js uninstall", "uninstall"],
  ["node /opt/gravitas/dist/gravitas.js uninstall", "uninstall"],
  ["rtk gravitas uninstall", "uninstall"],
])("`%s` hands Gravitas `%s`", (command, argv) => {
  expect(inShop(command).gravitas.map((call) => call.argv.join(" "))).toEqual([argv]);
});
