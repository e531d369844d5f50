// Finds the user's helm and kustomize, and says in which environment they run.
import { spawnSync } from 'node:child_process';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { remember } from '../base/data';
import { LIMITS } from '../base/limits';
import type { Tool } from '../model/job';

/** What a program needs in order to start, also through a version manager such as asdf or mise. */
const PASSED_VARIABLES = /^(PATH|PATHEXT|HOME|USERPROFILE|SYSTEMROOT|(ASDF|MISE|AQUA|XDG)_\w+)$/i;

/**
 * The environment of a render. It has none of the user's credentials, clusters, Helm repositories or plugins.
 * `home` is a folder that does not exist yet.
 */
export function closedEnvironment(home: string): NodeJS.ProcessEnv {
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => PASSED_VARIABLES.test(name))),
    HELM_CONFIG_HOME: join(home, 'config'),
    HELM_CACHE_HOME: join(home, 'cache'),
    HELM_DATA_HOME: join(home, 'data'),
    KUBECONFIG: join(home, 'no-cluster'),
    GIT_ALLOW_PROTOCOL: 'none',
    // Most runs are short and small, and several run at once. Without garbage collection they need a third less time.
    GOGC: 'off',
    GOMEMLIMIT: '256MiB',
    GOMAXPROCS: '1',
  };
}

const versions = new Map<string, string | undefined>();

/** What a tool says about its version, or undefined if it cannot be run. */
export function versionOf(tool: Tool): string | undefined {
  return remember(versions, `${tool} ${process.env.PATH}`, () => {
    const { status, stdout } = spawnSync(tool, ['version'], {
      // A render runs in a temporary folder, and a version manager may choose a version by folder.
      cwd: tmpdir(),
      env: closedEnvironment(join(tmpdir(), `waves-${process.pid}`)),
      encoding: 'utf8',
      timeout: LIMITS.renderSeconds * 1000,
    });
    return status === 0 ? stdout : undefined;
  });
}
