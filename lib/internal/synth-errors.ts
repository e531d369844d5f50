import { InputError, setHiddenProperty } from '../../src/base/errors';
import type { Position } from '../../src/base/position';
import type { Finding } from '../../src/model/finding';
import { findingsText, tally } from '../../src/output/findings-text';
import { framesOnDisk } from '../../src/output/frames';
import { findingJson } from '../../src/output/json-v1';

/** The error of a synth that has at least one finding of severity `error`. */
export class FailedSynth extends InputError {
  constructor(message: string, findings: readonly Finding[], position?: Position) {
    super(message, position);
    setHiddenProperty(this, 'findings', findings.map(findingJson));
  }
}

/** A failed synth whose findings were sent to `waves synth`, which prints them. */
export class ReportedFailedSynth extends FailedSynth {}

export function reportText(findings: readonly Finding[]): string {
  return findingsText(findings, { ...framesOnDisk(), briefInfo: true });
}

export function failureText(findings: readonly Finding[]): string {
  return `${reportText(findings)}${tally(findings)}. Nothing was written.`;
}
