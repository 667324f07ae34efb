#!/usr/bin/env node
// The `gravitas` binary. It picks a bundle and loads nothing else, since every hook waits for it.
import { accessSync, constants } from "node:fs";
import { join } from "node:path";
import { bundleFolder, thisBuild } from "../platform/bundle.ts";
import { runtimeLayout } from "../daemon/layout.ts";
import { runBundle } from "./code-cache.ts";

/** The build takes it from the table of commands, which is too much for this file to load. */
declare const BUNDLE_OF_COMMAND: Readonly<Record<string, string>>;

const isWritable = (folder: string) => {
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
};

/** Compiled code is code, so it lies only beside a bundle: this one, or else the copy that `init` installed. */
const cacheFor = (run: string) => {
  const build = thisBuild();
  const beside = isWritable(bundleFolder) ? bundleFolder : runtimeLayout(process.env).bundle(build);
  return { folder: join(beside, "cache"), key: `${run}-${build.build}` };
};

// No stack is ever shown, and the first one to be formatted makes V8 find every line end of the bundle.
Error.stackTraceLimit = 0;

const [command = "", host = "", event = "", ...rest] = process.argv.slice(2);
const isName = (word: string) => /^\w[\w.:-]{0,63}$/.test(word);

if (command === "--serve") {
  runBundle(join(bundleFolder, "hook.js"));
} else if (command === "hook" && isName(host) && isName(event) && rest.every((flag) => flag === "--start-service")) {
  runBundle(join(bundleFolder, "hook.js"), cacheFor(`hook-${host}-${event.replace(":", "-")}`));
} else {
  const name = Object.hasOwn(BUNDLE_OF_COMMAND, command) ? command : "help";
  runBundle(join(bundleFolder, `${BUNDLE_OF_COMMAND[name] ?? "everyday"}.js`), cacheFor(name));
}
