// Tells the next step which folder to restore from GitHub's cache, and under which key.
import { cacheFolder, wantsFetch } from './environment.mjs';
import { choice, directoryHash, fail, isFromFork, isPrivileged, setOutput } from './runner.mjs';

try {
  // On pull_request_target the cache belongs to the base branch, so a fork must not fill it.
  if (choice('cache', 'true', 'false') === 'true' && wantsFetch() && !(isFromFork && isPrivileged)) {
    const prefix = `waves-${process.platform}-${directoryHash}-`;
    setOutput('path', cacheFolder());
    setOutput('prefix', prefix);
    setOutput('key', prefix + process.env.GITHUB_SHA);
  }
} catch (error) {
  fail(error.message);
}
