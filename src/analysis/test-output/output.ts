import { StringDecoder } from "node:string_decoder";
import { stripVTControlCharacters } from "node:util";
import { packageTracker } from "./packages.ts";
import { runnerReaders, type TestsRanSign } from "./runners.ts";

/** No runner's summary is longer, and the patterns stay quick on any output. */
const MOST_LINE_LENGTH = 1000;

/** Reads all of a run's output as it comes, so that no amount of it can hide a test that ran. */
export const outputReader = () => {
  const decoder = new StringDecoder();
  const readers = runnerReaders();
  const packages = packageTracker();
  const signs = new Set<TestsRanSign>();
  let unfinished = "";

  const readLine = (written: string) => {
    const line = stripVTControlCharacters(written.slice(0, MOST_LINE_LENGTH)).trimEnd();
    if (signs.has("some")) return;
    const own = packages.read(line.slice(line.lastIndexOf("\r") + 1));
    for (const read of readers) {
      const sign = read(own);
      signs.add(sign);
      if (sign === "none") packages.markEmpty();
    }
  };

  return {
    add: (chunk: Buffer) => {
      const lines = (unfinished + decoder.write(chunk)).split("\n");
      unfinished = lines.pop()?.slice(0, MOST_LINE_LENGTH) ?? "";
      lines.forEach(readLine);
    },
    finish: () => {
      readLine(unfinished);
      return {
        /** A runner said that it ran nothing, and none, in any package, said that it ran something. */
        noTestsRan: signs.has("none") && !signs.has("some") && packages.allEmpty(),
        someTestsRan: signs.has("some"),
      };
    },
  };
};

const SANDBOX_SIGNS = [
  /\bEROFS\b|\bread-only file system\b/i,
  /\bEPERM\b|\boperation not permitted\b/i,
  /\b(?:listen|connect|bind) EACCES\b|\bEACCES: permission denied, mkdir\b/,
  /\bEAI_AGAIN\b|\bENETUNREACH\b|network is unreachable|temporary failure in name resolution|could not resolve host/i,
  /\bsandbox-exec: |\bbwrap: |\bblocked by (?:the )?(?:network )?(?:sandbox|allowlist)/i,
];

/** Whether a failed run's output shows the refusals that a host's sandbox gives. It is a hint, and decides nothing. */
export const looksSandboxed = (output: string): boolean => SANDBOX_SIGNS.some((sign) => sign.test(output));
