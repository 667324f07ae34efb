import * as Predicate from "effect/Predicate";
import * as Schema from "effect/Schema";
import * as SchemaJITCompiler from "effect/schema/SchemaJITCompiler";
import { sha256 } from "../domain/digest.ts";
import { Event, FORMAT_VERSION } from "../domain/event.ts";
import { FileError } from "../domain/problem.ts";
import { closingLine, GENESIS, type Head, sameHead } from "./chain.ts";
import { type Line, OVER_THE_LIMIT } from "./lines.ts";

export interface Damage {
  readonly kind: "missing" | "empty" | "unreadable" | "edited" | "reordered" | "cut" | "rewritten";
  /** The first bad line, counted from 1 as editors do. */
  readonly line: number;
  /** A clause, such as "line 4 was changed". */
  readonly detail: string;
}

const MISSING: Damage = { kind: "missing", line: 1, detail: "its file is gone, although it has an anchor" };

/** A place in a ledger: just after the line that `head` names. */
export interface Position {
  readonly head: Head;
  readonly offset: number;
  readonly line: number;
}

export const START: Position = { head: GENESIS, offset: 0, line: 0 };

export interface Scan {
  /** After the last good line. The line before any damage is not one, since nothing vouches for it. */
  readonly position: Position;
  /** The anchor's head, or that of the append which it announced, if that landed. */
  readonly anchored: Head | undefined;
  readonly damage?: Damage;
  /** An unfinished last line, as a crash leaves it. */
  readonly torn?: Buffer;
  /** The last good line has no line end. */
  readonly unended?: boolean;
  readonly isReceipt: boolean;
}

/** `unanchored` is intact as far as can be told without an anchor. */
export type ChainStatus = "intact" | "unanchored" | "broken";

export const chainStatusOf = ({ damage, anchored, isReceipt }: Scan): ChainStatus => {
  if (damage) return "broken";
  return anchored || isReceipt ? "intact" : "unanchored";
};

/** A file that is not there is damage only if its anchor says that it once held a line. */
export const scanOfAbsent = (anchor: Head | undefined): Scan => ({
  position: START,
  anchored: anchor && GENESIS,
  damage: anchor && anchor.seq > GENESIS.seq ? MISSING : undefined,
  isReceipt: false,
});

/** A line that is an event and follows the one before it. */
export interface GoodLine {
  readonly position: Position;
  /** Without the line end. */
  readonly text: string;
  /** The next line or the anchor names its hash, or it closes a receipt. Only a ledger's last line can lack that. */
  vouched: boolean;
}

interface ScanOptions {
  readonly from?: Position;
  /** The chain must extend this head. It need not reach `next`, since a writer may have crashed before it wrote that. */
  readonly anchor?: (Head & { readonly next?: Head }) | undefined;
  /** Gets each event as it was written. To fold or decide on events, use `foldLines`. */
  readonly onEvent?: (event: Event, line: GoodLine) => void;
}

/** Compiling a Schema takes time that only many events earn back. */
const COMPILE_AFTER_EVENTS = 100;

/** Checks events of one type. It builds nothing before the first, since a hook seldom reads any. */
const checkFor = ({ fields }: (typeof Event.members)[number]) => {
  let check: ((value: unknown) => boolean) | undefined;
  let count = 0;
  const build = () => {
    const schema = Schema.Struct(fields);
    if (count === COMPILE_AFTER_EVENTS) SchemaJITCompiler.enable(schema.ast);
    return Schema.is(schema);
  };
  return (value: unknown): boolean => {
    count += 1;
    if (check === undefined || count === COMPILE_AFTER_EVENTS) check = build();
    return check(value);
  };
};

const CHECKS = new Map<unknown, (value: unknown) => boolean>(
  Event.members.map((member) => [member.fields.type.literal, checkFor(member)]),
);

const isEvent = (value: unknown): value is Event =>
  Predicate.hasProperty(value, "type") && CHECKS.get(value.type)?.(value) === true;

const parsed = (text: string): unknown => {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
};

const refuseNewerFormat = (value: unknown): void => {
  const { seq, format } = Predicate.isObject(value) ? value : {};
  if (seq !== 0 || !Number.isSafeInteger(format) || Number(format) <= FORMAT_VERSION) return;
  const message = `This ledger has format version ${format}, and this Gravitas reads up to ${FORMAT_VERSION}.`;
  throw new FileError({ message, next: "Upgrade Gravitas." });
};

