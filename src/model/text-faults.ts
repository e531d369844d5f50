import type { Site } from '../base/position';
import { below, keyOf } from '../base/position';
import { quote } from '../base/text';
import { labelKeyFault, labelValueFault } from '../kube/names';
import type { Labels } from '../kube/types';
import type { Report } from './finding';

// Reports for `schema/invalid` on names, labels and other text that has a fixed form.

/** Returns the end of a sentence that says what is wrong with a text, or undefined if it is valid. */
type TextCheck = (text: string) => string | undefined;

/** `what` is the text's name in a sentence, such as "namespace". */
export function* invalidText(site: Site, what: string, text: string | undefined, faultOf: TextCheck): Iterable<Report> {
  const fault = text === undefined ? undefined : faultOf(text);
  if (fault) yield { site, message: `the ${what} ${quote(text)} ${fault}`, fix: `choose another ${what}` };
}

export function* invalidLabels(site: Site, labels: Labels = {}): Iterable<Report> {
  for (const [key, value] of Object.entries(labels)) {
    yield* invalidText(keyOf(below(site, key)), 'label key', key, labelKeyFault);
    yield* invalidText(below(site, key), 'label value', value, labelValueFault);
  }
}
