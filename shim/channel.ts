import type { Reply } from "../src/domain/hook.ts";
import { askGravitas, askGravitasBlocking } from "../src/daemon/client.ts";

const SILENT: Reply = { type: "silent" };

const replyIn = (stdout: string): Reply => (stdout === "" ? SILENT : JSON.parse(stdout));

/** One session's line to Gravitas. */
export const openChannel = (directory: string, rootSession: string) => {
  const request = (event: string, fields: object, interrupted?: boolean) => ({
    host: "opencode",
    event,
    payload: JSON.stringify({ ...fields, shim: { directory, rootSession, interrupted } }),
    variables: process.env,
  });
  // OpenCode does not wait for a bus event's handler, and a retry must not overtake the news of its failure.
  let reported: Promise<unknown> = Promise.resolve();

  /** Rejects when Gravitas cannot run. */
  const ask = async (event: string, fields: object, interrupted?: boolean) => {
    await reported;
    return replyIn(await askGravitas(request(event, fields, interrupted)));
  };

  /** For what has already happened, where a failure must not disturb the host. */
  const report = (event: string, fields: object, interrupted?: boolean) => {
    const reply = ask(event, fields, interrupted).catch(() => SILENT);
    reported = reply;
    return reply;
  };

  /** The same, while the whole host stands still. */
  const reportBlocking = (event: string, fields: object): Reply => {
    try {
      return replyIn(askGravitasBlocking(request(event, fields)));
    } catch {
      return SILENT;
    }
  };

  return { rootSession, ask, report, reportBlocking };
};

export type Channel = ReturnType<typeof openChannel>;
