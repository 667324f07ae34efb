/** Programs that take a secret in a way that no name gives away. Each key is one or more names. */
import { hasWord, isOneOf, lookupIn, parseArguments } from "../shell/flags.ts";
import { secrecyOf } from "./names.ts";
import { after, all, attached, endOfVerb, type Finder, flag, given, operands, part, type Words } from "./places.ts";

const everyWord = operands();
const afterEquals = (find: Finder) => part(/^[^=]*=(.+)/s, find);
const afterColon = (find: Finder) => part(/^[^:]*:(.+)/s, find);
/** A token is neither a setting nor a plain word, as in "fix the vault login page". */
const tokens = (find: Finder) => part(/^(?![a-z_]+=.|[a-z]{1,8}[.,:]?$)(.+)/s, find);
/** `me:secret@host`, in a URL that has no scheme. */
const userInUrl = part(/^[\w.-]+:(?!\/\/|\d+\/)([^\s@]+)(?=@\w)/, operands("-H --header -d --data -F --form"));
/** `me/secret@db`, as Oracle's programs take it. */
const oracleLogin = part(/^(?:userid=)?\w+\/([^@\s]+)/i, operands("", 0, 1));

/** What follows the options of `sshpass` is another program, whose `-p` may be a port. */
const sshpass: Finder = (args) => {
  const inner = parseArguments(args, { valued: "-p -f -d -P", ordered: true }).operands;
  return flag("-p", "v")(args.slice(0, args.length - inner.length));
};

const htpasswd: Finder = (args) => operands("-C -r")(args).slice(-1);