const damageTo = (value: unknown, head: Head, line: number, lineBefore: number): Damage | undefined => {
  if (!isEvent(value)) return { kind: "unreadable", line, detail: `line ${line} is not a Gravitas event` };
  if (value.seq !== head.seq + 1) {
    const detail = `line ${line} has seq ${value.seq} where ${head.seq + 1} belongs, so lines were moved, added or removed`;
    return { kind: "reordered", line, detail };
  }
  if (value.seq === 0 && (value.type !== "SessionStarted" || value.prev !== head.hash)) {
    return { kind: "edited", line, detail: `line ${line} does not start a session` };
  }
  if (value.prev === head.hash) return undefined;
  return {
    kind: "edited",
    line: lineBefore,
    detail: `line ${lineBefore} was changed: its hash is not the one that line ${line} names`,
  };
};

const shortfall = ({ head, line }: Position, anchor: Head | undefined): Damage | undefined => {
  // The very first append anchors an empty ledger, and may crash before it writes.
  if (anchor?.seq === GENESIS.seq) return undefined;
  if (head.seq === GENESIS.seq) return { kind: "empty", line: 1, detail: "it holds no event" };
  if (anchor === undefined || head.seq >= anchor.seq) return undefined;
  const detail = `it ends at event ${head.seq}, and its anchor is at event ${anchor.seq}, so its tail was cut`;
  return { kind: "cut", line: line + 1, detail };
};

const rewritten = (line: number): Damage => ({
  kind: "rewritten",
  line,
  detail: `line ${line} is not the one that its anchor names, so it or the lines before it were rewritten`,
});

const unclosed = (line: number): Damage => ({
  kind: "cut",
  line,
  detail: `line ${line} does not close the receipt, so its end was cut or changed`,
});

/** The newest line, which is held back until it is known whether the chain goes on from it. */
interface Held extends GoodLine {
  readonly event: Event;
}

const closes = (previous: Held | undefined, { type }: Event, head: Head): boolean =>
  type === "ReceiptSealed" &&
  previous !== undefined &&
  sameHead(closingLine(previous.position.head, previous.event.at).head, head);

/**
 * Checks a ledger or a receipt line by line, up to its first damage, with two lines in memory. An edit shows only in
 * the line after it, so the line before any damage is not passed on unless the anchor names it. It throws for a newer
 * format.
 */
export const scanLines = (lines: Iterable<Line>, { from = START, anchor, onEvent }: ScanOptions = {}): Scan => {
  let position = from;
  let passedOn = from;
  let anchored = sameHead(from.head, anchor?.next) ? from.head : anchor && { seq: anchor.seq, hash: anchor.hash };
  let held: Held | undefined;
  let line = from.line;
  let unended = false;
  let isReceipt = false;
  let torn: Buffer | undefined;

  const passOn = (good: Held) => {
    passedOn = good.position;
    onEvent?.(good.event, good);
  };
  const broken = (damage: Damage): Scan => {
    if (held?.vouched) passOn(held);
    return { position: passedOn, anchored, damage, isReceipt };
  };

  for (const { bytes, end, ended, tooLong } of lines) {
    line += 1;
    if (tooLong) return broken({ kind: "unreadable", line, detail: `line ${line} is ${OVER_THE_LIMIT}` });
    if (bytes.length === 0) {
      if (ended) position = { ...position, offset: end };
      continue;
    }
    const text = bytes.toString();
    const value = parsed(text);
    if (value === undefined && !ended) {
      torn = Buffer.from(bytes);
      break;
    }
    if (position.head.seq === GENESIS.seq) refuseNewerFormat(value);
    const damage = damageTo(value, position.head, line, position.line);
    if (damage) return broken(damage);

    const event = value as Event;
    const head = { seq: event.seq, hash: sha256(bytes) };
    if (head.seq === anchor?.seq && head.hash !== anchor.hash) return broken(rewritten(line));
    if (sameHead(head, anchor?.next)) anchored = head;
    if (event.type === "SessionStarted" && event.seq === 0) isReceipt = event.receiptOf !== undefined;
    if (held) {
      held.vouched = true;
      passOn(held);
    }
    position = { head, offset: end, line };
    unended = !ended;
    held = { event, position, text, vouched: head.seq === anchored?.seq || (isReceipt && closes(held, event, head)) };
  }

  const isOpenReceipt = isReceipt && (torn !== undefined || !held?.vouched);
  const damage = shortfall(position, anchor) ?? (isOpenReceipt ? unclosed(position.line) : undefined);
  if (damage) return { ...broken(damage), torn };
  if (held) passOn(held);
  return { position, anchored, damage, torn, unended, isReceipt };
};
