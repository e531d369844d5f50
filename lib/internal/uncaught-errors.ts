import { InputError } from '../../src/base/errors';
import { currentRequest, sendReply } from '../../src/synth/handover';
import { userFrame } from './declaration';
import { ReportedFailedSynth } from './synth-errors';

/** Replaces the error that cdk8s throws for an ApiObject outside any Chart with one that names the user's line. */
function withPosition(thrown: unknown): unknown {
  if (!(thrown instanceof Error)) return thrown;
  // The error comes from cdk8s, and only its message identifies it.
  if (!String(thrown.message).startsWith('cannot find a parent chart')) return thrown;
  return new InputError(
    "this object must be inside a Chart, an AppOfApps or a FleetBundle; pass one as its scope, such as `new Chart(app, 'apps')`",
    userFrame(thrown.stack ?? ''),
  );
}

/**
 * Under `waves synth`, sends an uncaught error of waves to the command, so that Node prints no stack.
 * Every `catch` and `finally` of the app has run by then.
 */
function forwardUncaughtErrors(): void {
  const request = currentRequest();
  if (!request) return;
  process.on('uncaughtExceptionMonitor', (thrown) => {
    const error = withPosition(thrown);
    const appHasHandler = process.listenerCount('uncaughtException') > 0;
    if (!(error instanceof InputError) || appHasHandler) return;
    if (error instanceof ReportedFailedSynth) process.exit(1);
    sendReply(request, { error: error.message });
    process.exit(2);
  });
}

forwardUncaughtErrors();