/** `net user me secret` and `net use \\host\share /user:me secret`, where `*` prompts. */
const windowsPassword = part(/^(?![\\/*])(.+)/s, operands("", 1));

const KEY_SOURCE = /^(?!env:|file:|fd:|stdin$)(?:pass:)?(.+)/s;

const ARGUMENTS: Readonly<Record<string, Finder>> = {
  curl: all(
    flag("-u -U -b --user --proxy-user --cookie --oauth2-bearer", "sSLkfivIgGNO#"),
    afterColon(flag("-E --cert")),
    userInUrl,
  ),
  wget: userInUrl,
  "http https xh": flag("-a --auth"),
  ab: flag("-A -P"),
  [`mysql mysqldump mysqladmin mysqlimport mysqlshow mysqlcheck mysqlpump mysqlbinlog mysqlslap mysqlsh mariadb
    mariadb-dump mariadb-admin mariadb-check mariadb-import`]: attached("-p", "ABCNXfnqrstv"),
  "mysqladmin mariadb-admin": after("password", operands("", 0, 1)),
  [`mongo mongosh mongodump mongorestore mongoexport mongoimport mongostat mongotop mongofiles mycli cqlsh cypher-shell
    beeline supabase couchbase-cli rabbitmqadmin xfreerdp rdesktop useradd usermod groupadd`]: flag("-p /p"),
  "sqlcmd osql isql tsql bcp mssql-cli mosquitto_pub mosquitto_sub ipmitool": flag("-P"),
  "sqlplus sqlldr expdp impdp rman": oracleLogin,
  "redis-cli valkey-cli keydb-cli redis-benchmark": all(
    flag("-a --pass", "c"),
    after("AUTH, auth", operands("", 0, 2)),
  ),
  etcdctl: afterColon(flag("--user")),
  rabbitmqctl: after("add_user, change_password, authenticate_user", operands("", 1, 2)),
  "ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami ldapcompare ldapmodrdn": flag("-w", "xLZvc"),
  ldappasswd: flag("-w -s -a", "xZv"),
  slappasswd: flag("-s"),
  "smbclient rpcclient smbget smbcacls smbtree net": part(/^[^%]*%(.+)/s, flag("-U --user")),
  net: all(after("user", windowsPassword), after("use", windowsPassword)),
  lftp: part(/^[^,]*,(.+)/s, flag("-u")),
  "snmpwalk snmpget snmpset snmpbulkwalk": flag("-c -A -X"),
  "plink pscp psftp putty": flag("-pw"),
  sshpass,
  "ssh-keygen": flag("-N -P", "qpy"),
  "zip unzip zipcloak": flag("-P", "rqoejmlt0123456789"),
  "7z 7za 7zr 7zz rar unrar": attached("-p", "h"),
  htpasswd: given(/^-[a-zA-Z]*b/, htpasswd),
  mosquitto_passwd: given(/^-b$/, htpasswd),
  mkpasswd: operands("-m -S -R --method --salt --rounds"),
  wpa_passphrase: operands("", 1),
  nmcli: after("password, wifi-sec.psk", operands("", 0, 1)),
  openssl: all(
    part(KEY_SOURCE, flag("-pass -passin -passout -password")),
    part(/^(?!eyout|eyform|df|ey$)(.+)/s, flag("-k -K -hmac")),
    after("passwd", operands("-salt -in")),
  ),
  security: given(/-password$|keychain$|^import$|^set-key-partition-list$/, flag("-w -p -P")),
  "convertto-securestring": operands("-Key", 0, 1),
  "docker podman nerdctl buildah skopeo helm oras crane regctl az oc cf fly jfrog": after("login", flag("-p")),
  twine: flag("-p"),
  "gem nuget dotnet": after("nuget push, push", part(/^(\w{20,})$/, flag("-k"))),
  "kubectl oc k3s": after("secret", afterEquals(flag("--from-literal"))),
  gh: after("secret set", flag("-b --body")),
  "vault bao": all(
    after("login", tokens(operands("-method -path -address -namespace -format -field", 0, 1))),
    after("unseal", tokens(everyWord)),
    after("kv put, kv patch", part(/^[^=]*=(?![@-])(.+)/s, everyWord)),
  ),
  aws: all(after("put-parameter", given(/SecureString/, flag("--value"))), flag("--secret-string")),
  az: after("secret set", flag("--value")),
  "fly flyctl supabase doppler": after("secrets set", afterEquals(everyWord)),
  dotnet: after("user-secrets set", operands("-p --project --id", 1, 2)),
  pulumi: given(/^--secret$/, after("config set", operands("-s --stack", 1, 2))),
  poetry: given(/^(?:pypi-token|http-basic)\./, (args) => after("config", operands("", 1))(args).slice(-1)),
  "cargo snyk ngrok": after("login, auth, add-authtoken, authtoken", tokens(operands("--registry", 0, 1))),
  mc: after("alias set", operands("", 3, 4)),
};

type Test = (args: Words) => boolean;

const withVerb =
  (verbs: string): Test =>
  (args) =>
    endOfVerb(verbs, args) !== undefined;

/** Whether the program reads a secret from its standard input. */
const INPUTS: Readonly<Record<string, Test>> = {
  "chpasswd passwd smbpasswd htpasswd mkpasswd kinit su cryptsetup sshpass ssh-add docker-credential-store": () => true,
  sudo: (args) => parseArguments(args, { valued: "-u -g -p --user", ordered: true }).has("-S --stdin"),
  "docker podman nerdctl helm vault bao npm cargo gh glab op": withVerb("login, secret create, secret set, signin"),
  "wrangler vercel gcloud secret-tool pass gopass": withVerb("secret put, env add, secrets, store, insert"),
  read: (args) => args.some((name) => isOneOf(secrecyOf(name), "password credential")),
  git: withVerb("credential, credential-store"),
  openssl: (args) => hasWord(args, "stdin -stdin fd:0"),
};

export const finderFor = lookupIn([ARGUMENTS], all);
export const inputTestFor = lookupIn([INPUTS]);

export const isClient = (name: string): boolean => finderFor(name) !== undefined || inputTestFor(name) !== undefined;
