// A file's name is bytes, and on Linux they need not be UTF-8. Node would turn each bad byte into U+FFFD, which names
// no file. So, as Python does, a path holds a bad byte as one of the lone surrogates U+DC80 to U+DCFF.
import { isUtf8 } from "node:buffer";

const SURROGATE_BASE = 0xdc00;
const BAD_BYTE = /([\udc80-\udcff])/u;
const CHARACTER_LENGTHS = [1, 2, 3, 4];

/** The text of a name, or of a list of names, from which `bytesOfName` gives the same bytes again. */
export const nameOf = (bytes: Buffer): string => {
  if (isUtf8(bytes)) return bytes.toString();
  const pieces: Array<string> = [];
  let goodFrom = 0;
  for (let at = 0; at < bytes.length;) {
    const byte = bytes.readUInt8(at);
    const length = byte < 0x80 ? 1 : CHARACTER_LENGTHS.find((each) => isUtf8(bytes.subarray(at, at + each)));
    if (length === undefined) {
      pieces.push(bytes.toString("utf8", goodFrom, at), String.fromCharCode(SURROGATE_BASE + byte));
      goodFrom = at + 1;
    }
    at += length ?? 1;
  }
  return pieces.join("") + bytes.toString("utf8", goodFrom);
};

export const isUtf8Name = (name: string): boolean => !BAD_BYTE.test(name);

export const bytesOfName = (name: string): Buffer => {
  if (isUtf8Name(name)) return Buffer.from(name);
  const bytesOf = (piece: string) =>
    BAD_BYTE.test(piece) ? Buffer.of(piece.charCodeAt(0) - SURROGATE_BASE) : Buffer.from(piece);
  return Buffer.concat(name.split(BAD_BYTE).map(bytesOf));
};

/** A path as `node:fs` needs it. */
export const onDisk = (path: string): string | Buffer => (isUtf8Name(path) ? path : bytesOfName(path));
