// Turns the URL of a Git remote into the addresses at which a browser shows the repository.
import { removeCredentials } from '../base/credentials';

export interface Forge {
  /** The path of the repository on its host, such as `acme/deploy`. */
  readonly name: string;
  /** It is absent if only the user's SSH settings know the host. */
  readonly pages?: {
    readonly home: string;
    commit(commit: string): string;
    file(commit: string, file: string, line?: number): string;
  };
}

const WITH_SCHEME =
  /^(?<scheme>https?|ssh|git|git\+ssh):\/\/(?:[^/]*@)?(?<host>[\w.-]+)(?<port>:\d+)?\/(?<path>[^?#]+)([?#][^@]*)?$/i;
const LIKE_SCP = /^(?:[^/@]*@)?(?<host>[\w.-]{2,}):(?!\/\/)\/?(?<path>.+)$/;
/** Anything else in a path may be what is left of a credential. */
const PLAIN_PATH = /^[\w.~%/ -]+$/;
/** The hosts that the large forges keep for SSH alone. */
const SSH_HOST = /^(?:alt)?ssh\.(?=github\.com$|gitlab\.com$|bitbucket\.org$|dev\.azure\.com$)/;
const AZURE = /^dev\.azure\.com$|\.visualstudio\.com$/;

/** Most forges understand GitHub's addresses. */
const GITHUB_LAYOUT = { commit: 'commit', file: 'blob', line: '#L' };
const OTHER_LAYOUTS = [
  { host: /gitlab/, commit: '-/commit', file: '-/blob', line: '#L' },
  { host: /^bitbucket\.org$/, commit: 'commits', file: 'src', line: '#lines-' },
  { host: /codeberg|gitea|forgejo/, commit: 'commit', file: 'src/commit', line: '#L' },
];

function pagesAt(home: string, host: string): Forge['pages'] {
  const layout = OTHER_LAYOUTS.find((other) => other.host.test(host)) ?? GITHUB_LAYOUT;
  return {
    home,
    commit: (commit) => `${home}/${layout.commit}/${commit}`,
    file(commit, file, line) {
      const path = file.split('/').map(encodeURIComponent).join('/');
      if (!AZURE.test(host)) return `${home}/${layout.file}/${commit}/${path}${line ? layout.line + line : ''}`;
      const lines = line ? `&line=${line}&lineEnd=${line + 1}&lineStartColumn=1&lineEndColumn=1` : '';
      return `${home}?path=/${path}&version=GC${commit}${lines}`;
    },
  };
}

/** It is undefined for a remote that is a folder. Nothing in the result comes from the URL's user or password. */
export function forgeOf(remote: string): Forge | undefined {
  const url = removeCredentials(remote.trim());
  const parts = (WITH_SCHEME.exec(url) ?? LIKE_SCP.exec(url))?.groups;
  if (!parts || !PLAIN_PATH.test(parts.path)) return undefined;
  const { scheme = 'ssh', port = '' } = parts;
  const host = parts.host.toLowerCase().replace(SSH_HOST, '');
  const path = parts.path.replace(/(\.git)?\/*$/, '');
  const name = AZURE.test(host) ? path.replace(/^v3\/(.+)\/([^/]+)$/, '$1/_git/$2') : path;
  const isWeb = /^https?$/i.test(scheme);
  // An alias such as `work` or `github.com-work` does not end in a top-level domain.
  if (!isWeb && !/\.[a-z]{2,}$/.test(host)) return { name };
  const site = isWeb ? `${scheme.toLowerCase()}://${host}${port}` : `https://${host}`;
  return { name, pages: pagesAt(`${site}/${name}`, host) };
}
