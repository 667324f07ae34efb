import { posix } from "node:path";
import { type Import, moduleOf } from "../imports.ts";

/** What running a file may load. In doubt it says more, since a test that is left out may be one that fails. */
export interface Loads {
  readonly modules?: ReadonlyArray<Import>;
  /** Any file below these but a test. Each ends in a slash, or is empty. */
  readonly folders?: ReadonlyArray<string>;
  /** It picks what to load as it runs. */
  readonly anything?: boolean;
}

export const exactly = (path: string): Import => ({ module: moduleOf(path), exact: true });

export const named = (name: string, paths: ReadonlyArray<string>): Array<string> =>
  paths.filter((path) => path.endsWith(name) && posix.basename(path) === name);
