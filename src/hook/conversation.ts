import * as Effect from "effect/Effect";
import { digested } from "../domain/digest.ts";
import type { Draft } from "../domain/event.ts";
import { MAIN_ACTOR, type Moment, type Reply } from "../domain/hook.ts";
import { briefing } from "../policy/briefing.ts";
import { isTwin } from "../projections/deliveries.ts";
import type { State } from "../projections/state.ts";
import { type SessionHook, record, SILENT } from "./session-hook.ts";
import { forgetReminders, noteMissedPrompt } from "./reminders.ts";
import { cliSpelling } from "./spelling.ts";

type Prompt = Extract<Moment, { readonly type: "prompt" }>;

/** A wake-up repeats the last prompt, and cannot come once a turn has ended with nothing left running. */
const isFromPerson = ({ from, text }: Prompt, { stops }: State): boolean =>
  from === "person" || (from === "unsure" && (stops.resting || digested(text).sha256 !== stops.promptDigest));

const draftFor = ({ hook: { actor, moment }, event, payload }: SessionHook, state: State): Draft => {
  if (moment.type === "subagent-stop") return { type: "SubagentStopped", actor, payload };
  if (moment.type !== "prompt" || actor !== MAIN_ACTOR) return { type: "HookReceived", actor, event, payload };
  return { type: "PromptReceived", prompt: digested(moment.text), fromPerson: isFromPerson(moment, state), payload };
};

const recordAndBrief = Effect.fnUntraced(function* (inSession: SessionHook, briefs: boolean) {
  const { hook, site } = inSession;
  const { actor, moment } = hook;
  const gravitas = briefs && hook.takesContext ? yield* cliSpelling({ ...site, cwd: site.root }) : undefined;

  return yield* record(inSession, (newest) => {
    const draft = draftFor(inSession, newest);
    if (isTwin(newest.deliveries, draft)) return { drafts: [], result: SILENT };

    const text = gravitas && briefing(newest, actor, gravitas);
    // After a resume or a compaction, the model may have lost what it was told.
    const isKnown = moment.type !== "start" && text && newest.activity.context[actor] === digested(text).sha256;
    if (!text || isKnown) return { drafts: [draft], result: SILENT };
    const reply: Reply = { type: "context", text };
    return { drafts: [draft, { type: "ContextGiven", actor, text: digested(text) }], result: reply };
  });
});

/** Records a delivery that is neither a call nor a Stop, and briefs the agent if what it must know has changed. */
export const conversation = Effect.fnUntraced(function* (inSession: SessionHook, briefs: boolean) {
  const { moment, actor } = inSession.hook;
  if (inSession.damage) return yield* Effect.as(noteMissedPrompt({ ...inSession, state: undefined }), SILENT);
  const isNewTurn = moment.type === "prompt" && actor === MAIN_ACTOR && isFromPerson(moment, inSession.state);
  return yield* recordAndBrief(inSession, briefs).pipe(
    Effect.tap(() => (isNewTurn ? forgetReminders(inSession) : Effect.void)),
    Effect.tapError(() => noteMissedPrompt(inSession)),
  );
});
