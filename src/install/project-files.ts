// The files that `init` writes for the project itself, whatever the host.
import * as Effect from "effect/Effect";
import { Refusal } from "../domain/problem.ts";
import { WORKFLOW_PATH } from "../receipts/layout.ts";
import { type Config, CONFIG_PATH } from "../domain/config.ts";
import { exemptWorkflow } from "../managed-files/in-style.ts";
import { rewriteJson } from "../managed-files/json-file.ts";
import type { JsonLayout } from "../managed-files/json-layout.ts";
import { binaryFile, type ManagedFile } from "../managed-files/managed-file.ts";
import { discoverValidators } from "../discovery/discover.ts";
import { githubCiFiles } from "./ci-github.ts";

/** The config is the person's once it exists: only the `edits` that they ask for change it, and `uninstall` leaves it. */
export const configFile = (
  root: string,
  edits: Pick<Config, "profile" | "validators">,
  layout?: JsonLayout,
): ManagedFile => {
  const path = `${root}/${CONFIG_PATH}`;
  const fresh = Effect.map(discoverValidators(root), (validators) => {
    // With no list, checks that the project gains later are discovered when a task starts.
    const config = { profile: edits.profile ?? "balanced", ...(validators.length > 0 && { validators }) };
    return `${JSON.stringify(config, undefined, 2)}\n`;
  });
  const edit = rewriteJson(path, (config) => Effect.succeed({ ...config, ...edits }), layout);
  const edited = Object.keys(edits).length > 0 ? edit : Effect.succeed;
  return {
    path,
    part: "config",
    withOurs: (text) => (text === "" ? fresh : edited(text)),
    withoutOurs: Effect.succeed,
  };
};

const WORKFLOW_OWNER = "Written by `gravitas init --ci";
const PINS = [/\b[0-9a-f]{64}\b/, /\bgravitas@\S+/];

/** People add their own steps to the workflow, so a later `init` changes only the version that it pins. */
const workflowFile = (path: string, content: string): ManagedFile => ({
  path,
  part: "CI",
  withOurs: (text) => {
    if (text === "") return Effect.succeed(exemptWorkflow(content));
    if (!text.includes(WORKFLOW_OWNER)) {
      return Effect.fail(new Refusal({ message: `${path} is another workflow.`, next: "Rename it, then try again." }));
    }
    const repinned = PINS.reduce((workflow, pin) => {
      const ownLine = new RegExp(`^(?=.*gravitas)(.*?)${pin.source}`, "m");
      return workflow.replace(ownLine, (_, start: string) => start + (pin.exec(content)?.[0] ?? ""));
    }, text);
    return Effect.succeed(exemptWorkflow(repinned));
  },
  withoutOurs: (text) => Effect.succeed(text.includes(WORKFLOW_OWNER) ? "" : text),
});

/** A workflow that an earlier `init` wrote, with nothing changed but the comments that keep a formatter off it. */
export const exemptedWorkflow = (root: string): ManagedFile => ({
  path: `${root}/${WORKFLOW_PATH}`,
  part: "CI",
  withOurs: (text) => Effect.succeed(text.includes(WORKFLOW_OWNER) ? exemptWorkflow(text) : text),
  withoutOurs: Effect.succeed,
});

export const ciFiles = (root: string) =>
  Effect.map(githubCiFiles(root), (files) =>
    files.map(({ path, content }) =>
      path === WORKFLOW_PATH
        ? workflowFile(`${root}/${path}`, content.toString())
        : binaryFile(`${root}/${path}`, "CI", Buffer.from(content)),
    ),
  );
