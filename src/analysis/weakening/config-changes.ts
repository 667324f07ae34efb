import { posix } from "node:path";
import type { Weakening } from "../../domain/verdict.ts";
import { plainText } from "../manifests.ts";
import { COUNTS, type Step } from "../scripts/steps.ts";
import { unwrapped } from "../scripts/wrappers.ts";
import type { Parse } from "../syntax/tree.ts";
import { weakenedCommands } from "./configs/commands.ts";
import type { Reading } from "./configs/readers.ts";
import { type Complaint, gravestOf, type Setting, weakenedSettings } from "./configs/settings.ts";
import { readerOf } from "./runner-config.ts";
import type { ValidatorCommand } from "./validator-commands.ts";

export interface ChangedFile {
  readonly path: string;
  /** Absent when the file is new. */
  readonly before?: string;
  /** Absent when the file is deleted. */
  readonly after?: string;
}

interface ChangedConfig {
  readonly path: string;
  readonly isNew: boolean;
  readonly isDeleted: boolean;
  readonly isSameText: boolean;
  readonly before: Reading;
  readonly after: Reading;
}

const MANIFEST =
  /\/(?:package\.json|composer\.json|pyproject\.toml|Cargo\.toml|go\.mod|pom\.xml|build\.gradle(?:\.kts)?)$/;

/** Such as `vitest.e2e.config.ts` or a subfolder's `tsconfig.json`, which no tool reads unless it is told to. */
const SECOND_CONFIG = /\/tsconfig\.json$|(?:^|\/)(?:tsconfig\.[\w-]+\.json|\w+\.(?:\w+\.config|config\.\w+)\.\w+)$/;

/** A sample project's checks are its own, unless a validator runs them. */
const IN_SAMPLE = /(?:^|\/)(?:examples?|samples?|templates?|playground)\//;

const runsIn = (commands: ReadonlyArray<Step>, path: string) =>
  commands.some(({ words, folder = "" }) =>
    [folder, ...words].some((word) => IN_SAMPLE.test(word) && path.startsWith(posix.normalize(word))),
  );

const weakenedScripts = ({ before, after }: Pick<ChangedConfig, "before" | "after">): Array<Complaint> =>
  (before.scripts ?? []).flatMap(([name, steps]) => {
    const now = after.scripts?.find(([each]) => each === name)?.[1];
    const complaints = weakenedCommands(steps, now ?? []);
    if (now === undefined) return complaints.length > 0 ? [{ reason: `${name} removed` }] : [];
    return complaints.map((complaint) => ({ ...complaint, reason: `in ${name}, ${complaint.reason}` }));
  });

const has = ({ settings = [] }: Reading, { name }: Setting) =>
  settings.some((each) => each.name === name && each.values.length > 0);

/** A setting may move to another file beside this one, as from `setup.cfg` to `pyproject.toml`. */
const weakenedAmong = ({ path, before, after }: ChangedConfig, all: ReadonlyArray<ChangedConfig>): Array<Complaint> => {
  const beside = all.filter((other) => other.path !== path && posix.dirname(other.path) === posix.dirname(path));
  const onlyIn = (one: Reading, other: Reading) => (one.settings ?? []).filter((setting) => !has(other, setting));
  const movedHere = beside
    .flatMap((other) => onlyIn(other.before, other.after))
    .filter((each) => has(after, each) && !has(before, each));
  const movedAway = beside
    .flatMap((other) => onlyIn(other.after, other.before))
    .filter((each) => has(before, each) && !has(after, each));
  return weakenedSettings([...(before.settings ?? []), ...movedHere], [...(after.settings ?? []), ...movedAway]);
};

const complaintsAbout = (config: ChangedConfig, all: ReadonlyArray<ChangedConfig>): Array<Complaint> => {
  const { malformed } = config.after;
  if (config.isSameText) return [];
  if (malformed) return [{ reason: `it is not well-formed ${malformed}, so its settings cannot be read` }];
  return [...weakenedScripts(config), ...weakenedAmong(config, all)];
};

/** Changes to the scripts and settings that decide what the validators run.  */
export const weakenedConfigs = (
  files: ReadonlyArray<ChangedFile>,
  validators: ReadonlyArray<ValidatorCommand>,
  parse: Parse,
): Array<Weakening> => {
  const commands = validators.flatMap(({ command, cwd }) =>
    unwrapped({ words: command, variables: {}, weight: COUNTS, folder: cwd }),
  );
  const configs = files
    .filter(({ path }) => !IN_SAMPLE.test(path) || runsIn(commands, path))
    .map(({ path, ...file }): ChangedConfig => {
      const [before, after] = [file.before, file.after].map((text) =>
        text === undefined ? undefined : plainText(text),
      );
      const read = (text?: string) => (text === undefined ? {} : readerOf(path)({ path, text, commands, parse }));
      const state = { isNew: before === undefined, isDeleted: after === undefined, isSameText: before === after };
      return { path, ...state, before: read(before), after: read(after) };
    });

  const newPackages = configs
    .filter(({ path, isNew }) => isNew && MANIFEST.test(path))
    .map(({ path }) => posix.dirname(path));
  const inNewPackage = ({ path, isNew }: ChangedConfig) =>
    isNew && newPackages.some((folder) => path.startsWith(`${folder}/`));
  const isSameConfig = (gone: ChangedConfig, added: ChangedConfig) =>
    gone.isDeleted &&
    added.isNew &&
    posix.basename(gone.path) === posix.basename(added.path) &&
    JSON.stringify(gone.before) === JSON.stringify(added.after);
  const onlyMoved = (config: ChangedConfig) =>
    configs.some((other) => isSameConfig(config, other) || isSameConfig(other, config));

  const isUnused = ({ path, isNew }: ChangedConfig) =>
    isNew && SECOND_CONFIG.test(path) && !commands.some(({ words }) => words.join(" ").includes(posix.basename(path)));

  return configs
    .filter((config) => !inNewPackage(config) && !onlyMoved(config) && !isUnused(config))
    .flatMap((config) => {
      const complaint = gravestOf(complaintsAbout(config, configs));
      return complaint ? [{ path: config.path, ...complaint }] : [];
    });
};
