// The environment that waves runs in. For a pull request from a fork, it has none of the job's credentials.
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { choice, isFromFork, isPrivileged, temporaryFolder, workspace } from './runner.mjs';

const HARMLESS = /^(PATH|CI|LANG|LC_\w+|TZ|TMPDIR|NO_COLOR|NODE_EXTRA_CA_CERTS|SSL_CERT_\w+|WAVES_RENDER_TIMEOUT)$/;
const PROXY = /^(https?|no)_proxy$/i;

/** A fork does not get the runner's own cache, which may have private charts and repositories. */
export function cacheFolder() {
  const { WAVES_CACHE_DIR, XDG_CACHE_HOME, RUNNER_TEMP } = process.env;
  if (isFromFork) return join(RUNNER_TEMP, 'waves-fork-cache');
  return resolve(WAVES_CACHE_DIR || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'waves'));
}

/** By default, a stranger's manifests do not get to choose the hosts that a privileged job contacts. */
export function wantsFetch() {
  const mode = choice('fetch', 'auto', 'true', 'false');
  return mode === 'auto' ? !(isFromFork && isPrivileged) : mode === 'true';
}

function withoutCredentials() {
  const isKept = ([name, value]) => HARMLESS.test(name) || (PROXY.test(name) && !value.includes('@'));
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(isKept)),
    // The logins of helm, Docker and Git are in the home folder. SSH finds its keys without this variable.
    HOME: temporaryFolder(),
    GIT_SSH_COMMAND: 'false',
    GIT_CONFIG_NOSYSTEM: '1',
    // A job in a container may need this, and it would otherwise come from the home folder.
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: 'safe.directory',
    GIT_CONFIG_VALUE_0: workspace,
    WAVES_UNTRUSTED: '1',
  };
}

/** `toolFolders` come first on PATH. */
export function environmentForWaves(toolFolders) {
  const inherited = isFromFork ? withoutCredentials() : process.env;
  return { ...inherited, PATH: [...toolFolders, inherited.PATH].join(delimiter), WAVES_CACHE_DIR: cacheFolder() };
}
