import { describe, expect, test } from "vitest";
import { EMPTY_CONTENT } from "../../src/domain/digest.ts";
import { wording } from "../../src/policy/decide.ts";
import {
  call,
  configLoaded,
  created,
  edited,
  fileRead,
  given,
  justAfter,
  newFile,
  prompted,
  ran,
  script,
  shell,
  START,
  target,
  taskStarted,
  writing,
} from "../support/given.ts";
import { when } from "../support/when.ts";

const inTask = (...events) => given(taskStarted(), ...events);
const command = (text: string, ...targets) => shell(text, { level: "write", targets });
const removal = (path: string, fields = {}) => target(path, { how: "delete", ...fields });
/** In `afterScript`, a file with this ctime changed while the session's script ran. */
const DURING_SCRIPT = justAfter(1);
const afterScript = (...events) => inTask(ran(script()), ...events);

const delegated = (fields = {}) => ({
  type: "TaskDelegated",
  child: {
    id: "child-1",
    objective: "Help",
    mode: "implement",
    scope: ["src/a"],
    criteria: [],
    actor: "helper",
    ...fields,
  },
});
const byHelper = (facts) => ({ ...facts, actor: "helper" });

describe("the decision", () => {
  const forcePush = shell("git push -f", { level: "destructive", hazards: [{ reason: "it rewrites a remote" }] });

  test("a denial wins over a question, and a refusal that no command lifts comes first", () => {
    when(inTask(), { ...forcePush, targets: [newFile("docs/a.md")] }).thenDeniedBy("scope");
    when(given(), writing(target(".gravitas/config.json"))).thenDeniedBy("protected");
  });

  test("a question is a denial where the host cannot ask, or the config says that nobody attends", () => {
    when(inTask(), forcePush).thenAskedBy("destructive");
    when(inTask(configLoaded({ unattended: true })), forcePush).thenDeniedBy("destructive");
    const { decision } = when(inTask(), { ...forcePush, nobodyToAsk: true });
    expect(wording(decision)).toMatch(/^Gravitas \(destructive\): .* Nobody can be asked here\./);
  });

  test("switching Gravitas off takes hold from the next task, and not while the ledger is broken", () => {
    const off = configLoaded({ enabled: false });
    const stray = writing(newFile("docs/a.md"));
    when(given(off), stray).thenAllowed();
    when(inTask(off), stray).thenDeniedBy("scope");
    when(given(off), stray, { unrecordable: { message: "Broken.", next: "Repair." } }).thenDeniedBy("ledger");
  });
});

describe("ledger", () => {
  const unrecordable = { message: "The disk is full.", next: "Make room." };

  test.each([
    ["an edit", writing(newFile("src/a.js"))],
    ["a script", script()],
    ["a commit", shell("git commit", { level: "mutation" })],
    ["an unknown tool", call({ kind: "unknown", opaque: true })],
  ])("%s is denied while nothing can be recorded", (_, facts) => {
    when(inTask(), facts, { unrecordable }).thenDeniedBy("ledger", "The disk is full. Make room.");
  });

  test.each([
    ["a read", shell("ls")],
    ["a note in a temp folder", writing(newFile("/tmp/a", { zone: "free" }))],
    [
      "gravitas itself",
      shell("gravitas status", { level: "mutation", gravitas: [{ subcommand: "status", argv: "" }] }),
    ],
  ])("%s goes on", (_, facts) => when(inTask(), facts, { unrecordable }).thenAllowed());
});

describe("under requireTask", () => {
  const strict = () => given(configLoaded({ requireTask: true }));

  test("a change needs a task, and the refusal's command names its scope", () => {
    when(strict(), writing(newFile("src/a.js"))).thenDeniedBy("task", '"what you are doing" --scope src/a.js');
    when(strict(), script()).thenDeniedBy("task", "Add --scope GLOB");
    when(inTask(), script()).thenAllowed();
  });

  test("reads, commits, temp files and tools that name no file need none", () => {
    when(strict(), shell("ls")).thenAllowed();
    when(strict(), shell("git commit", { level: "mutation" })).thenAllowed();
    when(strict(), writing(newFile("/tmp/a", { zone: "free" }))).thenAllowed();
    when(strict(), call({ kind: "unknown", opaque: true })).thenAllowed();
  });

  test("a config that cannot be read stops changes and not reads", () => {
    const broken = inTask(configLoaded({}, { problem: "Line 2 is not valid JSON." }));
    when(broken, script()).thenDeniedBy("task", "Line 2 is not valid JSON.");
    when(broken, shell("ls")).thenAllowed();
  });
});

