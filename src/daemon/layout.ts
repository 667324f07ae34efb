import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Build } from "../platform/bundle.ts";
import { userFolders, type Variables } from "../platform/folders.ts";

/** What `init` installed last. */
export interface Runtime extends Build {
  /** The Node that ran `init`. */
  readonly node: string;
}

/** Where the runtime lives in the user's data folder. The launcher and the hook entries spell some of it in `sh`. */
export const runtimeLayout = (variables: Variables) => {
  const data = resolve(userFolders(variables).data);
  const runtimes = join(data, "runtimes");
  const services = join(data, "service");
  const bundle = ({ version, build }: Build) => join(runtimes, `${version}-${build}`);
  return {
    data,
    record: join(data, "runtime.json"),
    launcher: join(data, "hook"),
    /** A fixed path for `node` to run, where there is no `sh`. */
    nodeLauncher: join(data, "gravitas.cjs"),
    runtimes,
    bundle,
    cli: (installed: Build) => join(bundle(installed), "gravitas.js"),
    services,
    /** A link to the folder of the service that answers for this build, so no other build's ever does. */
    service: ({ build }: Build) => join(services, build),
  };
};

export type RuntimeLayout = ReturnType<typeof runtimeLayout>;

/** The files in a service's folder, apart from its slots. */
export const serviceFiles = {
  /** Its pid and its machine's name. Removing this file retires the service. */
  owner: "owner",
  /** The same file, once a launcher has given up on the service. */
  silent: "silent",
  /** A FIFO that has a reader for exactly as long as the service lives, whoever has its pid afterwards. */
  alive: "alive",
  socket: "socket",
} as const;

/** `undefined` when nothing is installed or the record is damaged; `init` mends both. The shim runs this: no Schema. */
export const installedRuntime = (layout: RuntimeLayout): Runtime | undefined => {
  try {
    const { version, build, node } = JSON.parse(readFileSync(layout.record, "utf8"));
    return [version, build, node].every((field) => typeof field === "string") ? { version, build, node } : undefined;
  } catch {
    return undefined;
  }
};
