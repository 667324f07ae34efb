import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { join, win32 } from "node:path";
import type { Call, ToolKind, Write } from "../domain/call.ts";
import type { After, CallResult } from "../domain/hook.ts";
import { shaped } from "../domain/primitives.ts";
import { InvalidInput } from "../domain/problem.ts";
import { oneLine } from "../platform/json.ts";
import { MaybeString, ToolArguments } from "./payload.ts";
import { looksLikeFile, unknownTool } from "./unknown-tool.ts";

type Touches = Partial<Pick<Call, "kind" | "cwd" | "command" | "reads" | "lists" | "writes" | "requests">>;
type Meaning = Touches & { readonly kind: ToolKind };

/** Says what a call with these arguments is for, and what it touches. */
export type ToolReader = (args: ToolArguments) => Effect.Effect<Meaning, Schema.SchemaError>;

/**
 * A tool whose arguments say what it touches. A write or a command that cannot be understood is an error, and so is
 * denied. Any other tool is left to its host, which rejects bad arguments in its own words.
 */
export const tool = <const Fields extends Readonly<Record<string, Schema.Decoder<unknown>>>>(
  kind: ToolKind,
  fields: Fields,
  reach: (args: Schema.Struct.Type<Fields>) => Touches,
): ToolReader => {
  const mutates = kind === "write" || kind === "shell";
  // Built on first use: a hook meets one tool, and the service meets each many times.
  let schema: Schema.Decoder<Schema.Struct.Type<Fields>> | undefined;
  return (args) => {
    schema ??= Schema.Struct(fields) as unknown as Schema.Decoder<Schema.Struct.Type<Fields>>;
    const meaning = Effect.map(Schema.decodeUnknownEffect(schema)(args), (known) => ({ kind, ...reach(known) }));
    return mutates ? meaning : Effect.catchTag(meaning, "SchemaError", () => Effect.succeed({ kind }));
  };
};

/** Table entries for tools that name no file. */
export const toolsOfKind = (kind: ToolKind, ...names: ReadonlyArray<string>): Record<string, ToolReader> =>
  Object.fromEntries(names.map((name) => [name, () => Effect.succeed({ kind })]));

export const fetches = (url: string): Touches => ({ requests: [{ url, method: "GET" }] });

export const Path = Schema.NonEmptyString;

/** A search that shows lines of one named file is a partial read of it. */
export const searches = (path: string | null | undefined, showsLines: boolean): Touches =>
  path && showsLines && looksLikeFile(path) ? { reads: [{ path, whole: false }] } : { lists: [path || "."] };

/** A tool that changes the one file which its argument `key` names. */
export const writesFile = (key: string, how: Write["how"]) =>
  tool("write", { [key]: Path }, (args) => ({ writes: Object.values(args).map((path) => ({ path, how })) }));

export const listsFolder = tool("list", { path: MaybeString }, ({ path }) => searches(path, false));
export const runsCommand = tool("shell", { command: Schema.String }, ({ command }) => ({ command }));
export const fetchesUrl = tool("fetch", { url: Schema.String }, ({ url }) => fetches(url));

export interface Toolbox {
  readonly tools: Readonly<Record<string, ToolReader>>;
  /** Arguments that differ between identical retries. */
  readonly cosmetic: ReadonlyArray<string>;
}

/** A command's own working folder may be relative to the agent's. */
const folderOf = (own: string | undefined, agents: string | undefined) =>
  own !== undefined && agents !== undefined && !win32.isAbsolute(own) ? join(agents, own) : (own ?? agents);

export const callOf = (
  { tools, cosmetic }: Toolbox,
  sent: { readonly id: string; readonly tool: string; readonly args: unknown; readonly cwd: string | undefined },
): Effect.Effect<Call, InvalidInput> => {
  const { id, tool: name, cwd } = sent;
  const args = shaped(ToolArguments, sent.args) ?? {};
  const known = Object.hasOwn(tools, name) ? tools[name] : undefined;
  const identity = Object.fromEntries(Object.entries(args).filter(([key]) => !cosmetic.includes(key)));
  return Effect.mapBoth(known?.(args) ?? Effect.succeed<Meaning>(unknownTool(name, args)), {
    onSuccess: (meaning) => ({ id, tool: name, identity, ...meaning, cwd: folderOf(meaning.cwd, cwd) }),
    onFailure: (error) =>
      new InvalidInput({
        message: `The arguments of ${name} are not valid: ${oneLine(error)}.`,
        next: "Correct them, then call it again.",
      }),
  });
};

export type CallEnding = Omit<CallResult, "id">;

export const exitedWith = (exitCode: number): CallEnding => ({ outcome: exitCode === 0 ? "ok" : "failed", exitCode });

/** The call with its reads marked as the host reported them. */
export const withReadsWhole = (call: Call, whole: boolean): Call => ({
  ...call,
  reads: call.reads?.map((read) => ({ ...read, whole })),
});

/** Only a command's or a search's text says something that the call itself does not. */
export const outputOf = (call: Call, text: string | null | undefined): Pick<After, "output"> =>
  text && (call.kind === "shell" || call.kind === "list") ? { output: text } : {};
