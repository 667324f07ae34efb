import * as Effect from "effect/Effect";
import * as Record from "effect/Record";
import { HOOK_SETTINGS_OF } from "../../domain/hook-settings.ts";
import { plural } from "../../domain/text.ts";
import { allKits, capabilities, type HostKit, kitFor } from "../../hosts/kit.ts";
import { driftOf } from "../../run/drift.ts";
import { handler } from "../handler.ts";
import { exitWith, printJson, printLines, table } from "../output.ts";

const described = ({ adapter, profile, headless }: HostKit) => ({
  id: adapter.id,
  ...profile,
  efforts: headless.efforts,
  sessionVariable: adapter.sessionVariable,
  protectedPaths: HOOK_SETTINGS_OF[adapter.id],
});

export const list = handler("adapter list", function* ({ json }) {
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
});

export const show = handler("adapter show", function* ({ host, json }) {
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
});

export const bench = handler("adapter bench", function* ({ host: hosts, requireInstalled, json }) {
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
});
