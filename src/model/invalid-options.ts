import type { Site } from '../base/position';
import type { Complain } from './finding';

/** Reports a mistake in the options of a construct. `message` follows the construct's name, as in "has no source". */
export type ReportInvalid = (message: string, fix: string) => void;

export function invalidOptionsReporter(context: { readonly site: Site; readonly complain: Complain }): ReportInvalid {
  const { site, complain } = context;
  return (message, fix) => complain({ rule: 'synth/invalid', site, message: `${site.source.subject} ${message}`, fix });
}
