import type { Remote } from '../../model/checkout';

/** A folder or file in another repository, or a file on a web server. */
export interface RemotePath {
  readonly remote: Remote;
  readonly path: string;
}

const GIT_ADDRESS = /^(git::)?((https?|ssh):\/\/|[a-z][\w-]*@[\w.-]+[:/]|github\.com[:/])/i;

/** Whether kustomize would use the network for an entry. */
export function isRemote(entry: string): boolean {
  return GIT_ADDRESS.test(entry);
}

/** Where the repository ends and the path within it starts. Without a mark, a repository is `OWNER/NAME`. */
const SEPARATORS = [
  /^(.*\/_git\/[^/]+)\/*(.*)$/,
  /^(.*?)\/\/(.*)$/,
  /^(.*?\.git)(?:\/(.*))?$/,
  /^([^/]+\/[^/]+)\/?(.*)$/,
];

/** The repository that a remote base is in, or undefined if the entry is the URL of one file. */
export function remoteBase(entry: string): RemotePath | undefined {
  const [address, query = ''] = entry.replace(/^git::/i, '').split('?');
  const parameters = new URLSearchParams(query);
  const revision = parameters.get('ref') ?? parameters.get('version');
  const [, host, rest] = /^(\w+:\/\/[^/]+\/|[^/:]+[/:])(.*)$/.exec(address) ?? [];
  // Kustomize first tries to download such a URL as a file, which works only if it is not a page of a Git server.
  const isFile =
    /^https?:/i.test(address) && revision === null && /\.(ya?ml|json)$|\/releases\/|^https:\/\/raw\./i.test(address);
  const match = SEPARATORS.map((separator) => separator.exec(rest ?? '')).find(Boolean);
  if (isFile || !match) return undefined;
  const start = /^github\.com/i.test(host) ? 'https://github.com/' : host;
  return { remote: { type: 'git', url: start + match[1], revision: revision || 'HEAD' }, path: match[2] ?? '' };
}
