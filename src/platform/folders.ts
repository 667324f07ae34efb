import { homedir, tmpdir } from "node:os";
import { join } from "node:path";

export type Variables = Readonly<Record<string, string | undefined>>;

interface UserFolders {
  readonly home: string;
  /** The installed runtime and its launcher. */
  readonly data: string;
  /** Anchors. */
  readonly state: string;
  /** Kept copies of workspaces. */
  readonly cache: string;
  readonly temp: string;
}

/** The XDG layout on every system, because the `sh` launcher has to find the same folders without Node. */
export const userFolders = (variables: Variables): UserFolders => {
  const home = variables.HOME || variables.USERPROFILE || homedir();
  return {
    home,
    data: join(variables.XDG_DATA_HOME || `${home}/.local/share`, "gravitas"),
    state: join(variables.XDG_STATE_HOME || `${home}/.local/state`, "gravitas"),
    cache: join(variables.XDG_CACHE_HOME || `${home}/.cache`, "gravitas"),
    temp: variables.TMPDIR || variables.TEMP || tmpdir(),
  };
};
