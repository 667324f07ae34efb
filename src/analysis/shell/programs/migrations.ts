import { changes, loses, type Program, type ProgramTable } from "../findings.ts";
import { isOneOf } from "../flags.ts";
import { WIPES_DATABASE } from "./packages.ts";
import { isRehearsal } from "./shapes.ts";
import { statementLosses } from "./sql.ts";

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
