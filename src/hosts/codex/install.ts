import * as Effect from "effect/Effect";
import * as Toml from "effect/encoding/Toml";
import * as Schema from "effect/Schema";
import * as Text from "effect/String";
import { sha256 } from "../../domain/digest.ts";
import { OptionalBoolean, OptionalString } from "../../domain/primitives.ts";
import { InvalidInput } from "../../domain/problem.ts";
import { readObject } from "../../managed-files/json-file.ts";
import { markedFile, OWNER_NOTE } from "../../managed-files/managed-file.ts";
import { Files, textAt } from "../../platform/files.ts";
import { decodeFile } from "../../platform/json.ts";
import { AGENTS, sharedGuidance, type Subagent } from "../common/guidance.ts";
import { handlerFor, hookEntries, hooksIn, ourCommands, protocolHookFile } from "../common/hook-file.ts";
import type { HostInstaller, InstallSite } from "../installer.ts";
import { type DoctorFinding, fail, warn } from "../../domain/doctor-finding.ts";

// Codex runs a hook only after the person has reviewed it, and `codex exec` skips the others without a word.

const Review = Schema.Struct({ trusted_hash: OptionalString, enabled: OptionalBoolean });
const CodexConfig = Schema.Struct({
  features: Schema.optional(Schema.Struct({ hooks: OptionalBoolean })),
  hooks: Schema.optional(Schema.Struct({ state: Schema.optional(Schema.Record(Schema.String, Review)) })),
});
const HookLists = Schema.Struct({ hooks: Schema.Record(Schema.String, Schema.Array(Schema.Unknown)) });

const readConfig = Effect.fnUntraced(function* (path: string) {
  const parsed = yield* Effect.mapError(
    Effect.fromResult(Toml.parse(yield* textAt(path))),
    ({ message }) => new InvalidInput({ message: `${path} is not valid TOML: ${message}`, next: `Fix ${path}.` }),
  );
  return yield* decodeFile(CodexConfig, parsed, path);
});

/** Codex hashes the event and its handler as JSON with sorted keys. */
const hashOf = (site: InstallSite, event: string) => {
  const definition = { event_name: Text.pascalToSnake(event), hooks: [{ ...handlerFor(site, event), async: false }] };
  const keys = ["async", "command", "event_name", "hooks", "onFailure", "timeout", "type"];
  return `sha256:${sha256(JSON.stringify(definition, keys))}`;
};

const userFolder = ({ variables, home }: InstallSite) => variables.CODEX_HOME || `${home}/.codex`;
const folderOf = (site: InstallSite) => (site.global ? userFolder(site) : `${site.root}/.codex`);
const hookFile = (site: InstallSite) => protocolHookFile(`${folderOf(site)}/hooks.json`, site);

const FIX = "Start `codex` here, trust the folder, and approve the Gravitas hooks in /hooks.";

const trustFaults = Effect.fnUntraced(function* (site: InstallSite) {
  const hooksPath = hookFile(site).path;
  const configPath = `${userFolder(site)}/config.toml`;
  const config = yield* readConfig(configPath);
  const { hooks } = yield* decodeFile(HookLists, yield* readObject(hooksPath), hooksPath);
  const paths = [hooksPath, yield* (yield* Files).realPath(hooksPath)];
  const reviewOf = (event: string) => {
    const place = hooks[event]?.findIndex((group) => ourCommands(group).length > 0);
    const keys = paths.map((path) => `${path}:${Text.pascalToSnake(event)}:${place}:0`);
    return keys.map((key) => config.hooks?.state?.[key]).find((review) => review !== undefined) ?? {};
  };

  const unreviewed = site.events.filter((event) => !reviewOf(event).trusted_hash || reviewOf(event).enabled === false);
  const changed = site.events.filter((event) => reviewOf(event).trusted_hash !== hashOf(site, event));
  const faults: Array<DoctorFinding> = [];
  if (config.features?.hooks === false) {
    faults.push(fail("enabled", `${configPath} turns every hook off.`, "Remove `hooks = false` from its [features]."));
  }
  if (unreviewed.length > 0) {
    const detail = `Codex skips these hooks, which are unreviewed or turned off: ${unreviewed.join(", ")}.`;
    faults.push(fail("review", detail, FIX));
  } else if (changed.length > 0) {
    // Only a warning, since another version of Codex may hash in another way.
    const detail = `These hooks seem to have changed since their review, so Codex would skip them: ${changed.join(", ")}.`;
    faults.push(warn("review", detail, FIX));
  }
  return faults;
});

/** A JSON string is a TOML string too. */
const agentToml = ({ name, description, prompt }: Subagent) => {
  const fields = Object.entries({ name, description, developer_instructions: prompt });
  return `# ${OWNER_NOTE}\n${fields.map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`).join("")}`;
};

const guidance = (site: InstallSite) => {
  const folder = folderOf(site);
  const agents = AGENTS.map((agent) => markedFile(`${folder}/agents/${agent.name}.toml`, "agents", agentToml(agent)));
  return sharedGuidance(site, agents, site.global ? folder : site.root);
};

export const installer: HostInstaller = {
  signs: (site) => [`${site.root}/.codex`, userFolder(site)],
  hooks: (site) => Effect.succeed([hookEntries(hookFile(site), site)]),
  guidance,
  installedHooks: (site, event) => hooksIn(hookFile(site), event, { cwd: site.root }),
  faults: trustFaults,
  nextStep: "Start `codex`, trust the folder, and approve the hooks in /hooks. Until then it skips them in silence.",
};
