import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Draft } from "../../../src/domain/event.ts";
import { chain, GENESIS } from "../../../src/ledger/chain.ts";
import { background } from "../../panel/background.ts";
import { project } from "../../support/project.ts";

export const STREAM = "GRAVITAS_LEDGERS";

/** A sound ledger with one further event for each note. */
export const ledger = (notes: string[], at = "2027-01-01T00:00:00.000Z") => {
  const start: Draft = { type: "SessionStarted", format: 1, session: "s" };
  return chain(GENESIS, [start, ...notes.map((reason): Draft => ({ type: "TaskPaused", reason }))], at).text;
};

export const notes = (count: number, length = 10) =>
  Array.from({ length: count }, (_, index) => `é${index}`.padEnd(length, "."));

export const digest = (content: string | Buffer) => createHash("sha256").update(content).digest("hex");

/** A project of its own, so that tests can share servers. */
export function workspace(url: string, shop = project({ "README.md": crypto.randomUUID() })) {
  const start = (args: string[], env: object = {}) =>
    background(shop, ["team", ...args], { env: { NATS_URL: url, ...env } });
  const team = (args: string[], env?: object) => start(args, env).ended;
  const out = join(shop.base, "pulled");
  return {
    ...shop,
    start,
    team,
    out,
    save: (session: string, text: string) => shop.write(`.gravitas/sessions/${session}/events.jsonl`, text),
    /** The exit code, and each session's state. */
    states: async (...args: string[]) => {
      const { code, json } = await team([...args, "--json"]);
      return [code, ...json().sessions.map(({ state }) => state)];
    },
    pulled: async (session: string) => {
      const { code, stdout, stderr } = await team(["pull", "--out", out, "--timeout", "60"]);
      if (code !== 0) throw new Error(stdout + stderr);
      return readFileSync(join(out, session, "events.jsonl"), "utf8");
    },
  };
}
