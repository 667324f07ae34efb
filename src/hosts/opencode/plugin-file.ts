import * as Effect from "effect/Effect";
import * as Record from "effect/Record";
import shim from "../../../shim/gravitas.ts?bundle";
import { Refusal } from "../../domain/problem.ts";
import { exemptScript } from "../../managed-files/exempt.ts";
import { rewriteJson } from "../../managed-files/json-file.ts";
import { isMarked, type ManagedFile, OWNER_NOTE, wholeFile } from "../../managed-files/managed-file.ts";

/** OpenCode loads this by itself. */
export const PLUGIN = "plugins/gravitas.js";

/** No linter takes up a file with no extension. OpenCode loads it only when its config lists it. */
export const UNLINTED_PLUGIN = "plugins/gravitas";

/** Unlike a skill, the shim cannot be left out when the person has a file of its name. */
export const shimFile = (path: string): ManagedFile => {
  const taken = new Refusal({ message: `${path} is another plugin.`, next: "Rename or delete it, then try again." });
  const content = exemptScript(`// ${OWNER_NOTE}\n${shim}`);
  return {
    ...wholeFile(path, "hooks", content),
    withOurs: (text) => (text === "" || isMarked(text) ? Effect.succeed(content) : Effect.fail(taken)),
    withoutOurs: (text) => Effect.succeed(isMarked(text) ? "" : text),
  };
};

const ENTRY = `./.opencode/${UNLINTED_PLUGIN}`;

const withEntries = (path: string, ours: ReadonlyArray<string>) =>
  rewriteJson(path, (config) => {
    const plugin = [...[config.plugin ?? []].flat().filter((entry) => entry !== ENTRY), ...ours];
    return Effect.succeed(plugin.length > 0 ? { ...config, plugin } : Record.remove(config, "plugin"));
  });

/** A project's OpenCode config, which also lists the unlinted plugin or does not. */
export const listingPlugin = (config: ManagedFile, isListed: boolean): ManagedFile => {
  const list = (text: string) =>
    text.includes(ENTRY) ? Effect.succeed(text) : withEntries(config.path, [ENTRY])(text);
  const unlist = (text: string) => (text.includes(ENTRY) ? withEntries(config.path, [])(text) : Effect.succeed(text));
  return {
    ...config,
    // Without its entry the plugin does not run.
    part: isListed ? "hooks" : config.part,
    withOurs: (text) => Effect.flatMap(config.withOurs(text), isListed ? list : unlist),
    withoutOurs: (text) => Effect.flatMap(unlist(text), config.withoutOurs),
  };
};
