import { posix } from 'node:path';
import { fail } from '../errors';
import { type Dict, type Functions, fn } from '../values';
import { percentEncode } from './builtin';

const clean = (path: string): string => posix.normalize(path).replace(/(?<=.)\/$/, '');

/** The five parts of a URL reference, as RFC 3986 cuts them. JavaScript's `URL` would also normalize them. */
const URL_PARTS = /^(?:([A-Za-z][A-Za-z\d+.-]*):)?(?:\/\/([^/?#]*))?([^?#]*)(?:\?([^#]*))?(?:#(.*))?$/s;

function parseUrl(url: string): Dict {
  const [, scheme = '', authority, path = '', query = '', fragment = ''] = URL_PARTS.exec(url) ?? [];
  const host = authority?.slice(authority.lastIndexOf('@') + 1) ?? '';
  const hostname = host.replace(/:\d*$/, '');
  if (
    /\p{Cc}/u.test(url) ||
    /^[^[].*:|\s/.test(hostname) ||
    (!scheme && authority === undefined && /^[^/]*:/.test(path))
  )
    fail(`${JSON.stringify(url)} is no URL`);
  const opaque = scheme !== '' && authority === undefined && !path.startsWith('/');
  const userinfo = authority?.slice(0, Math.max(0, authority.lastIndexOf('@'))) ?? '';
  const parts = {
    scheme: scheme.toLowerCase(),
    host,
    hostname: hostname.replace(/^\[|\]$/g, ''),
    query,
    userinfo,
    fragment: decodeURIComponent(fragment),
  };
  return new Map(
    Object.entries({ ...parts, path: opaque ? '' : decodeURIComponent(path), opaque: opaque ? path : '' }),
  );
}

function joinUrl(parts: Dict): string {
  const part = (key: string, before = '', after = ''): string => {
    const value = parts.get(key) ?? '';
    if (typeof value !== 'string') fail(`${key} must be a string`);
    return value && before + value + after;
  };
  const path = percentEncode(part('path'), /[^\w.~$&+,/:;=@-]/gu);
  const authority = part('userinfo', '', '@') + part('host');
  const hierarchy = `${authority || (part('scheme') && path) ? '//' : ''}${authority}${part('host') && /^[^/]/.test(path) ? '/' : ''}${path}`;
  return (
    part('scheme', '', ':') +
    (part('opaque') || hierarchy) +
    part('query', '?') +
    part('fragment', '#').replace(/(?<=#).*/s, (text) => percentEncode(text, /[^\w.~$&+,/:;=?@!()*-]/gu))
  );
}

const PATH: Functions = {
  base: fn('string', (path) => posix.basename(path) || (path === '' ? '.' : '/')),
  dir: fn('string', (path) => clean(path.slice(0, path.lastIndexOf('/') + 1))),
  clean: fn('string', clean),
  ext: fn('string', (path) => (path.lastIndexOf('.') > path.lastIndexOf('/') ? path.slice(path.lastIndexOf('.')) : '')),
  isAbs: fn('string', (path) => path.startsWith('/')),
};

export const PATHS: Functions = {
  ...PATH,
  // The controller runs on Linux, where these are the same.
  ...Object.fromEntries(
    Object.entries(PATH).map(([name, callable]) => [`os${name[0].toUpperCase()}${name.slice(1)}`, callable]),
  ),
  urlParse: fn('string', parseUrl),
  urlJoin: fn('dict', joinUrl),
};
