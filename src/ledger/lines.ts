import { closeSync, fstatSync, openSync, readSync } from "node:fs";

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

export interface Line {
  /** Without the line end. Valid until the next line is asked for. */
  readonly bytes: Buffer;
  /** The offset just past the line end. */
  readonly end: number;
  /** False for a last line that has no line end. */
  readonly ended: boolean;
}

const withoutMarks = (line: Buffer, isFirst: boolean): Buffer => {
  const start = isFirst && line.subarray(0, 3).equals(BYTE_ORDER_MARK) ? 3 : 0;
  const end = line[line.length - 1] === CARRIAGE_RETURN ? line.length - 1 : line.length;
  return start === 0 && end === line.length ? line : line.subarray(start, end);
};

/** The exact bytes of each line, which is what the chain hashes. A BOM and CRLF are not part of a line. */
export function* linesOf(chunks: Iterable<Buffer>, start: number): Generator<Line> {
  let offset = start;
  let pieces: Array<Buffer> = [];
  for (const chunk of chunks) {
    let from = 0;
    for (let to = chunk.indexOf(LINE_FEED); to !== -1; to = chunk.indexOf(LINE_FEED, from)) {
      const line =
        pieces.length === 0 ? chunk.subarray(from, to) : Buffer.concat([...pieces, chunk.subarray(from, to)]);
      if (pieces.length > 0) pieces = [];
      const isFirst = offset === 0;
      offset += line.length + 1;
      from = to + 1;
      yield { bytes: withoutMarks(line, isFirst), end: offset, ended: true };
    }
    if (from < chunk.length) pieces.push(Buffer.from(chunk.subarray(from)));
  }
  const last = Buffer.concat(pieces);
  if (last.length > 0) yield { bytes: withoutMarks(last, offset === 0), end: offset + last.length, ended: false };
}
