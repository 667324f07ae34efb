import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import type { AgentAction } from "../../../../src/hosts/script.ts";
import { dialects, SUBTASK } from "./dialects.ts";

export type Turn =
  | AgentAction
  | { type: "say"; text: string }
  /** Starts a subagent, which plays `subagent`. Codex must then `wait` for it, which is added by itself. */
  | { type: "delegate" | "wait"; background?: boolean; isolation?: "worktree" }
  /** A command that Claude Code leaves running, and that wakes the agent when it ends. */
  | { type: "background"; command: string }
  /** JavaScript for Codex's code mode. */
  | { type: "code"; source: string };

export const say = (text: string): Turn => ({ type: "say", text });
export const shell = (command: string): Turn => ({ type: "shell", command });

export interface Script {
  turns: Turn[];
  subagent?: Turn[];
  /** Answer every request with this HTTP status. */
  status?: number;
}

/**
 * A model on loopback that plays a script to any of the three hosts, then says "Done." for ever. Its place in the
 * script comes from the request's history, so one model can serve many runs.
 */
export async function scriptedModel(script: Script) {
  /** What each speaker had been told after each of its turns. Index 0 is the prompt. */
  const heard = { main: [] as string[], subagent: [] as string[] };
  const requests: unknown[] = [];

  const server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://127.0.0.1").pathname;
    const dialect = dialects[path];
    if (!dialect) return void response.writeHead(404).end();
    const body = await json(request);
    if (script.status) {
      const error = { type: "api_error", message: `Scripted failure with status ${script.status}` };
      return void response.writeHead(script.status, { "x-should-retry": "false" }).end(JSON.stringify({ error }));
    }

    const history = dialect.history(body);
    let turn = say("Done.");
    // A request with no tools is a side request, such as for a title.
    if (body.tools?.length || path === "/v1/responses") {
      requests.push(body);
      const isSubtask = (item) => dialect.isPrompt(item) && JSON.stringify(item).includes(SUBTASK);
      const speaker = history.some(isSubtask) ? "subagent" : "main";
      const played = history.filter(dialect.isModelTurn).length;
      heard[speaker][played] = JSON.stringify(history.slice(history.findLastIndex(dialect.isModelTurn) + 1));
      const turns = (speaker === "main" ? script.turns : (script.subagent ?? [])).flatMap((each): Turn[] =>
        each.type === "delegate" && path === "/v1/responses" ? [each, { type: "wait" }] : [each],
      );
      turn = turns[played] ?? turn;
    }

    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const [name, data] of dialect.events(turn, crypto.randomUUID().slice(0, 8), history)) {
      if (name) response.write(`event: ${name}\n`);
      response.write(`data: ${typeof data === "string" ? data : JSON.stringify(data)}\n\n`);
    }
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, heard, requests, close };
}
