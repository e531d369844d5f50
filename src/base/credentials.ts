// Decides what counts as a credential, and takes it out of what waves prints or stores.
import { dig, digText, isData, mapValues, type Path } from './data';

const SECRET_NAMES = [
  /pass(w|phrase|code|(?![a-z]))|pwd|(?<![a-z])(pw|psk|pat|salt|sig|jwt)(?![a-z])/,
  /secret|token|credential|bearer|cookie|signature|auth(?!or)|authorization/,
  /key$|(api|access|private|license|signing|encryption|master|ssh)[_.-]?key/,
  /^(string)?data$|dsn|connection[_.-]?string|webhook|dockerconfig|kubeconfig/,
];
const SECRET_NAME = new RegExp(SECRET_NAMES.map(({ source }) => source).join('|'), 'i');

/** Whether a key, variable or flag of this name is likely to hold a credential. */
export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name);
}

/** In a map such as `{ name: DB_PASSWORD, value: … }`, one key says what another one holds. */
const NAMING_KEYS = ['name', 'key', 'header', 'path'];
const VALUE_KEYS = /^(value|val|string|array|map|default|content|text)$/;

/** Whether what stands next to `key` in a list or map says that it holds a credential. */
export function isMarkedSecret(container: unknown, key: string | number): boolean {
  if (typeof key === 'string')
    return VALUE_KEYS.test(key) && NAMING_KEYS.some((naming) => isSecretName(digText(container, naming) ?? ''));
  // The argument after a flag such as `--password` is its value.
  const flag = /^-+(.*)/.exec(digText(container, key - 1) ?? '')?.[1] ?? '';
  const isLogin = /^(u|user)$/.test(flag) && /:/.test(digText(container, key) ?? '');
  return isLogin || isSecretName(flag);
}

/** Whether the value at `path` of a document is likely to be a credential. */
export function isSecretAt(document: unknown, path: Path): boolean {
  return path.some(
    (key, depth) => isSecretName(String(key)) || isMarkedSecret(dig(document, ...path.slice(0, depth)), key),
  );
}

/** An error of the YAML reader without the alias or tag that it quotes, which may be a password that lacks quotes. */
export function withoutQuotedSource(reason: string): string {
  return reason.replace(/ [!"].*|(?<=characters|malformed): .*/, '');
}

/** The `@` of `image@sha256:…` does not end a password. */
const DIGEST = /^sha\d+:[\da-f]/;

/** Where the last `@` that can end a password is, or -1. */
function lastSeparator(text: string): number {
  const index = text.lastIndexOf('@');
  return index > 0 && DIGEST.test(text.slice(index + 1)) ? text.lastIndexOf('@', index - 1) : index;
}

/**
 * The length of the `user:password@` at the start of `text`, which is what follows the `://` of a URL.
 * People write passwords without escaping them, so one may hold `/`, `@`, `#` or a space. In doubt, more is taken.
 */
function userInfoLength(text: string): number {
  const [url] = text.split(/[\s"]/, 1);
  const [authority] = url.split(/[/?#]/, 1);
  const hasColon = authority.replace(/\[[\da-f:.]+\]/i, '').includes(':');
  // A name without a dot, followed later by `@host.domain`, is a token that holds a slash.
  const isToken =
    !/[.@]/.test(authority) && /@[a-z\d-]+(\.[a-z\d-]+)*\.[a-z]{2,}([:/]|$)/i.test(url.split(/[?#]/, 1)[0]);
  if (!hasColon && !(isToken && authority !== '')) return authority.lastIndexOf('@') + 1;
  const end = lastSeparator(url);
  const isPassword = /^[^:[]*:(?!\d+\W*$|[{$<])/.test(authority) && !authority.includes('@');
  return (end < 0 && isPassword ? lastSeparator(text.split('\n', 1)[0]) : end) + 1;
}

/** Puts `replacement` in place of the `user:password@` of each URL in a text, and masks secret query parameters. */
function replaceInUrls(text: string, replacement: string): string {
  if (!text.includes('://')) return text;
  const parts = text.split('://');
  const cleaned = parts.map((part, index) => {
    if (index === 0) return part;
    const userInfo = part.slice(0, userInfoLength(part));
    // SSH logs in with a key, so a user such as `git` is not a credential.
    const isSshUser = /ssh$/i.test(parts[index - 1]) && !/^[^@]*:/.test(userInfo);
    const address = part
      .slice(userInfo.length)
      .replace(/(?<=[?&;])([\w.-]+)=[^\s"&;]+/g, (parameter, name) => (isSecretName(name) ? `${name}=***` : parameter));
    return (userInfo === '' || isSshUser ? userInfo : replacement) + address;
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

/** Whether a file has a Secret or a URL with a credential, so that none of its lines should be printed. */
export function fileHoldsCredentials(text: string): boolean {
  return /kind["']?\s*:\s*["']?Secret\b/.test(text) || maskCredentials(text) !== text;
}

const SECRET_SHAPES = [
  // `password: x`. Fewer names count here than before `=`, so that an image such as `oauth2-proxy:v7` is shown.
  /(pass\w{0,20}|pwd|secret|token|key|credentials?|authorization)["']?\s*:/i,
  // `user:password@host` with no scheme, as in the address of a database.
  /(^|[\s="'])[\w.-]+:(?!\/\/)[^\s="']*@(?!sha\d+:)/,
  /(^|\s)(-u|--user)[ =]?[^\s:]+:\S/,
  /\b(Bearer|Basic) [\w+/=.-]{6}|-----BEGIN|LS0tLS1CRUdJTi/,
  // The tokens of GitHub, GitLab, Slack and AWS, and JSON Web Tokens.
  /\b(gh[pousr]_\w{20}|github_pat_|glpat-|xox[abps]-|A[KS]IA[A-Z\d]{16}|eyJ[\w-]{8,}\.)/,
  /hooks\.slack\.com\/|discord(app)?\.com\/api\/webhooks\/|\.webhook\.office\.com\//,
];

/** The names in `NAME=value`, `--name value`, and one-line JSON such as `{"name": "NAME", "value": …}`. */
const ASSIGNED_NAME =
  /(?<![\w.-])([\w.-]+)["']?\s*=|(?<!\S)-+([a-z][\w.-]*)\s+\S|\b(?:name|path)["']?\s*:\s*["']?([\w./-]+)/gi;

/** Whether a single value holds a credential that `maskCredentials` would leave in. */
export function looksSecret(value: string): boolean {
  const text = removeCredentials(value);
  return (
    SECRET_SHAPES.some((shape) => shape.test(text)) ||
    [...text.matchAll(ASSIGNED_NAME)].some(([, variable, flag, field]) => isSecretName(variable ?? flag ?? field))
  );
}
