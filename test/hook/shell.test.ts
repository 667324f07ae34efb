import { expect, test } from "vitest";
import { type Agent, agent } from "../support/agent.ts";
import { project, SHOP } from "../support/project.ts";

/** The before-hook's answer. The command is not run. */
const decisionOn = (worker: Agent, command: string) => worker.begin("run_command", { CommandLine: command }).decision;

const decisionsOn = (worker: Agent, commands: string[]) =>
  commands.map((each) => `${decisionOn(worker, each)}: ${each}`);

test("no secret of a command reaches the ledger, a refusal or the page", () => {
  const shop = project();
  const worker = agent(shop);
  worker.start();
  const secret = "Zq7/xv.Kw9";
  const commands = [
    `API_KEY_PROD=${secret} PASSWORD_DB=${secret} ./deploy postgres://me:${secret}@host "Uid=me;Pwd=${secret};"`,
    `echo ${secret} | docker login --password-stdin; psql -c "ALTER USER me WITH PASSWORD '${secret}'; DROP TABLE t"`,
    `smbclient -U me%${secret} //host/share; cat postgres://me:${secret}@host/shop; npx --token ${secret} deploy`,
    `curl --proxy-user me:${secret} https://example.com; cp README.md sftp://me:${secret}@host/a`,
    `gravitas task amend --reason x --drop test --check "keytool -storepass ${secret}"`,
    `bash <<EOF\nldapsearch -w ${secret}\nEOF`,
    `echo ${secret} ${"x ".repeat(9000)} | chpasswd`,
  ];
  const reasons = commands.map((command) => worker.begin("run_command", { CommandLine: command }).reason);
  decisionOn(worker, "max_tokens=100 TOKEN_FILE=a/b.txt ssh -p 22 build");
  expect(shop.gravitas(["replay", "--html", `${shop.temp}/page.html`]).stderr).toBe("");

  const [ledger, page] = [JSON.stringify(worker.events()), shop.read("../tmp/page.html")];
  for (const text of [ledger, page, reasons.join()]) expect(text).not.toMatch(/Zq7|xv\.Kw9/i);
  for (const text of [ledger, page]) expect(text).toContain("max_tokens=100 TOKEN_FILE=a/b.txt ssh -p 22 build");
});

test("a validator runs with its secrets, and the ledger holds none", () => {
  const script = "process.exit(process.env.PASSWORD_DB.length + process.argv[2].length === 16 ? 0 : 1)";
  const validator = {
    id: "test",
    command: ["node", "-e", script, "sqlcmd", "-Phunter"],
    env: { PASSWORD_DB: "hunter2x", KEY_COUNT: "3" },
  };
  const shop = project({
    ...SHOP,
    ".gravitas/config.json": JSON.stringify({ validators: [validator], untested: ["src"] }),
  });
  const worker = agent(shop);
  worker.start();
  worker.fix();
  expect(worker.prove().code).toBe(0);
  expect(JSON.stringify(worker.events())).not.toContain("hunter");
  expect(JSON.stringify(worker.events())).toContain('"KEY_COUNT":"3"');
});

test("a file is still guarded when its name is given as a secret", () => {
  const worker = agent(project());
  worker.start();
  const { reason } = worker.begin("run_command", { CommandLine: "PASSWORD=README.md; echo x > $PASSWORD" });
  expect(reason).toContain("README.md");
});

test("an output filter is judged as the command inside it", () => {
  const shop = project();
  shop.write("README.md", "The person's unsaved work\n");
  const worker = agent(shop);
  expect(decisionOn(worker, "rtk git status")).toBe("allow");
  worker.start();
  expect(decisionOn(worker, "rtk git reset --hard")).toBe("force_ask");
  expect(decisionOn(worker, "quietly git reset --hard")).toBe("force_ask");
  expect(decisionOn(worker, "quietly git status")).toBe("allow");
});

test("`--dry-run=false` removes the hooks only with consent, and a true dry run needs none", () => {
  const shop = project();
  shop.gravitas(["init", "--host", "claude-code"]);
  const worker = agent(shop);
  const uninstall = (flag: string, approve = false) => worker.run(`gravitas uninstall --json ${flag}`, { approve });
  expect(JSON.parse(uninstall("--dry-run=yes").output).applied).toBe(false);
  expect(worker.questions).toEqual([]);
  expect(JSON.parse(uninstall("--dry-run=false", true).output).applied).toBe(true);
  expect(worker.questions).toEqual([expect.stringContaining("remove Gravitas's hooks")]);
});

test("every spelling of a command that needs consent is asked about", () => {
  const worker = agent(project());
  worker.start();
  const asked = [
    "gravitas uninstall --dry-run off",
    "gravitas uninstall --dry-run $NO",
    "gravitas init --check=false",
    "gravitas panel submit -u http://example.com -c '- the question'",
    "gravitas $VERB",
    "gravitas seal $FLAGS",
    "npm exec gravitas uninstall --dry-run",
    '"$(which gravitas)" uninstall',
  ];
  expect(decisionsOn(worker, asked)).toEqual(asked.map((each) => `force_ask: ${each}`));
  const free = ["gravitas uninstall -h", 'gravitas init --host "$HOST" --check', 'gravitas seal --session "$ID"'];
  expect(decisionsOn(worker, free)).toEqual(free.map((each) => `allow: ${each}`));
});

test("no fact that is taken from a command holds one of its secrets, or a body", () => {
  const bot = agent(project());
  bot.start();
  const token = `ghp_${"hunter2x".repeat(4)}abcd`;
  const commands = [
    "TOKEN=hunter2x9; rm -rf /data/$TOKEN",
    `rm -rf src/${token}`,
    `git checkout -- ${token}`,
    "export API_KEY=hunter2x9; git push --force-with-lease origin $API_KEY",
    `git push --force-with-lease origin ${token}`,
    "PASSWORD=hunter2x9; gravitas task amend --reason $PASSWORD --scope $PASSWORD",
    "PASSWORD=hunter2x9; gravitas task amend --reason $PASSWORD --drop $PASSWORD",
    `gravitas task start "$(cat <<'EOF'\nhunter2x body\nEOF\n)" --scope src`,
  ];
  for (const command of commands) bot.begin("run_command", { CommandLine: command });
  const recorded = bot.events().slice(-commands.length);
  expect(recorded.map(({ call }) => call.kind)).toEqual(commands.map(() => "shell"));
  expect(recorded.filter((event) => JSON.stringify(event).includes("hunter2x"))).toEqual([]);
});
