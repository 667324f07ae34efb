import type { Reply } from "../src/domain/hook.ts";
import { openChannel } from "./channel.ts";
import type { BusEvent, Part, PluginContext, Responder, ToolInput } from "./opencode.ts";
import { watchTurns } from "./turn.ts";

/** What may go on while Gravitas cannot run. */
const HARMLESS_TOOLS = new Set(["read", "glob", "grep", "list", "lsp", "skill", "question", "todowrite", "todoread"]);

/** A read's text is large, and says nothing that its metadata does not. */
const TOOLS_WITH_TELLING_OUTPUT = new Set(["bash", "grep"]);

/** Carries one session's hooks to Gravitas, and its replies back. */
export const followSession = (context: PluginContext, sessionID: string, rootSession: string) => {
  const channel = openChannel(context.directory, rootSession);
  const turns = watchTurns(context, sessionID, channel);
  /** Calls that were denied here or reported as failed, whose error events are no news. */
  const settled = new Set<string | undefined>();
  /** What the model has yet to be told. */
  let untold: string | undefined;

  const keepUntold = (reply: Reply) => {
    if (reply.type === "context") untold = reply.text;
  };
  const takeUntold = () => {
    const text = untold;
    untold = undefined;
    return text;
  };

  // A resumed session fires no event, so its first hook in this process stands for its start.
  void channel.report("session.created", { properties: { sessionID } }).then(keepUntold);

  return {
    rootSession,

    message: async (input: object, output: { message?: Responder; parts: Array<Part> }) => {
      // The loop looks for the send-back at once, so it cannot wait for a round trip.
      if (turns.isSendBack(output.parts)) return;
      turns.prompted({ ...input, ...output.message });
      keepUntold(await channel.report("chat.message", { input, output: { parts: output.parts.map(withoutFile) } }));
      const last = output.parts.at(-1);
      const text = last && takeUntold();
      if (!last || !text) return;
      output.parts.push({
        id: `${last.id}g`,
        messageID: last.messageID,
        sessionID,
        type: "text",
        text,
        synthetic: true,
      });
    },

    /** OpenCode shows the model what this throws, and skips the call. */
    before: async (input: ToolInput, output: object) => {
      const reply = await channel
        .ask("tool.execute.before", { input, output })
        .catch(({ message }: Error): Reply =>
          HARMLESS_TOOLS.has(input.tool) ? { type: "silent" } : { type: "deny", text: message },
        );
      if (reply.type !== "deny") return;
      settled.add(input.callID);
      throw new Error(reply.text);
    },

    after: async (input: ToolInput, output: { output?: string; metadata?: unknown } | undefined) => {
      const shown = TOOLS_WITH_TELLING_OUTPUT.has(input.tool) ? output?.output : undefined;
      const reply = await channel.report("tool.execute.after", {
        input,
        output: { output: shown, metadata: output?.metadata },
      });
      if (typeof output?.output !== "string") return;
      if (untold !== undefined) output.output += `\n\n${takeUntold()}`;
      if (reply.type === "context") output.output += `\n\n${reply.text}`;
    },

    event: async (event: BusEvent) => {
      const { part } = event.properties;
      if (event.type === "session.compacted") keepUntold(await channel.report(event.type, event));
      if (part?.state?.status === "error" && !settled.has(part.callID)) {
        settled.add(part.callID);
        await channel.report(event.type, event);
      } else {
        await turns.saw(event);
      }
    },
  };
};

/** An attachment can be many megabytes, and is no part of the prompt's text. */
const withoutFile = ({ type, text, synthetic }: Part) => ({ type, text, synthetic });

export type FollowedSession = ReturnType<typeof followSession>;