describe("mode", () => {
  const reviewing = given(taskStarted({ mode: "review" }));

  test("a read-only mode denies changes and code, and allows reads", () => {
    when(reviewing, writing(newFile("src/a.js"))).thenDeniedBy("mode", "--mode implement");
    when(reviewing, call({ kind: "code", opaque: true })).thenDeniedBy("mode");
    when(reviewing, shell("git blame a | head")).thenAllowed();
  });

  test("a subagent is held to its own mode, and its parent is not", () => {
    const state = inTask(delegated({ mode: "research" }));
    when(state, byHelper(script())).thenDeniedBy("mode", "task handoff child-1");
    when(state, script()).thenAllowed();
  });
});

describe("protected", () => {
  const everywhere = (...events) => given(taskStarted({ scope: ["."] }), ...events);

  test.each([
    ["the record, in any letter case", newFile(".Gravitas/x")],
    ["another workspace's record", newFile("vendor/.gravitas/x")],
    ["the record through a link", newFile("elsewhere", { alias: ".gravitas/link" })],
    ["hook settings", target(".claude/settings.json", { partOf: ".claude/settings.json" })],
    ["a transcript in a free folder", newFile("~/brain/log", { zone: "free", partOf: "~/brain/log" })],
    ["removing a folder that holds them", removal(".claude", { found: "folder", holds: [".claude/settings.json"] })],
  ])("%s is denied, whatever the scope", (_, own) => when(everywhere(), writing(own)).thenDeniedBy("protected"));

  test("a folder that holds them may be touched", () => {
    const folder = target(".claude", { how: "touch", found: "folder", holds: [".claude/settings.json"] });
    when(everywhere(), command("mkdir -p .claude", folder)).thenAllowed();
  });

  test("a check that gravitas would run, and what git clean sweeps, count too", () => {
    when(everywhere(), shell("gravitas task amend", { checkTargets: [removal(".gravitas")] })).thenDeniedBy(
      "protected",
    );
    const discards = [{ path: ".", zone: "workspace", what: "ignored", holds: [".gravitas"] }];
    when(everywhere(), script("git clean -fdx", { hazards: [{ reason: "it cleans", discards }] })).thenDeniedBy(
      "protected",
      ".gravitas is, or holds",
    );
  });

  test("the config's list covers a path, a link to it and the removal of a folder above it", () => {
    const state = everywhere(configLoaded({ protected: ["db/migrations"] }));
    when(state, writing(newFile("db/migrations/2.sql"))).thenDeniedBy("protected", "by the project's config");
    when(state, writing(newFile("a.sql", { alias: "db/migrations/a.sql" }))).thenDeniedBy("protected");
    when(state, command("rm -r db", removal("db", { found: "folder" }))).thenDeniedBy("protected");
    when(state, writing(newFile("db/seed.sql"))).thenAllowed();
  });

  test("a script's change to a listed file may be taken back, but being named like an output is no excuse", () => {
    const state = afterScript(configLoaded({ protected: ["db", "out"] }));
    const restored = target("db/1.sql", { how: "restore", baseline: "different", changedAt: DURING_SCRIPT });
    when(state, command("git restore db/1.sql", restored)).thenAllowed();
    when(state, command("rm out/key", removal("out/key", { baseline: "absent" }))).thenDeniedBy("protected");
  });

  test("a shell whose input no hook would see is denied", () => {
    when(inTask(), script("bash", { unhookedInput: true })).thenDeniedBy("protected", "waits for typed input");
  });
});

