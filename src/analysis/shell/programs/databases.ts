import { changes, INTERACTIVE, loses, outputs, type Program, type ProgramTable, when } from "../findings.ts";
import { hasWord, isOneOf, type Syntax } from "../flags.ts";
import { WIPES_DATABASE } from "./packages.ts";
import { always, destroys, isRehearsal, program, tool } from "./shapes.ts";
import { statementLosses } from "./sql.ts";

const QUERIES = changes("it runs statements against a database");
const DROPS = "it drops a database";

/** Statements come from flags, from operands or on standard input. */
const sqlClient = (statementFlags: string, syntax: Syntax, outputFlags = ""): Program =>
  program({ ...syntax, valued: `${statementFlags} ${outputFlags} ${syntax.valued}` }, (args, { stdin }) => {
    const statements = [...args.values(statementFlags), ...args.operands, stdin ?? ""];
    const isIdle = stdin === undefined && !args.has(`${statementFlags} -f --file -l`) && args.operands.length < 2;
    return [
      QUERIES,
      ...statements.flatMap(statementLosses),
      ...outputs(args.values(outputFlags)),
      ...when(isIdle, INTERACTIVE),
    ];
  });

const MONGO_WIPE = /\.(dropDatabase|drop|deleteMany|remove)\(/;
const REDIS_WIPE = /^ {0,16}"?(flushall|flushdb|del|unlink|shutdown)\b/im;

export const databases: ProgramTable = {
  "psql pgcli": sqlClient("-c --command", { valued: "-h -p -U -d -f -v -F -P" }, "-o --output"),
  "mysql mariadb mycli": sqlClient("-e --execute", { valued: "-h -P -u -D -S", attached: "-p" }),
  "sqlite duckdb litecli": sqlClient("-cmd -c -s", { valued: "-separator -init", unbundled: true }),
  "sqlcmd cqlsh clickhouse clickhouse-client cockroach snowsql": sqlClient("-Q -q -e --query --execute", {
    valued: "-S -U -P -d",
  }),
  "mongo mongosh": ({ args, stdin = "" }) => [
    QUERIES,
    ...when(hasWord([...args, stdin], MONGO_WIPE), loses("it deletes documents or collections")),
  ],
  "redis-cli valkey-cli": program("-h -p -a -n -u --user --pass --pattern", ({ operands: [verb] }, { stdin = "" }) => [
    QUERIES,
    ...when(REDIS_WIPE.test(verb ?? stdin), loses("it deletes keys or stops the server")),
  ]),
  "dropdb dropuser pg_dropcluster pg_resetwal": destroys(DROPS),
  mysqladmin: ({ args }) => [hasWord(args, "drop shutdown") ? loses(DROPS) : QUERIES],
  "pg_restore mongorestore mongoimport": program("-d -h -p -U", (args, { name }) => {
    const dropsFirst = args.has(name === "pg_restore" ? "-c --clean" : "--drop");
    return [dropsFirst ? loses("it drops existing data before it restores") : QUERIES];
  }),
  "pg_dump pg_dumpall mysqldump": program("-f -r -h -p -U -d -t -F --file --result-file", (args) => [
    QUERIES,
    ...outputs(args.values("-f -r --file --result-file")),
  ]),
  "createdb createuser mongodump mongoexport pg_ctl initdb redis-server": always(QUERIES),
  pg_isready: always(),
  etcdctl: tool({ reads: "get", loses: { "it deletes keys": "del, rm" } }),
  "kafka-topics kafka-topics.sh": ({ args }) => [args.includes("--delete") ? loses("it deletes a topic") : QUERIES],
};

const MIGRATES = changes("it runs project code, which may change files or a database");

/** These tools put their verbs anywhere among their flags, so a pattern is matched at the start of any word. */
function wipesOn(verbs: string): Program {
  return ({ args, stdin = "" }) => {
    const words = args.filter((word, at) => !/\s/.test(word) && !isOneOf(args[at - 1], "-m --message --name"));
    const wipes =
      new RegExp(` (${verbs})( |$)`).test(` ${words.join(" ")}`) && !isRehearsal(args) && !args.includes("--sql");
    return [wipes ? loses(WIPES_DATABASE) : MIGRATES, ...statementLosses(stdin)];
  };
}

export const migrations: ProgramTable = {
  prisma: wipesOn("migrate reset|--accept-data-loss|--force-reset"),
  "drizzle-kit": wipesOn("drop|--force"),
  alembic: wipesOn("downgrade"),
  flask: wipesOn("db downgrade"),
  "manage.py django-admin django": wipesOn("flush|reset_db|reset_schema|migrate \\w+ zero"),
  "rails rake": wipesOn("db:(drop|reset|purge|truncate_all|rollback|migrate:reset|schema:load|seed:replant)(:\\w+)?"),
  "artisan sail": wipesOn("migrate:(fresh|reset|refresh|rollback)|db:wipe"),
  "console symfony": wipesOn("doctrine:(database:drop|schema:drop|fixtures:load)"),
  mix: wipesOn("ecto\\.(drop|reset|rollback)"),
  knex: wipesOn("migrate:(rollback|down)"),
  "sequelize sequelize-cli": wipesOn("db:(drop|migrate:undo|migrate:undo:all|seed:undo:all)"),
  "typeorm mikro-orm": wipesOn("schema:(drop|fresh)|migration:(revert|fresh)"),
  flyway: wipesOn("clean"),
  liquibase: wipesOn("drop-?[aA]ll"),
  "goose dbmate migrate sqlx diesel atlas": wipesOn("drop|reset|down|down-to|schema clean"),
  supabase: wipesOn("db reset|projects delete|--no-backup"),
};
