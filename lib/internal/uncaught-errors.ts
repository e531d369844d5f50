import { InputError } from '../../src/base/errors';
import { currentRequest, sendReply } from '../../src/synth/handover';
import { userFrame } from './declaration';

/** The report of a failed check. Under `waves synth` the command has been given the findings already. */
export class FailedCheck extends InputError {}

/** cdk8s throws this for an ApiObject whose scope is the app itself. */
function withoutChart({ message, stack = '' }: Error): InputError | undefined {
  if (!String(message).startsWith('cannot find a parent chart')) return undefined;
  return new InputError(
    "this object must be inside a Chart, an AppOfApps or a FleetBundle; pass one as its scope, such as `new Chart(app, 'apps')`",
    userFrame(stack),
  );
}

/**
 * Under `waves synth`, hands an error of ours that the app does not catch to the command, so that Node prints no stack.
 * By then every `catch` and `finally` of the app has run.
 */
function handOverUncaughtErrors(): void {
  const request = currentRequest();
  if (!request) return;
  process.on('uncaughtExceptionMonitor', (thrown) => {
    const error = (thrown instanceof Error && withoutChart(thrown)) || thrown;
    if (!(error instanceof InputError) || process.listenerCount('uncaughtException') > 0) return;
    if (error instanceof FailedCheck) process.exit(1);
    sendReply(request, { error: error.message });
    process.exit(2);
  });
}

handOverUncaughtErrors();
