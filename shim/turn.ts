import type { Reply } from "../src/domain/hook.ts";
import type { Channel } from "./channel.ts";
import type { BusEvent, Part, PluginContext, Responder } from "./opencode.ts";

/** The person may be looking elsewhere when a turn ends. */
const TOAST_MILLISECONDS = 30_000;

/**
 * OpenCode has no stop hook, and `opencode run` exits as soon as its session is idle. But its loop goes on if it finds
 * a new message after a step. So the stop is judged as the last step ends, with the host held still meanwhile, and a
 * send-back is added as a message. Idleness is the fallback, for a host that outlives its turn.
 */
export const watchTurns = ({ client }: PluginContext, sessionID: string, channel: Channel) => {
  const isRoot = sessionID === channel.rootSession;
  const stop = { properties: { sessionID } };
  let responder: Responder = {};
  let sendBack: string | undefined;
  /** `sent-back` lasts until the model's next step shows that the message came in time. */
  let phase: "working" | "let-go" | "sent-back" | "interrupted" = "working";
  /** The newest message that the loop goes on after, whatever its last step says: a tool call, or a summary. */
  let notFinal: string | undefined;

  const submit = (text: string, noReply: boolean) => {
    sendBack = text;
    const body = { ...responder, noReply, parts: [{ type: "text", text }] };
    // Without a message the work stays unverified, which is all that can be done.
    client.session.prompt({ path: { id: sessionID }, body }).catch(() => {});
  };

  /** A message would reach the model and restart its loop, so the person gets a toast. */
  const showNotice = async (reply: Reply) => {
    if (reply.type !== "notice") return;
    try {
      await client.tui.showToast({ body: { message: reply.text, variant: "info", duration: TOAST_MILLISECONDS } });
    } catch {
      // The verdict is in the ledger all the same.
    }
  };

  const stepEnded = ({ reason, messageID }: Part) => {
    if (!isRoot) return;
    if (reason !== "stop" || (notFinal !== undefined && messageID === notFinal)) {
      // If the session goes idle now, a refusal or a limit has ended it.
      phase = reason === "unknown" || reason === "other" ? "working" : "interrupted";
      return;
    }
    const reply = channel.reportBlocking("session.idle", stop);
    phase = reply.type === "send-back" ? "sent-back" : "let-go";
    if (reply.type === "send-back") submit(reply.text, true);
    void showNotice(reply);
  };

  const wentIdle = async () => {
    const ended = phase;
    if (ended !== "interrupted") phase = "working";
    if (ended === "sent-back") return submit("Act on the message from Gravitas above.", false);
    if (ended === "let-go") return;
    const reply = await channel.report("session.idle", stop, ended === "interrupted");
    if (reply.type === "send-back") submit(reply.text, false);
    await showNotice(reply);
  };

  return {
    isSendBack: (parts: ReadonlyArray<Part>) => sendBack !== undefined && parts[0]?.text === sendBack,

    prompted: ({ agent, model, variant }: Responder) => {
      responder = { agent, model, variant: variant ?? model?.variant };
      phase = "working";
    },

    saw: async ({ type, properties: { part, info } }: BusEvent) => {
      if (type === "session.error") phase = "interrupted";
      else if (type === "session.idle") await wentIdle();
      else if (type === "message.updated" && info?.summary === true) notFinal = info.id;
      else if (part?.type === "tool") notFinal = part.messageID;
      else if (part?.type === "step-start") phase = "working";
      else if (part?.type === "step-finish") stepEnded(part);
    },
  };
};
