import * as Predicate from "effect/Predicate";
import { targetsIn } from "../scripts/launchers/make.ts";

/** Named scripts, as `package.json`, `composer.json` and a Makefile hold them. */
export type Scripts = ReadonlyMap<string, string>;

/** The scripts of a parsed manifest. Composer's may be lists of steps. */
export const scriptsIn = (manifest: unknown): Scripts => {
  const scripts = Predicate.isObject(manifest) && Predicate.isObject(manifest.scripts) ? manifest.scripts : {};
  return new Map(
    Object.entries(scripts).map(([name, body]) => [name, [body].flat().filter(Predicate.isString).join(" && ").trim()]),
  );
};

/** A test script may call these, but they make the product, and change with it. */
const BUILD_STEP = /^(?:pre|post)?(?:all|build|compile|clean|gen|generate|prepare|install|deps|setup)\b|[./]/;

const calledBy = (body: string, scripts: Scripts): Array<string> =>
  (body.match(/[\w:.*/-]+/g) ?? [])
    .flatMap((word) =>
      // `run-s test:*`
      /:\*+$/.test(word) ? [...scripts.keys()].filter((name) => name.startsWith(word.replace(/\*+$/, ""))) : [word],
    )
    .filter((name) => !BUILD_STEP.test(name));

/** The scripts that running `entries` runs: themselves, their `pre` and `post` hooks, and those that they call. */
export const reachableScripts = (scripts: Scripts, entries: ReadonlyArray<string>): Map<string, string> => {
  const reached = new Map<string, string>();
  const queue = new Set(entries);
  for (const name of queue) {
    const body = scripts.get(name);
    if (body === undefined) continue;
    reached.set(name, body);
    for (const next of [`pre${name}`, `post${name}`, ...calledBy(body, scripts)]) queue.add(next);
  }
  return reached;
};

/** Each target's prerequisites, then the lines of its recipe, joined as a shell would run them. */
export const makeRules = (makefile: string): Scripts =>
  new Map(
    Array.from(targetsIn(makefile), ([target, { needs, lines }]) => [
      target,
      [needs.join(" "), ...lines.map((line) => line.replace(/^@/, ""))].filter(Boolean).join(" && "),
    ]),
  );