describe("scope", () => {
  test("a write outside it is denied with the command that widens it", () => {
    when(inTask(), writing(newFile("src/deep/a.js"))).thenAllowed();
    when(inTask(), writing(newFile("src-old/a.js"))).thenDeniedBy("scope", "--scope src-old/a.js");
    when(given(taskStarted({ scope: [] })), writing(newFile("a.js"))).thenDeniedBy("scope", "which is empty");
  });

  test("a glob ends at the workspace", () => {
    const outside = newFile("~/.bashrc", { zone: "outside" });
    when(given(taskStarted({ scope: ["**"] })), writing(outside)).thenDeniedBy("scope");
  });

  test("a forbidden path is not offered for widening, even under a scratch name", () => {
    const state = given(taskStarted({ forbidden: ["src/keys", "debug.js"] }));
    when(state, writing(newFile("src/keys/a"))).thenDeniedBy("scope", "task pause");
    when(state, writing(newFile("debug.js"))).thenDeniedBy("scope", "forbids");
  });

  test("a subagent is held to its share", () => {
    when(inTask(delegated()), byHelper(writing(newFile("src/a/1.js")))).thenAllowed();
    when(inTask(delegated()), byHelper(writing(newFile("src/b.js")))).thenDeniedBy("scope", "the delegated task");
  });

  test("a new file with a scratch name may lie outside it, by the default list or the config's", () => {
    when(inTask(), writing(newFile("repro.py"))).thenAllowed();
    when(inTask(created("repro.py")), writing(target("repro.py", { content: "new" }))).thenAllowed();
    when(inTask(fileRead("repro.py")), writing(target("repro.py"))).thenDeniedBy("scope");
    const listed = inTask(configLoaded({ scratch: ["notes/**"] }));
    when(listed, writing(newFile("notes/a.md"))).thenAllowed();
    when(listed, writing(newFile("repro.py"))).thenDeniedBy("scope");
  });

  test("a scratch file that a script made may be added to, unless it was in the baseline", () => {
    const append = (baseline) =>
      command("echo >> debug.txt", target("debug.txt", { how: "append", baseline, changedAt: DURING_SCRIPT }));
    when(afterScript(), append("absent")).thenAllowed();
    when(afterScript(), append("different")).thenDeniedBy("scope");
  });

  test("making a folder, or removing what is not there, changes no content", () => {
    when(inTask(), command("mkdir docs", newFile("docs", { how: "touch", folder: true }))).thenAllowed();
    when(inTask(), command("rm -f a", newFile("a", { how: "delete" }))).thenAllowed();
  });

  test("a conflict may be resolved wherever it is", () => {
    when(inTask(fileRead("README.md")), writing(target("README.md", { conflicted: true }))).thenAllowed();
  });

  test("a lock file goes with its manifest", () => {
    const state = given(taskStarted({ scope: ["packages/a"] }));
    when(state, writing(newFile("packages/a/yarn.lock"))).thenAllowed();
    when(state, writing(newFile("yarn.lock", { follows: "packages/a/package.json" }))).thenAllowed();
    when(state, writing(newFile("yarn.lock", { follows: "packages/b/package.json" }))).thenDeniedBy("scope");
  });

  const during = { changedAt: DURING_SCRIPT };
  const before = { changedAt: START - 1000 };
  const folderOf = (...files) => removal("made", { found: "folder", content: undefined, baseline: "absent", files });

  test.each([
    ["removing a file that appeared during a script", removal("a", { baseline: "absent", ...during })],
    ["restoring a file that changed during one", target("a", { how: "restore", baseline: "different", ...during })],
    ["restoring a file that is gone", newFile("a", { how: "restore", baseline: "different" })],
    ["removing a folder of such files", folderOf({ path: "made/a", content: "a", ...during })],
    ["removing an output", removal("dist", { found: "folder", baseline: "absent" })],
  ])("%s needs no wider scope", (_, stray) => when(afterScript(), command("undo", stray)).thenAllowed());

  test.each([
    ["removing a file that appeared at another time", removal("a", { baseline: "absent", ...before })],
    ["removing a file of the baseline", removal("a", { baseline: "different", ...during })],
    ["restoring a file that is as the baseline has it", target("a", { how: "restore", baseline: "same", ...during })],
    ["restoring a file that the baseline lacks", newFile("a", { how: "restore", baseline: "absent" })],
    [
      "removing a folder with someone else's file",
      folderOf({ path: "made/a", ...during }, { path: "made/b", ...before }),
    ],
    ["removing a build folder of the baseline", removal("build", { found: "folder", baseline: "different" })],
  ])("%s does", (_, other) => when(afterScript(), command("undo", other)).thenDeniedBy("scope"));
});

