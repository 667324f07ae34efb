// A fresh clone fails its checks for want of dependencies, which says nothing about the change.
import * as Effect from "effect/Effect";
import { posix } from "node:path";
import type { ValidatorConfig } from "../../domain/config.ts";
import type { DraftOf } from "../../domain/event.ts";
import { ancestors } from "../../domain/paths.ts";
import { commandLine } from "../../domain/text.ts";
import { exists, orIfUnreadable, textAt } from "../../platform/files.ts";

interface Ecosystem {
  /** How a run says that something is missing. */
  readonly complaint: RegExp;
  /** What an installation leaves in the project, where that can be told. */
  readonly installed?: ReadonlyArray<string>;
  /** The first file that the project has picks the command. */
  readonly installers: ReadonlyArray<readonly [file: string, command: string]>;
}

const ECOSYSTEMS: ReadonlyArray<Ecosystem> = [
  {
    complaint: /: (?:command )?not found|is not recognized as|Cannot find (?:package|module) '[^./]|node_modules/,
    installed: ["node_modules", ".pnp.cjs"],
    installers: [
      ["pnpm-lock.yaml", "pnpm install"],
      ["yarn.lock", "yarn install"],
      ["bun.lock", "bun install"],
      ["bun.lockb", "bun install"],
      ["package-lock.json", "npm ci"],
      ["package.json", "npm install"],
    ],
  },
  {
    complaint: /No module named/,
    installers: [
      ["uv.lock", "uv sync"],
      ["poetry.lock", "poetry install"],
      ["requirements.txt", "python3 -m pip install -r requirements.txt pytest"],
      ["pyproject.toml", "python3 -m pip install -e . pytest"],
      ["setup.py", "python3 -m pip install -e . pytest"],
    ],
  },
  { complaint: /Bundler::GemNotFound|bundle install/, installers: [["Gemfile", "bundle install"]] },
  { complaint: /vendor\/(?:bin|autoload)/, installed: ["vendor"], installers: [["composer.json", "composer install"]] },
];

const RUNNER_MISSING = /python[\d.]*(?:\.exe)?: No module named/;

export interface NotInstalled {
  /** Otherwise the change itself may have broken an import. */
  readonly isCertain: boolean;
  readonly advice: string;
}

const declaresPackages = Effect.fnUntraced(function* (folders: ReadonlyArray<string>) {
  const manifests = yield* Effect.forEach(folders, (folder) =>
    Effect.forEach(["package.json", "composer.json"], (name) => textAt(`${folder}/${name}`).pipe(orIfUnreadable(""))),
  );
  return manifests.flat().some((text) => /"(?:dependencies|devDependencies|require(?:-dev)?)"\s*:\s*\{\s*"/.test(text));
});

/** What a failed run shows to be missing from the machine, if anything. */
export const notInstalled = Effect.fnUntraced(function* (
  root: string,
  { command: [program], cwd = "." }: ValidatorConfig,
  { note, facts, failures }: Pick<DraftOf<"ValidatorRan">, "note" | "facts" | "failures">,
  output: string,
) {
  const folders = [...new Set([...ancestors(posix.normalize(cwd)), "."])];
  const has = (name: string) => Effect.filter(folders, (folder) => exists(`${root}/${folder}/${name}`));
  const couldNotStart = note?.startsWith("it could not start") === true;
  // A module that only some tests need is no reason to doubt the others.
  const neverLoaded = failures?.new.length === 0 && failures.old.length >= (facts?.report?.ran ?? Infinity);
  for (const { complaint, installed, installers } of ECOSYSTEMS) {
    if (!complaint.test(couldNotStart ? program : output)) continue;
    const traces = yield* Effect.forEach(installed ?? [], has);
    const paths = folders.map((folder) => `${root}/${folder}`);
    if (installed && (traces.flat().length > 0 || !(yield* declaresPackages(paths)))) continue;
    for (const [file, install] of installers) {
      const [folder] = yield* has(file);
      if (folder === undefined) continue;
      const command = folder === "." ? `\`${install}\`` : `\`${install}\` in ${folder}`;
      const isCertain = installed !== undefined || neverLoaded || RUNNER_MISSING.test(output);
      const cause = isCertain ? "The project's dependencies are not installed." : "Dependencies may be missing.";
      return { isCertain, advice: `${cause} Install them with ${command}.` } satisfies NotInstalled;
    }
  }
  const advice = `It could not start. Install ${commandLine([program])}, or put it on PATH.`;
  return couldNotStart ? ({ isCertain: true, advice } satisfies NotInstalled) : undefined;
});
