import { answerStdin } from "../../daemon/direct.ts";
import { handler } from "../handler.ts";

/** The binary sends a well-formed call to the hook bundle, so this mostly serves `--help` and usage errors. */
export const command = handler("hook", function* ({ host, event }) {
  yield* answerStdin(host, event);
});
