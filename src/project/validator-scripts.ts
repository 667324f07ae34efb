import * as Effect from "effect/Effect";
import { parse } from "jsonc-parser";
import { posix } from "node:path";
import { makeRules, reachableScripts, type Scripts, scriptsIn } from "../analysis/weakening/scripts.ts";
import { type ValidatorCommand, wordsOf } from "../analysis/weakening/validator-commands.ts";
import { orIfUnreadable, textAt } from "../platform/files.ts";

const manifestScripts = (text: string): Scripts => scriptsIn(parse(text));

const LAUNCHERS = [
  { program: /^(?:npm|pnpm|yarn|bun)$/, file: "package.json", read: manifestScripts },
  { program: /^composer$/, file: "composer.json", read: manifestScripts },
  { program: /^make$/, file: "Makefile", read: makeRules },
];

const scriptsRunBy = Effect.fnUntraced(function* (root: string, validator: ValidatorCommand) {
  const words = wordsOf(validator.command);
  const bodies: Array<string> = [];
  for (const { file, read } of LAUNCHERS.filter(({ program }) => words.some((word) => program.test(word)))) {
    // A manifest that cannot be read makes the validator fail, which says enough.
    const text = yield* textAt(posix.join(root, validator.cwd ?? ".", file)).pipe(orIfUnreadable(""));
    bodies.push(...reachableScripts(read(text), words).values());
  }
  return bodies.map((body): ValidatorCommand => ({ ...validator, command: ["sh", "-c", body] }));
});

/**
 * The validators, and the commands that they run through a manifest, so that `npm test` guards the script file or the
 * folder that its "test" entry names. The entry itself is guarded, so reading it as it is now is safe.
 */
export const withTheirScripts = (root: string, validators: ReadonlyArray<ValidatorCommand>) =>
  Effect.map(
    Effect.forEach(validators, (validator) => scriptsRunBy(root, validator)),
    (scripts): ReadonlyArray<ValidatorCommand> => [...validators, ...scripts.flat()],
  );