describe("read first", () => {
  const edit = (fields = {}) => writing(target("src/a.js", fields));
  const replace = (fields = {}) => edit({ how: "replace", ...fields });

  test("an unread file may be appended to, and not edited", () => {
    when(inTask(), edit()).thenDeniedBy("read-first", "src/a.js has not been read. Read it, then try again.");
    when(inTask(), edit({ how: "append" })).thenAllowed();
    when(inTask(), replace({ content: EMPTY_CONTENT })).thenAllowed();
    when(inTask(fileRead("src/a.js")), replace()).thenAllowed();
  });

  test("a partial read allows an edit and no replacement", () => {
    const state = inTask(fileRead("src/a.js", "old", { whole: false }));
    when(state, edit()).thenAllowed();
    when(state, replace()).thenDeniedBy("read-first", "Only part of src/a.js was read");
  });

  test("the actor's own edit keeps a file known, and a change made elsewhere calls for a fresh read", () => {
    const state = inTask(fileRead("src/a.js"), edited("src/a.js", "old", "mine"));
    when(state, replace({ content: "mine" })).thenAllowed();
    when(state, edit({ content: "theirs" })).thenDeniedBy("read-first", "has changed since it was read");
  });

  test("a change during the actor's own command allows an edit and no replacement", () => {
    const state = given(taskStarted(), ran(script()), fileRead("src/a.js"));
    when(state, edit({ content: "formatted", changedAt: DURING_SCRIPT })).thenAllowed();
    when(state, replace({ content: "formatted", changedAt: DURING_SCRIPT })).thenDeniedBy("read-first", "replaces all");
  });

  test("each actor has to read for itself", () => {
    when(inTask(fileRead("src/a.js")), byHelper(edit())).thenDeniedBy("read-first");
  });

  test("a command may send its output to an unread log, if git shows that it is an output", () => {
    const log = (isOutput) => target("src/run.log", { how: "replace", isOutput });
    when(inTask(), command("make > src/run.log", log(true))).thenAllowed();
    when(inTask(), command("make > src/run.log", log(false))).thenDeniedBy("read-first");
    when(inTask(), writing(log(true))).thenDeniedBy("read-first");
  });

  test("one refusal names every file, as the command's folder sees them", () => {
    const sweep = { ...command("sed -i", target("src/a.js"), target("src/-b.js")), cwd: "src" };
    when(inTask(), sweep).thenDeniedBy(
      "read-first",
      "1 other file. Read them, then try again. For example, run: head -n 40 a.js ./-b.js",
    );
  });
});

describe("retry", () => {
  const tests = script("npm test");
  const failed = ran(tests, { outcome: "failed", exitCode: 1 });

  test("a failed call is banned, and the refusal names the way out", () => {
    when(inTask(failed), tests).thenDeniedBy("retry", "with exit code 1");
    when(inTask(failed, ran(shell("ls"))), tests).thenDeniedBy("retry", "resolve-failure --fingerprint npm test");
    when(inTask(failed), script("npm test -- a")).thenAllowed();
  });

  test.each([
    ["an edit", created("src/a.js")],
    ["another command that may change something", ran(script("npm install"))],
    ["the person's next prompt", prompted("Again")],
    ["resolve-failure", { type: "FailureResolved", fingerprints: ["npm test"], reason: "" }],
  ])("%s lifts the ban", (_, event) => when(inTask(failed, event), tests).thenAllowed());

  test("an empty grep, and a call whose end is unknown, are no failures", () => {
    const grep = shell("grep a b", { exitOneIsAnswer: true });
    when(inTask(ran(grep, { outcome: "failed", exitCode: 1 })), grep).thenAllowed();
    when(inTask(ran(tests, { outcome: "unknown" })), tests).thenAllowed();
  });
});

describe("team policy", () => {
  const policyLoaded = (policy) => ({ type: "PolicyLoaded", digest: "policy", policy });
  const fetching = (url: string) => call({ kind: "fetch", requests: [{ url, method: "GET" }] });

  test("a frozen rail is denied inside the scope", () => {
    const state = inTask(policyLoaded({ rails: { ticket: "T1", globs: ["src/api/**"] } }));
    when(state, writing(newFile("src/api/a.js"))).thenDeniedBy("team-policy", "frozen by the rail");
    when(state, writing(newFile("src/a.js"))).thenAllowed();
  });

  test("while the policy is broken, only reads in the workspace pass", () => {
    const state = inTask(policyLoaded({ broken: "WARD.md:3: bad." }));
    when(state, script()).thenDeniedBy("team-policy", "WARD.md:3");
    when(state, fetching("https://example.com")).thenDeniedBy("team-policy");
    when(state, shell("ls")).thenAllowed();
  });

  test.each([
    ["tool calls", 1, shell("ls")],
    ["seconds", 30, shell("ls")],
    ["external services", 1, fetching("https://other.example.com")],
  ])("a limit on %s counts what the session has done", (of, most, next) => {
    const limited = policyLoaded({ ward: { file: "WARD.md", limits: [{ line: 1, of, most, answer: "ask" }] } });
    when(inTask(limited), next).thenAllowed();
    when(inTask(limited, ran(fetching("https://example.com"))), next).thenAskedBy("team-policy", "all used");
  });
});
