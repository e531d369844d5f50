// Decides what counts as a credential, and removes it from what waves prints or stores.
import { dig, digText, isData, mapValues, type Path } from './data';

const SECRET_NAMES = [
  /pass(w|phrase|code|(?![a-z]))|pwd|(?<![a-z])(pw|psk|pat|salt|sig|jwt)(?![a-z])/,
  /secret|token|credential|bearer|cookie|signature|auth(?!or)|authorization/,
  /key$|(api|access|private|license|signing|encryption|master|ssh)[_.-]?key/,
  /^(string)?data$|dsn|connection[_.-]?string|webhook|dockerconfig|kubeconfig/,
];
const SECRET_NAME = new RegExp(SECRET_NAMES.map(({ source }) => source).join('|'), 'i');

/** Whether a key, variable or flag of this name is likely to contain a credential. */
export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name);
}

/** Like `isSecretName`, but not for a key that only refers to a credential, or that is the key of a label. */
export function namesCredential(name: string): boolean {
  return isSecretName(name) && !/^key$|(Name|Ref|topologyKey)$/.test(name);
}

/** In a map such as `{ name: DB_PASSWORD, value: … }`, a naming key says what the value key contains. */
const NAMING_KEYS = ['name', 'key', 'header', 'path'];
const VALUE_KEYS = /^(value|val|string|array|map|default|content|text)$/;

/** Whether a neighbouring entry of the list or map shows that the value at `key` is a credential. */
export function isMarkedSecret(container: unknown, key: string | number): boolean {
  if (typeof key === 'string') {
    return VALUE_KEYS.test(key) && NAMING_KEYS.some((namingKey) => isSecretName(digText(container, namingKey) ?? ''));
  }
  // The argument after a flag such as `--password` is its value.
  const previousArgument = digText(container, key - 1) ?? '';
  const argument = digText(container, key) ?? '';
  const flag = /^-+(.*)/.exec(previousArgument)?.[1] ?? '';
  const isLogin = (flag === 'u' || flag === 'user') && argument.includes(':');
  return isLogin || isSecretName(flag);
}

/** Whether the value at `path` of a document is likely to be a credential. */
export function isSecretAt(document: unknown, path: Path): boolean {
  return path.some((key, depth) => {
    if (isSecretName(String(key))) return true;
    const container = dig(document, ...path.slice(0, depth));
    return isMarkedSecret(container, key);
  });
}

/**
 * Removes the alias or tag that an error of the YAML reader quotes.
 * An unquoted password that starts with `*` or `!` is read as an alias or a tag.
 */
