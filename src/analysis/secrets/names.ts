/** Tells from the name of a variable, flag or field whether its value is a secret. */
import { isOneOf } from "../shell/flags.ts";

/** Every name that this file knows holds one of these. */
export const SECRET_WORD = /pass|pw|secret|token|key|auth|cred|api|access|[_-]pat/i;

const PASSWORD = /(?:pass(?:word|wd|phrase|code)|(?:store|key|require|ssh|pg|db|bind|root|admin|user)(?:pass|pw))$/;
/** These are a password only after another word, as in `DB_PASS`. */
const SHORT_FOR_PASSWORD = "pass pwd pw";
const CREDENTIAL = /(?:secrets?|token|credentials?|creds|(?:api|access|secret|private|auth|account|app)key)$/;
const KINDS_OF_KEY =
  "api access secret private signing encryption license master account auth app client admin service subscription";
const PLAIN_KEYS = "primary foreign sort cache public pub partition idempotency hash range row object s3 lock gpg";

/** After the secret's word, one of these makes the name say something about a secret: `TOKEN_FILE`, `KEY_COUNT`. */
const DESCRIPTIONS = `file files filename path dir folder directory location url uri endpoint host port name names id ids
  arn ref type types kind format mode method provider backend store helper manager command cmd env var stdin fd prompt
  header field param prefix suffix pattern regex policy count size len length min max limit budget usage bits rounds ttl
  age days hours minutes seconds ms timeout expiry expires expiration lifetime interval rotation enabled disabled
  required reset algorithm alg scope scopes issuer audience user username email version region sock index list map
  error errors class validators hashers authentication commit sha release digest checksum fingerprint rate threshold`;

/** Before it, one of these makes a switch: `--no-password`, `--with-token`. */
const SWITCHES = "no with without ask use skip show hide prompt require allow is has max min num";

/** `STRIPE_KEY_LIVE` and `token_2` are as secret as the name without its last word. */
const STAGE =
  /^(?:prod|production|live|stag(?:e|ing)|dev|development|test|qa|local|ci|old|new|value|b64|base64|v?\d+)$/;

/** Services whose keys have no prefix, so that gitleaks too knows them by the name beside them. */
export const SERVICE =
  /adafruit|adobe|airtable|algolia|alibaba|artifactory|asana|atlassian|beamer|bintray|bitbucket|bittrex|cloudflare|codecov|cohere|coinbase|confluen|contentful|contribsys|datadog|discord|droneci|dropbox|etsy|facebook|fastly|finicity|finnhub|flickr|freshbooks|gitter|gocardless|heroku|hubspot|intercom|jfrog|jira|kraken|kucoin|launchdarkly|linear|linked.?in|looker|mailchimp|mailgun|mapbox|mattermost|meraki|message.?bird|netlify|new.?relic|nytimes|newyorktimes|private.?ai|rapidapi|okta|plaid|sendbird|sentry|sonar|squarespace|sumo|telegram|travis|twitch|twitter|typeform|xray|yandex|zendesk|_session/i;

/**
 * `password`: any value is the secret. `credential`: so is any but a path or a small number.
 * `hint`: only a value that looks random is.
 */
type Secrecy = "password" | "credential" | "hint";

const wordsOf = (name: string): string[] =>
  name
    .replace(/([a-z\d])([A-Z])|([a-zA-Z]{2})(\d+$)/g, "$1$3 $2$4")
    .toLowerCase()
    .match(/[a-z\d]+/g) ?? [];

function secrecyOfWord(word: string, previous: string | undefined, isVariable: boolean): Secrecy | undefined {
  if (PASSWORD.test(word)) return "password";
  if (CREDENTIAL.test(word)) return "credential";
  if (isOneOf(word, SHORT_FOR_PASSWORD)) return previous === undefined ? "credential" : "password";
  if (isOneOf(word, "auth pat")) return previous === undefined ? "hint" : "credential";
  if (isOneOf(word, "key keys")) {
    if (isOneOf(previous, PLAIN_KEYS)) return undefined;
    return isOneOf(previous, KINDS_OF_KEY) || (isVariable && previous !== undefined) ? "credential" : "hint";
  }
  return isOneOf(word, "api access tokens") ? "hint" : undefined;
}

export function secrecyOf(name: string): Secrecy | undefined {
  if (!SECRET_WORD.test(name) && !SERVICE.test(name)) return undefined;
  const words = wordsOf(name);
  if (words.length > 1 && isOneOf(words[0], SWITCHES)) return undefined;
  const isVariable = name === name.toUpperCase();
  let found: Secrecy | undefined;
  let isLast = true;
  for (let at = words.length - 1; at >= 0; at--) {
    const word = words[at] ?? "";
    const isWhose = word === "user" && PASSWORD.test(words[at - 1] ?? "");
    if (isOneOf(word, DESCRIPTIONS) && !isWhose) return found;
    const secrecy = secrecyOfWord(word, words[at - 1], isVariable);
    const isForStage = isVariable && isLast && at < words.length - 1;
    if (secrecy === "hint") found = isForStage && word === "key" ? "credential" : secrecy;
    else if (secrecy !== undefined) {
      if (isLast) return secrecy;
      // Code has many names such as `token_stream` and `pass_through`, and few such as `password_db`.
      const isTelling = PASSWORD.test(word) || /secret|key/.test(word) || isVariable;
      return isTelling ? "credential" : "hint";
    }
    isLast &&= STAGE.test(word);
  }
  return found ?? (SERVICE.test(name) ? "hint" : undefined);
}

/** A variable or a substitution says where the secret is, and is worth keeping. So is the user's name before it. */
const REFERENCE = /^(?:[\w.@-]{0,64}[:%])?(?:\$[({]|`|\$env:|(?:\$(?:[A-Za-z_]\w*|[\d@*])[:%]?)+(?:\\n)?$)|^%\w+%$/;

export const isReference = (value: string): boolean => REFERENCE.test(value);

const KEYWORD = /^(?:true|false|none|null|nil|undefined)[,.:\]}]*$/i;
const SETTING = /^(?:\d{1,5}|\d+\.\d+|yes|no|on|off|enabled|disabled)[,.\]}]*$|^id=/i;
const PATH =
  /^(?:\.{1,2}|~|[A-Za-z]:)[\\/]|^\/(?:[a-z][a-z.-]*|Users)(?:\/|$)|^\/$|\.(?:json|pem|key|crt|p12|ya?ml|txt|env)$/;

export const isPath = (value: string): boolean => PATH.test(value);

/** A long run in which digits, capitals and small letters take turns, as they do in no name. */
function looksRandom(value: string): boolean {
  if (/^(?=.*[a-z])(?=.*[A-Z])(?=.*\d)[A-Za-z\d]{8,}$/.test(value)) return true;
  if (!/^[\w+/=.:%~-]{10,}$/.test(value) || value.includes("://")) return false;
  const turns = value.match(/[a-zA-Z](?=\d)|\d(?=[a-zA-Z])|[a-z](?=[A-Z][^a-z]|[A-Z][a-z][A-Z])|[A-Z](?=[A-Z][a-z])/g);
  return (turns?.length ?? 0) >= 3;
}

export function isSecretValue(secrecy: Secrecy, value: string): boolean {
  if (value === "" || KEYWORD.test(value)) return false;
  if (secrecy === "password") return true;
  if (SETTING.test(value) || isPath(value)) return false;
  return secrecy === "credential" || looksRandom(value);
}
