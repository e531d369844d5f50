import { posix } from 'node:path';
import { fail } from '../errors';
import { type Dict, type Functions, fn } from '../values';
import { percentEncode } from './builtin';
import { withPrefix } from './variants';

const clean = (path: string): string => posix.normalize(path).replace(/(?<=.)\/$/, '');

/** The five parts of a URL reference, as RFC 3986 splits them. JavaScript's `URL` would also normalize them. */
const URL_PARTS = /^(?:([A-Za-z][A-Za-z\d+.-]*):)?(?:\/\/([^/?#]*))?([^?#]*)(?:\?([^#]*))?(?:#(.*))?$/s;

function parseUrl(url: string): Dict {
  const [, scheme = '', authority, path = '', query = '', fragment = ''] = URL_PARTS.exec(url) ?? [];
  const hasAuthority = authority !== undefined;
  const userAndHost = authority ?? '';
  const separator = userAndHost.lastIndexOf('@');
  const userinfo = separator < 0 ? '' : userAndHost.slice(0, separator);
  const host = userAndHost.slice(separator + 1);
  const hostname = host.replace(/:\d*$/, '');

  const hasControlCharacter = /\p{Cc}/u.test(url);
  // Only an IPv6 address, which is in brackets, may contain a colon.
  const hasInvalidHost = /^[^[].*:|\s/.test(hostname);
  const hasInvalidScheme = scheme === '' && !hasAuthority && /^[^/]*:/.test(path);
  if (hasControlCharacter || hasInvalidHost || hasInvalidScheme) fail(`${JSON.stringify(url)} is not a URL`);

  // Go calls a URL such as `mailto:me` opaque.
  const isOpaque = scheme !== '' && !hasAuthority && !path.startsWith('/');
  const parts = {
    scheme: scheme.toLowerCase(),
    host,
    hostname: hostname.replace(/^\[|\]$/g, ''),
    query,
    userinfo,
    fragment: decodeURIComponent(fragment),
    path: isOpaque ? '' : decodeURIComponent(path),
    opaque: isOpaque ? path : '',
  };
  return new Map(Object.entries(parts));
}

function joinUrl(parts: Dict): string {
  const part = (key: string): string => {
    const value = parts.get(key) ?? '';
    if (typeof value !== 'string') fail(`${key} must be a string`);
    return value;
  };
  const path = percentEncode(part('path'), /[^\w.~$&+,/:;=@-]/gu);
  const userinfo = part('userinfo');
  const host = part('host');
  const scheme = part('scheme');
  const opaque = part('opaque');
  const query = part('query');
  const fragment = percentEncode(part('fragment'), /[^\w.~$&+,/:;=?@!()*-]/gu);

  let url = scheme ? `${scheme}:` : '';
  if (opaque) {
    url += opaque;
  } else {
    const authority = userinfo ? `${userinfo}@${host}` : host;
    if (authority || (scheme && path)) url += `//${authority}`;
    if (host && path && !path.startsWith('/')) url += '/';
    url += path;
  }
  if (query) url += `?${query}`;
  if (fragment) url += `#${fragment}`;
  return url;
}

function baseOf(path: string): string {
  if (path === '') return '.';
  return posix.basename(path) || '/';
}

function extensionOf(path: string): string {
  const dot = path.lastIndexOf('.');
  return dot > path.lastIndexOf('/') ? path.slice(dot) : '';
}

const PATH_FUNCTIONS: Functions = {
  base: fn('string', baseOf),
  dir: fn('string', (path) => clean(path.slice(0, path.lastIndexOf('/') + 1))),
  clean: fn('string', clean),
  ext: fn('string', extensionOf),
  isAbs: fn('string', (path) => path.startsWith('/')),
};

export const PATHS: Functions = {
  ...PATH_FUNCTIONS,
  // The controller runs on Linux, where `osBase` is the same as `base`, and so on.
  ...withPrefix('os', PATH_FUNCTIONS),
  urlParse: fn('string', parseUrl),
  urlJoin: fn('dict', joinUrl),
};