export function withoutQuotedSource(reason: string): string {
  return reason.replace(/ [!"].*|(?<=characters|malformed): .*/, '');
}

/** The `@` of `image@sha256:…` does not end a password. */
const DIGEST = /^sha\d+:[\da-f]/;

/** The index of the last `@` that can end a password, or -1. */
function lastSeparator(text: string): number {
  const index = text.lastIndexOf('@');
  const startsDigest = index > 0 && DIGEST.test(text.slice(index + 1));
  return startsDigest ? text.lastIndexOf('@', index - 1) : index;
}

const IPV6_ADDRESS = /\[[\da-f:.]+\]/i;
const AT_AND_HOST_NAME = /@[a-z\d-]+(\.[a-z\d-]+)*\.[a-z]{2,}([:/]|$)/i;
/** A colon that is followed by neither a port number nor a placeholder. */
const COLON_BEFORE_PASSWORD = /^[^:[]*:(?!\d+\W*$|[{$<])/;

/** A first part without a dot, followed later by `@host.domain`, is the start of a token that contains a slash. */
function startsWithToken(url: string, authority: string): boolean {
  if (authority === '' || /[.@]/.test(authority)) return false;
  const [beforeQuery] = url.split(/[?#]/, 1);
  return AT_AND_HOST_NAME.test(beforeQuery);
}

/**
 * The length of the `user:password@` at the start of `text`, which is what follows the `://` of a URL.
 * People write passwords without escaping them, so a password may contain `/`, `@`, `#` or a space.
 * When the end is not certain, this chooses the longer length.
 */
function userInfoLength(text: string): number {
  const [url] = text.split(/[\s"]/, 1);
  const [authority] = url.split(/[/?#]/, 1);
  const hasColon = authority.replace(IPV6_ADDRESS, '').includes(':');
  if (!hasColon && !startsWithToken(url, authority)) return authority.lastIndexOf('@') + 1;

  const separator = lastSeparator(url);
  if (separator >= 0) return separator + 1;

  // A password that contains a space or a quote ends later in the line.
  const startsPassword = COLON_BEFORE_PASSWORD.test(authority) && !authority.includes('@');
  if (!startsPassword) return 0;
  const [line] = text.split('\n', 1);
  return lastSeparator(line) + 1;
}

const QUERY_PARAMETER = /(?<=[?&;])([\w.-]+)=[^\s"&;]+/g;

function maskSecretParameters(address: string): string {
  return address.replace(QUERY_PARAMETER, (parameter, name) => (isSecretName(name) ? `${name}=***` : parameter));
}

/** Replaces the `user:password@` of each URL in a text, and masks secret query parameters. */
function replaceInUrls(text: string, replacement: string): string {
  if (!text.includes('://') || !/[@=]/.test(text)) return text;
  const parts = text.split('://');
  const cleaned = parts.map((part, index) => {
    if (index === 0) return part;
    const userInfo = part.slice(0, userInfoLength(part));
    const address = maskSecretParameters(part.slice(userInfo.length));
    // SSH logs in with a key, so a user such as `git` is not a credential.
    const isSshUser = /ssh$/i.test(parts[index - 1]) && !/^[^@]*:/.test(userInfo);
    if (userInfo === '' || isSshUser) return userInfo + address;
    return replacement + address;
  });
  return cleaned.join('://');
}

/** For messages: `https://bot:secret@host` becomes `https://***@host`, wherever it is in the text. */
export function maskCredentials(text: string): string {
  return replaceInUrls(text, '***@');
}

/** For what is stored or compared: `https://bot:secret@host` becomes `https://host`. */
export function removeCredentials(text: string): string {
  return replaceInUrls(text, '');
}

function mapStrings(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change));
  return isData(value) ? mapValues(value, (item) => mapStrings(item, change)) : value;
}

/** `maskCredentials` for each string in plain data. */
export function maskCredentialsIn<T>(data: T): T {
  return mapStrings(data, maskCredentials) as T;
}

/** `removeCredentials` for each string in plain data. */
export function removeCredentialsIn<T>(data: T): T {
  return mapStrings(data, removeCredentials) as T;
}

/** Whether a file contains a Secret, the makings of one, or a URL with a credential. Then none of its lines is printed. */
export function fileHoldsCredentials(text: string): boolean {
  return (
    /kind["']?\s*:\s*["']?Secret\b|\/stringData\/|secretGenerator[\s\S]*\bliterals\b/.test(text) ||
    maskCredentials(text) !== text
  );
}

/** The starts of credentials that need no name to show what they are. */
const SELF_EVIDENT = [
  // An Authorization header.
  /\b(Bearer|Basic) [\w+/=.-]{6}/,
  // The tokens of GitHub, GitLab, Stripe, Google, Slack and AWS, and JSON Web Tokens.
  /\b(gh[pousr]_\w{20}|github_pat_|glpat-|[sr]k_(live|test)_|AIza[\w-]{30}|xox[abps]-|A[KS]IA[A-Z\d]{16}|eyJ[\w-]{8,}\.)/,
  // Webhooks whose URL is itself the credential.
  /hooks\.slack\.com\/|discord(app)?\.com\/api\/webhooks\/|\.webhook\.office\.com\//,
];

/** `password: x`. This list of names is shorter than `SECRET_NAMES`, so that the image `oauth2-proxy:v7` is shown. */
const SECRET_FIELD = /(pass\w{0,20}|pwd|secret|token|key|credentials?|authorization)["']?\s*:/i;

const SECRET_PATTERNS = [
  // `user:password@host` with no scheme, as in the address of a database.
  /(^|[\s="'])[\w.-]+:(?!\/\/)[^\s="']*@(?!sha\d+:)/,
  // `curl -u user:password`.
  /(^|\s)(-u|--user)[ =]?[^\s:]+:\S/,
  // The password of a database client, as in `mysql -pSECRET` or `sqlcmd -P SECRET`.
  /\b(mysql\w{0,9}|mariadb|sqlcmd|mongo\w{0,9})\b.{0,200}\s-(p\S|P \D)/,
  ...SELF_EVIDENT,
  // A PEM block as text or in base64.
  /-----BEGIN|LS0tLS1CRUdJTi/,
];

/** The names in `NAME=value`, `--name value`, and one-line JSON such as `{"name": "NAME", "value": …}`. */
const ASSIGNED_NAME =
  /(?<![\w.-])([\w.-]+)["']?\s*=|(?<!\S)-+([a-z][\w.-]*)(?=\s+\S)|\b(?:name|path)["']?\s*:\s*["']?([\w./-]+)/gi;

/** Whether a text has a long run of mixed letters and digits, as a generated key does and a word or a commit does not. */
export function looksRandom(text: string): boolean {
  const runs = text.match(/[A-Za-z\d+]{20,}/g) ?? [];
  const changesOfClass = (run: string): number => run.match(/[A-Z]+|[a-z]+|\d+/g)?.length ?? 0;
  return runs.some(
    (run) => [/[a-z]/, /[A-Z]/, /\d/].every((kind) => kind.test(run)) && changesOfClass(run) > run.length * 0.45,
  );
}

/** Whether a single value contains a credential that `maskCredentials` does not mask. */
export function looksSecret(value: string): boolean {
  const text = removeCredentials(value);
  if ([SECRET_FIELD, ...SECRET_PATTERNS].some((pattern) => pattern.test(text))) return true;
  const assignments = [...text.matchAll(ASSIGNED_NAME)];
  return assignments.some(([, variable, flag, field]) => isSecretName(variable ?? flag ?? field));
}

/** The names in `name: value` and `name=value`, where the value is a scalar other than a boolean. */
const SCALAR_FIELD =
  /(?<![\w.-])([\w.-]+)["']?\s*(?::\s+|:(?=["'])|(?<=password|token|secret):|=)(?!true\b|false\b)[^\s{[]/g;

const NAME_FIELD = /\bname["']?\s*:\s*["']?([\w.-]+)/g;
const VALUE_FIELD = /\bvalue["']?\s*:/;

/**
 * Whether a single line of a file should not be printed, although the rest of the file may be.
 * The line before it in `lines` may say what a `value` is, as with `name: DB_PASSWORD`.
 */
export function lineHoldsCredential(line: string, index: number, lines: readonly string[]): boolean {
  if (SECRET_PATTERNS.some((pattern) => pattern.test(line))) return true;
  if ([...line.matchAll(SCALAR_FIELD)].some(([, name]) => namesCredential(name))) return true;
  const names = VALUE_FIELD.test(line) ? [...`${lines[index - 1] ?? ''}\n${line}`.matchAll(NAME_FIELD)] : [];
  return names.some(([, name]) => isSecretName(name));
}

/** `name=value`, `--name value` and `"name": "value"`. After a bare colon, a message usually goes on with its cause. */
const NAMED_VALUE =
  /((?<![\w.-])([\w.-]+)=|(?<!\S)--([\w.-]+) +(?!-)|"([\w.-]+)\\?": ?)(\\?"[^"]*"|'[^']*'|[^\s"',;{[][^\s"',;]*)/g;
const SELF_EVIDENT_VALUE = new RegExp(`(?:${SELF_EVIDENT.map(({ source }) => source).join('|')})[^\\s"',;]*`, 'g');

function maskNamedValues(text: string): string {
  return text.replace(NAMED_VALUE, (_, start, variable, flag, field, value) => {
    // The value of a flag such as `--set` is itself an assignment.
    return start + (namesCredential(variable ?? flag ?? field) ? '***' : maskNamedValues(value));
  });
}

/** For a message of another program, which may repeat a command line or a request. It masks more than URLs. */
export function maskCredentialsInMessage(text: string): string {
  // In "Basic authentication failed", the second word is not a token.
  const mask = (found: string): string => (/^\w+ [a-z]+\W?$/.test(found) ? found : '***');
  return maskNamedValues(maskCredentials(text).replace(SELF_EVIDENT_VALUE, mask));
}
