import * as Effect from "effect/Effect";
import { digested } from "../domain/digest.ts";
import type { Draft } from "../domain/event.ts";
import { MAIN_ACTOR, type Moment, type Reply } from "../domain/hook.ts";
import { briefing } from "../policy/briefing.ts";
import { isTwin } from "../projections/deliveries.ts";
import { provesAtStop } from "../project/user-settings.ts";
import { anticipate, type State } from "../projections/state.ts";
import { keptPrompt, newTurn, record, type SessionHook, SILENT } from "./session-hook.ts";
import { forgetReminders, noteMissedPrompt } from "./reminders.ts";
import { cliSpelling } from "./spelling.ts";

type Prompt = Extract<Moment, { readonly type: "prompt" }>;

/** A wake-up repeats the last prompt, and cannot come once a turn has ended with nothing left running. */
const isFromPerson = ({ from, text }: Prompt, { stops }: State): boolean =>
  from === "person" || (from === "unsure" && (stops.resting || digested(text).sha256 !== stops.promptDigest));

const draftsFor = (inSession: SessionHook, state: State, keptAs: string | undefined): Array<Draft> => {
  const { hook, event, payload } = inSession;
  const { actor, moment } = hook;
  if (moment.type === "subagent-stop") return [{ type: "SubagentStopped", actor, payload }];
  if (moment.type !== "prompt" || actor !== MAIN_ACTOR) return [{ type: "HookReceived", actor, event, payload }];
  if (isFromPerson(moment, state)) return newTurn(inSession, state, moment.text, keptAs);
  return [{ type: "PromptReceived", prompt: digested(moment.text), fromPerson: false, payload }];
};

const recordAndBrief = Effect.fnUntraced(function* (inSession: SessionHook, briefs: boolean, keptAs?: string) {
  const { hook, site } = inSession;
  const { actor, moment } = hook;
  const gravitas = briefs && hook.takesContext ? yield* cliSpelling({ ...site, cwd: site.root }) : undefined;
  const provesItself = gravitas !== undefined && (yield* provesAtStop(site.root));

  return yield* record(inSession, (newest, at) => {
    const drafts = draftsFor(inSession, newest, keptAs);
    if (drafts.some((draft) => isTwin(newest.deliveries, draft))) return { drafts: [], result: SILENT };

    const text = gravitas && briefing(anticipate(newest, drafts, at), actor, { gravitas, provesItself });
    // After a resume or a compaction, the model may have lost what it was told.
    const isKnown = moment.type !== "start" && text && newest.activity.context[actor] === digested(text).sha256;
    if (!text || isKnown) return { drafts, result: SILENT };
    const reply: Reply = { type: "context", text };
    return { drafts: [...drafts, { type: "ContextGiven", actor, text: digested(text) }], result: reply };
  });
});

/** Records a delivery that is neither a call nor a Stop, and briefs the agent if what it must know has changed. */
export const conversation = Effect.fnUntraced(function* (inSession: SessionHook, briefs: boolean) {
  const { moment, actor } = inSession.hook;
  if (inSession.damage) return yield* Effect.as(noteMissedPrompt({ ...inSession, state: undefined }), SILENT);
  const isNewTurn = moment.type === "prompt" && actor === MAIN_ACTOR && isFromPerson(moment, inSession.state);
  const keptAs = yield* keptPrompt(inSession.session, isNewTurn ? moment.text : undefined);
  return yield* recordAndBrief(inSession, briefs, keptAs).pipe(
    Effect.tap(() => (isNewTurn ? forgetReminders(inSession) : Effect.void)),
    Effect.tapError(() => noteMissedPrompt(inSession)),
  );
});
