/** Secrets that are known by their own shape. The prefixes are those in the rule set of gitleaks, and a few more. */
import { anyOf, type Span, spansOf } from "./spans.ts";

const PRIVATE_KEY = /-----BEGIN[\w -]{0,100}PRIVATE KEY[A-Z ]{0,8}-----[\s\S]*?(?:-----END[\w ]{1,100}-----|$)/gi;

/** No ordinary word starts like these, so any long run after one is a token. */
const PLAIN_PREFIXES = [
  /github_pat_|dckr_pat_|pypi-Ag|GOCSPX-|ya29\.|hv[sbr]\.|AIza|GR1348941|HRKU-|PMAK-|NR(?:AK|II|JS)-|FLW(?:SEC|PUB)K/,
  /gl(?:pat|cbt|dt|ffct|ft|imt|oas|ptt|rt|soat|agent)-|glsa_|sq0(?:atp|csp)-|sha256~|xkeysib-|s-s4t2(?:ud|af)-/,
  /AGE-SECRET-KEY-|dp\.(?:pt|st|sa|ct)\.|dt0c01\.|fio-u-|tk-us-|dnkey-|sk-(?:ant|proj|svcacct|admin)-/,
  /pscale_(?:tkn|oauth|pw)_|(?:duffel|shippo)_(?:live|test)_|(?:sgp|fo1|tfp)_(?=[\w.=-]{40})|sb_secret_|ATATT3|SG\.(?=[\w=-]{0,64}\.[\w=.-]{16}|[\w=.-]{66})/,
];

/** These also start names such as `hf_hub_download`, so letters and digits alone must follow. */
const WORD_PREFIXES = [
  /(?:gh[pousr]|npm|hf|api_org|gsk|r8|whsec|do[opr]_v1|shp(?:at|ca|pa|ss)|lin_api|ntn|pnu|rdme|rubygems)_/,
  /(?:sntryu|sq[upa]|sbp|CLOJARS|clojars)_|(?:p8e|ico|pplx|pul)-|LTAI|AKCp|cmVmd|EZ[AT]K|AQVN/,
];

/** Tokens in Base64, which may hold `+` and `/`. */
const ENCODED_PREFIXES = [/ops_eyJ|sntrys_eyJ|eyJrIjoi|ZXlK|ABSK|bedrock-api-key-(?=Ym)|glc_|fm(?:1[ar]|2)_|EAA[ACM]/];

const TOKENS = [
  new RegExp(`${anyOf(PLAIN_PREFIXES)}[\\w=.-]{15,}[\\w=-]`),
  new RegExp(`${anyOf(WORD_PREFIXES)}[A-Za-z\\d]{20}[\\w-]*`),
  new RegExp(`${anyOf(ENCODED_PREFIXES)}(?=[\\w+/-]{0,64}[A-Z\\d])[\\w+/-]{22,}(?:=+_[\\w+/]+|={0,3})`),
  /(?:sk|xai)-(?=[\w-]{0,40}[A-Z\d])[\w-]{20,}/,
  /[sr]k_(?:live|test|prod)_[A-Za-z\d]{10,}|sm_[aps]at_[A-Za-z\d]{16,}/,
  /(?:xoxe\.)?(?:xox[a-z]|xapp)-[\w-]{8,}/,
  /(?:A3T[A-Z\d]|AKIA|ASIA|ABIA|ACCA)[A-Z\d]{16}\b/,
  /ey[\w-]{9,}\.(?:ey[\w/\\-]{8,}|(?<=eyJ[\w-]{8,512}\.)[\w-]{8,})\.[\w/-]*={0,2}/,
  /A3-[A-Z\d]{6}(?:-[A-Z\d]{5,11}){4,5}\b|API-[A-Z\d]{26}\b/,
  /(?:dapi|SK|key-)[a-fA-F\d]{32}(?:-\d)?\b|4b1d(?![a-f\d]{38})[A-Za-z\d]{38}\b|v1\.0-[a-f\d]{24}-[a-f\d]{146}/,
  /pat[A-Za-z\d]{14}\.[a-f\d]{64}|[ps]at\.[\w-]{22}\.\w{24}\.\w{20}|\w{14}\.atlasv1\.[\w=-]{60,}/,
  /[\w~.]{3}\dQ~[\w~.-]{31,}|[A-Za-z\d]{6}_[A-Za-z\d]{29}_mmk|s\.(?=[A-Za-z]{0,23}\d)[A-Za-z\d]{24}(?![\w(.])/,
  /(?:sc|ext|scauth|authress)_\w{5,30}\.\w{4,6}\.acc[_-][\w-]{10,32}\.[\w+/=-]{30,}/,
  /(?:live|test)_(?:pub_[a-f\d]{31}|[a-f\d]{35})\b|\d{15,16}[|%][\w-]{27,}|\d{5,16}:A[\w-]{34}(?![\w-])/,
];

/** A token starts a word, or follows an escape such as `\n` or `%3D`. */
const TOKEN = new RegExp(`(?:(?<![\\w-])|(?<=\\\\[nrt]|%[\\dA-F]{2}))${anyOf(TOKENS)}`, "g");

/** Every token has such a run, so most commands are spared the compiling of the long pattern. */
const LONG_RUN = /[\w+=~-]{13}/;

export const tokenSpans = (text: string): Span[] => [
  ...(text.includes("-----") ? spansOf(text, PRIVATE_KEY) : []),
  ...(LONG_RUN.test(text) ? spansOf(text, TOKEN) : []),
];
