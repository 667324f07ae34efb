import * as Argument from "effect/cli/Argument";
import * as Command from "effect/cli/Command";
import * as Effect from "effect/Effect";
import * as Record from "effect/Record";
import { HOOK_SETTINGS_OF } from "../../domain/hook-settings.ts";
import { plural } from "../../domain/text.ts";
import { allKits, capabilities, type HostKit, kitFor } from "../../hosts/kit.ts";
import { driftOf } from "../../run/drift.ts";
import { exitWith, jsonFlag, printJson, printLines, switchFlag } from "../output.ts";
import { table } from "../table.ts";

const described = ({ adapter, profile, headless }: HostKit) => ({
  id: adapter.id,
  ...profile,
  efforts: headless.efforts,
  sessionVariable: adapter.sessionVariable,
  protectedPaths: HOOK_SETTINGS_OF[adapter.id],
});

const list = Command.make(
  "list",
  { json: jsonFlag },
  Effect.fnUntraced(function* ({ json }) {
    const adapters = (yield* allKits).map(described);
    if (json) return yield* printJson({ adapters });
    const rows = adapters.map(({ id, binary, capabilities: { ask, stopGate }, verified }) => [
      id,
      binary,
      ask.support,
      stopGate.support,
      `${verified.version}, on ${verified.on}`,
    ]);
    yield* printLines(table([["ADAPTER", "BINARY", "ASK", "STOP GATE", "CHECKED AGAINST"], ...rows]));
  }),
).pipe(Command.withDescription("List the hosts that Gravitas works with."));

const show = Command.make(
  "show",
  { host: Argument.String("host"), json: jsonFlag },
  Effect.fnUntraced(function* ({ host, json }) {
    const adapter = described(yield* kitFor(host));
    if (json) return yield* printJson(adapter);
    const { efforts, verified } = adapter;
    const facts = [
      ["Binary", `${adapter.binary}. ${adapter.installHint} ${adapter.loginHint}`],
      ["Checked against", `${verified.version}, on ${verified.on}`],
      ["Hook events", adapter.events.join(", ") || "none to register: a plugin subscribes by itself"],
      ["Efforts", efforts === "any" ? "as the model offers" : efforts.join(", ")],
      ["Protected", adapter.protectedPaths.join(", ")],
    ];
    const claims = Record.collect(adapter.capabilities, (name, claim) => [
      name,
      claim.support,
      claim.support === "supported" ? `${capabilities[name]}.` : claim.note,
    ]);
    yield* printLines([`${adapter.displayName} (${adapter.id})`, ...table(facts), "", ...table(claims)]);
  }),
).pipe(Command.withDescription("Show a host's profile, and what its adapter claims."));

const bench = Command.make(
  "bench",
  {
    hosts: Argument.String("host").pipe(Argument.variadic()),
    requireInstalled: switchFlag("require-installed", "Exit 1 unless each host is installed"),
    json: jsonFlag,
  },
  Effect.fnUntraced(function* ({ hosts, requireInstalled, json }) {
    const kits = yield* hosts.length === 0 ? allKits : Effect.forEach(hosts, kitFor);
    const rows = (yield* Effect.forEach(kits, driftOf, { concurrency: "unbounded" })).flat();
    const count = (verdict: string) => rows.filter((row) => row.verdict === verdict).length;
    const drift = count("drift") > 0;
    yield* exitWith(drift || (requireInstalled && count("missing") > 0) ? 1 : 0);
    if (json) return yield* printJson({ mode: "offline", drift, rows });
    const cells = rows.map((row) => [row.adapter, row.dimension, row.declared, row.observed, row.verdict]);
    yield* printLines([
      ...table([["ADAPTER", "DIMENSION", "DECLARED", "OBSERVED", "VERDICT"], ...cells]),
      "",
      `${drift ? `Drift in ${plural(count("drift"), "claim")}` : "No drift"}, on scripted payloads and sample output.`,
    ]);
  }),
).pipe(Command.withDescription("Check each claim against the adapter's behaviour, offline. Exits 1 on drift."));

export const command = Command.make("adapter").pipe(
  Command.withDescription("An adapter translates between one host and Gravitas."),
  Command.withSubcommands([list, show, bench]),
);
