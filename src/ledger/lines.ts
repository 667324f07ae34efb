import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { limits } from "../domain/limits.ts";

const CHUNK_BYTES = 1024 * 1024;
const LINE_FEED = 0x0a;
const CARRIAGE_RETURN = 0x0d;
const BYTE_ORDER_MARK = Buffer.from([0xef, 0xbb, 0xbf]);

/** A file's bytes from `start` up to `end`, a chunk at a time. Each chunk is valid until the next is asked for. */
export function* chunksOf(path: string | Buffer, start: number, end = Infinity): Generator<Buffer> {
  const descriptor = openSync(path, "r");
  try {
    const buffer = Buffer.allocUnsafeSlow(
      Math.max(1, Math.min(CHUNK_BYTES, end - start, fstatSync(descriptor).size - start)),
    );
    for (let position = start; position < end;) {
      const length = readSync(descriptor, buffer, 0, Math.min(buffer.length, end - position), position);
      if (length === 0) return;
      position += length;
      yield buffer.subarray(0, length);
    }
  } finally {
    closeSync(descriptor);
  }
}

/** A file's bytes from `start` up to `end` or its own end, in one piece. */
export const bytesOf = (path: string, start: number, end: number): Buffer => {
  const descriptor = openSync(path, "r");
  try {
    const bytes = Buffer.allocUnsafe(end - start);
    let length = 0;
    while (length < bytes.length) {
      const count = readSync(descriptor, bytes, length, Math.min(CHUNK_BYTES, bytes.length - length), start + length);
      if (count === 0) break;
      length += count;
    }
    return bytes.subarray(0, length);
  } finally {
    closeSync(descriptor);
  }
};

export interface Line {
  /** Without the line end. Valid until the next line is asked for. */
  readonly bytes: Buffer;
  /** The offset just past the line end. */
  readonly end: number;
  /** False for a last line that has no line end. */
  readonly ended: boolean;
  /** It is over the limit and was not read: it has no bytes, `end` is its start, and no line follows it. */
  readonly tooLong?: true;
}

export const OVER_THE_LIMIT = `over the limit of ${limits.ledgerLineBytes / 1024 / 1024} MiB for one line`;

/** A copy may add a BOM and a carriage return to a line, and must still be read. */
const MOST_BYTES_WITH_MARKS = limits.ledgerLineBytes + BYTE_ORDER_MARK.length + 1;

export const isTooLong = (lineBytes: number): boolean => lineBytes > MOST_BYTES_WITH_MARKS;

const withoutMarks = (line: Buffer, isFirst: boolean): Buffer => {
  const start = isFirst && line.subarray(0, 3).equals(BYTE_ORDER_MARK) ? 3 : 0;
  const end = line[line.length - 1] === CARRIAGE_RETURN ? line.length - 1 : line.length;
  return start === 0 && end === line.length ? line : line.subarray(start, end);
};

/**
 * The exact bytes of each line, which is what the chain hashes. A BOM and CRLF are not part of a line. With
 * `readAgain`, a line that spans chunks is fetched only once its end is found, so refusing a long one takes no memory.
 */
export function* linesOf(
  chunks: Iterable<Buffer>,
  start: number,
  readAgain?: (from: number, to: number) => Buffer,
): Generator<Line> {
  let lineStart = start;
  let chunkStart = start;
  const pieces: Array<Buffer> = [];
  const joinedWith = (rest: Buffer) =>
    readAgain ? readAgain(lineStart, chunkStart + rest.length) : Buffer.concat([...pieces.splice(0), rest]);
  const tooLong = (): Line => ({ bytes: Buffer.alloc(0), end: lineStart, ended: false, tooLong: true });

  for (const chunk of chunks) {
    let from = 0;
    for (let to = chunk.indexOf(LINE_FEED); to !== -1; to = chunk.indexOf(LINE_FEED, from)) {
      if (isTooLong(chunkStart + to - lineStart)) return yield tooLong();
      const inChunk = chunk.subarray(from, to);
      const bytes = withoutMarks(lineStart < chunkStart ? joinedWith(inChunk) : inChunk, lineStart === 0);
      from = to + 1;
      lineStart = chunkStart + from;
      yield { bytes, end: lineStart, ended: true };
    }
    chunkStart += chunk.length;
    if (isTooLong(chunkStart - lineStart)) return yield tooLong();
    if (!readAgain && from < chunk.length) pieces.push(Buffer.from(chunk.subarray(from)));
  }
  if (lineStart === chunkStart) return;
  yield { bytes: withoutMarks(joinedWith(Buffer.alloc(0)), lineStart === 0), end: chunkStart, ended: false };
}

/** The lines of one ledger or receipt from a byte offset on, as often as they are asked for. */
export type LineSource = (offset: number) => Iterable<Line>;

export const fileLines = (path: string, start = 0): Generator<Line> =>
  linesOf(chunksOf(path, start), start, (from, to) => bytesOf(path, from, to));

/** A file of this size. A rest that fits in one chunk is read only once, however often it is asked for. */
export const fileSource = (path: string, size: number): LineSource => {
  let kept: { readonly offset: number; readonly bytes: Buffer } | undefined;
  return (offset) => {
    // Most hooks find nothing new, and then need not open the file.
    if (offset >= size) return [];
    if (size - offset > CHUNK_BYTES) return fileLines(path, offset);
    if (kept?.offset !== offset) kept = { offset, bytes: bytesOf(path, offset, size) };
    return linesOf([kept.bytes], offset);
  };
};
