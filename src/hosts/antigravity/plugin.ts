import * as Effect from "effect/Effect";
import * as Record from "effect/Record";
import { version } from "../../../package.json";
import bootstrap from "../../../plugin/hook.sh?raw";
import manifest from "../../../plugin/plugin.json";
import type { InstallSite } from "../installer.ts";
import { agentMarkdown, AGENTS, ALWAYS_ON_RULE, SKILLS } from "../common/guidance.ts";
import { HOOK_TIMEOUT_SECONDS } from "../../domain/hook.ts";
import { wholeFolder } from "../../managed-files/managed-file.ts";
import { bundleFilesIn } from "../../platform/own-build.ts";

export const PLUGIN_NAME = manifest.name;

/** The name under which a hooks file lists ours. */
export const HOOK_NAME = "gravitas";

/** A tool name that the host does not know can hang an agent, so these are the documented ones. */
export const AGENT_SETTINGS = { mainAgent: false, subagent: true, tools: ["view_file", "grep_search", "run_command"] };

/** Tool events take groups, and the others bare handlers. The wrong form gets the whole file rejected. */
export const entryFor = (event: string, command: string) => {
  const handler = { type: "command", command, timeout: HOOK_TIMEOUT_SECONDS };
  return event.endsWith("ToolUse") ? { matcher: "*", hooks: [handler] } : handler;
};

/** Relative and free of quotes, as `agy plugin validate --strict` wants. Windows has no `sh`. */
const commandFor = (site: InstallSite, event: string) =>
  process.platform === "win32" ? site.hookCommand(event) : `sh ./hook ${event}`;

export const isPluginCommand = (command: string) => command.startsWith("sh ./hook ");

const json = (value: object) => `${JSON.stringify(value, undefined, 2)}\n`;

const under = (folder: string, texts: Readonly<Record<string, string>>) =>
  Object.entries(texts).map(([name, text]) => [`${folder}/${name}`, text]);

/** The `gravitas-native` bundle, as it would lie in `parent`. Each file comes after those that it names. */
export const pluginFiles = Effect.fnUntraced(function* (parent: string, site: InstallSite) {
  const cases = site.events.map((event) => `  ${event}) ${site.hookCommand(event)} ;;\n`);
  const entries = Record.fromIterableWith(site.events, (event) => [event, [entryFor(event, commandFor(site, event))]]);
  const contents = Object.fromEntries([
    ...(yield* bundleFilesIn("")).map(({ path, content }) => [`runtime/${path}`, content]),
    ...Object.entries(SKILLS).flatMap(([name, skill]) => under(`skills/${name}`, skill)),
    ...AGENTS.map((agent) => [`agents/${agent.name}.md`, agentMarkdown(agent, AGENT_SETTINGS)]),
    ["rules/AGENTS.md", ALWAYS_ON_RULE],
    ["hook", `${bootstrap}\ncase $1 in\n${cases.join("")}esac\n`],
    ["hooks.json", json({ [HOOK_NAME]: entries })],
    ["plugin.json", json({ ...manifest, version })],
  ]);
  return yield* wholeFolder(`${parent}/${PLUGIN_NAME}`, "plugin", contents);
});
