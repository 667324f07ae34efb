// The parts of OpenCode's plugin interface that the shim uses. The shim is one file, so it imports no package.

export interface Part {
  readonly id?: string;
  readonly messageID?: string;
  readonly sessionID?: string;
  readonly type: string;
  readonly text?: string;
  readonly synthetic?: boolean;
  readonly callID?: string;
  readonly state?: { readonly status: string };
  /** Why a step ended. */
  readonly reason?: string;
}

/** Who answers a message. Without these, a message would switch a `plan` session to `build`. */
export interface Responder {
  readonly agent?: string | undefined;
  readonly model?: { readonly providerID: string; readonly modelID: string; readonly variant?: string } | undefined;
  readonly variant?: string | undefined;
}

export interface BusEvent {
  readonly type: string;
  readonly properties: {
    readonly sessionID?: string;
    readonly part?: Part;
    /** A session or a message. */
    readonly info?: { readonly id: string; readonly parentID?: string; readonly summary?: unknown };
  };
}

interface SessionPath {
  readonly path: { readonly id: string };
}

interface Toast {
  readonly message: string;
  readonly variant: "info";
  /** In milliseconds. */
  readonly duration: number;
}

export interface PluginContext {
  readonly directory: string;
  readonly client: {
    readonly session: {
      readonly get: (request: SessionPath) => Promise<{ readonly data?: { readonly parentID?: string } }>;
      readonly prompt: (
        request: SessionPath & { readonly body: Responder & { noReply: boolean; parts: ReadonlyArray<Part> } },
      ) => Promise<unknown>;
    };
    readonly tui: { readonly showToast: (request: { readonly body: Toast }) => Promise<unknown> };
  };
}

export interface ToolInput {
  readonly tool: string;
  readonly sessionID: string;
  readonly callID: string;
}
