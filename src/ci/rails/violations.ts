import { SINGLE_STORE, type Ticket } from "../../analysis/ward/tickets.ts";
import type { TicketStore } from "../../project/ward/store.ts";
import { isReceipt } from "../../domain/receipt-paths.ts";
import { canonicalJson } from "../../domain/digest.ts";

/** `rail-edit` and `suppression` have the fields of ADLC's `--json`. */
export type Violation = { readonly file: string; readonly message: string } & (
  | { readonly type: "rail-edit"; readonly globs: ReadonlyArray<string> }
  | { readonly type: "suppression"; readonly marker: string; readonly lineNo: number; readonly line: string }
  | { readonly type: "trust-root" | "ticket-store" | "manifest" }
);

const byId = (store: TicketStore | undefined) => new Map(store?.tickets.map((ticket) => [ticket.id, ticket]));

const same = (one: unknown, other: unknown) => canonicalJson(one) === canonicalJson(other);

const isCompletion = (before: Ticket, after: Ticket | undefined) =>
  !before.rails?.length && same({ ...before, completed: true }, after);

interface Stores {
  readonly tip: TicketStore | undefined;
  readonly fork: TicketStore | undefined;
  readonly changed: TicketStore | undefined;
}

/** Compares by meaning. What the base itself has done since the fork is not the change's doing. */
export const storeViolations = ({ tip, fork, changed }: Stores, changesMore: boolean): Array<Violation> => {
  if (fork === undefined || tip === undefined) return [];
  const violation = (message: string): Violation => ({ type: "ticket-store", file: fork.path, message });
  if (changed === undefined) return [violation("The ticket store was removed.")];

  const [atTip, now] = [byId(tip), byId(changed)];
  const violations = fork.tickets.flatMap((before) => {
    const after = now.get(before.id);
    if (same(before, after) || same(atTip.get(before.id), after) || isCompletion(before, after)) return [];
    return [violation(`Ticket ${before.id} of the base was ${after ? "altered" : "removed"}.`)];
  });
  const isMigration = fork.path === SINGLE_STORE && !changesMore && now.size === fork.tickets.length;
  if (changed.path === fork.path || isMigration) return violations;
  return [...violations, violation("The store may change form only from one file to shards, in a change of its own.")];
};

const MARKERS = [
  ".skip(",
  ".only(",
  "xfail",
  "@ts-ignore",
  "@ts-expect-error",
  "eslint-disable",
  "# noqa",
  "#[ignore]",
];
const SHOWN_LENGTH = 200;

/** Prose, tickets and receipts may speak of a marker. */
const onlyMentions = (file: string) => /\.(md|markdown)$/i.test(file) || file.startsWith(".adlc/") || isReceipt(file);

/** The markers that tickets permit with `allow-suppression: <marker>`. */
export const permittedMarkers = (tickets: ReadonlyArray<Ticket>): Array<string> =>
  tickets.flatMap(({ body }) => {
    const stated = typeof body === "string" ? body.split(/allow-suppression:[\s`]*/).slice(1) : [];
    return MARKERS.filter((marker) => stated.some((text) => text.startsWith(marker.replace(/\($/, ""))));
  });

const ESCAPES: Readonly<Record<string, string>> = { a: "\x07", b: "\b", t: "\t", n: "\n", v: "\v", f: "\f", r: "\r" };

/** Git quotes an unusual name as C does, and puts a tab after one that has a space. */
const fileIn = (header: string) =>
  header
    .replace(/^\+\+\+ "?b\/|"?\t?$/g, "")
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );

/** Marks added lines, so that none can be taken for a `+++` header. */
const ADDED = ">";

export const PATCH_OPTIONS = [
  "-U0",
  "--inter-hunk-context=0",
  "--text",
  "-M",
  "--dst-prefix=b/",
  `--output-indicator-new=${ADDED}`,
];

/** The markers on the lines that a patch adds. The patch was made with `PATCH_OPTIONS`. */
export const suppressionsIn = (patch: string, permitted: ReadonlyArray<string>): Array<Violation> => {
  const forbidden = MARKERS.filter((marker) => !permitted.includes(marker));
  const violations: Array<Violation> = [];
  let file = "";
  let lineNo = 0;
  for (const text of patch.split("\n")) {
    if (text.startsWith("+++ ")) file = fileIn(text);
    if (text.startsWith("@@")) lineNo = Number(/\+(\d+)/.exec(text)?.[1]) - 1;
    if (!text.startsWith(ADDED)) continue;
    lineNo += 1;
    const marker = forbidden.find((each) => text.includes(each));
    if (marker === undefined || text.includes("\0") || onlyMentions(file)) continue;
    const line = text.slice(1, SHOWN_LENGTH).trim();
    violations.push({ type: "suppression", file, marker, lineNo, line, message: `This adds the marker ${marker}` });
  }
  return violations;
};
