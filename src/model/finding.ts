import type { Path } from '../base/data';
import type { Autofix } from '../base/finding';
import type { Position, Site, Source } from '../base/position';
import type { Proposal } from './autofix';

export type Severity = 'error' | 'warning' | 'info';

/** One of several named things that a rule checks at one place, such as a policy. A suppression's reason can name it. */
export interface Topic {
  readonly name: string;
  /** The part of it that the finding is about, such as a key. `NAME/PART` names only that part. */
  readonly part: string;
  /** The names of all such things. */
  readonly allNames: readonly string[];
  /** No other topic has a finding at this place. */
  readonly isAlone: boolean;
}

/** What a check has to say about one place. */
export interface Report {
  readonly site: Site;
  /** It must make sense alone in a log, so it includes the user's names and numbers. */
  readonly message: string;
  /** Defaults to the rule's. */
  readonly consequence?: string;
  /** Defaults to the rule's. */
  readonly fix?: string;
  /** The edit that `lint --fix` may make. Give one only if the report has one right answer. */
  readonly autofix?: Proposal;
  /** Defaults to the rule's. */
  readonly severity?: Severity;
  /** Shown beside the underline. */
  readonly note?: string;
  readonly related?: readonly { readonly site: Site; readonly note: string }[];
  /** Fields whose schema faults this report explains, so that they are not reported again. */
  readonly claims?: readonly Path[];
  /** The document that has those fields, if it is not that of `site`. */
  readonly claimsIn?: Source;
  /** Lets a baseline tell apart several findings of one rule at one place. */
  readonly about?: string;
  /** Keeps a suppression for one topic from hiding another. */
  readonly topic?: Topic;
  /** Findings of one rule at one place with the same key are shown as one, even if their messages differ. */
  readonly causeKey?: string;
  /** Where the cause is, if a finding cannot point there. It counts as the place of the finding for `causeKey`. */
  readonly causePlace?: string;
  /** As for a rule, but for one kind of finding that a later release added to it. */
  readonly onlyWarnsInSynth?: boolean;
  /** Other files and folders that it depends on. Naming one of them on the command line selects the finding. */
  readonly inputs?: readonly string[];
}

/** A report together with its rule. It comes from a check, or from lowering, which turns intent into manifests. */
export interface Problem extends Report {
  readonly rule: string;
  /** Lowering had to leave out a strategy or a selector. No setting or suppression may let such output pass. */
  readonly isFatal?: boolean;
  /** The output does not work because of it, even if it is only a warning. */
  readonly breaksOutput?: boolean;
}

/** The function that lowering calls to report a problem. */
export type Complain = (problem: Problem) => void;

/** One result of `lint`, `synth` or `diff`. `file` is relative to the repository's root. */
export interface Finding extends Position {
  readonly rule: string;
  readonly severity: Severity;
  readonly message: string;
  readonly consequence: string;
  readonly fix: string;
  /** The object and field that it is about. It stays the same when lines move. */
  readonly subject: string;
  readonly note?: string;
  readonly related?: readonly (Position & { readonly note: string })[];
  /** Only `lint` sets these two, after it has tried the proposal of the report. */
  readonly autofix?: Autofix;
  readonly whyNotFixed?: string;
  /** The id of each target whose rendering has the object that it is about. */
  readonly renderedFor?: readonly string[];
  /** These two come from its report. They are only kept until the findings of one cause are merged. */
  readonly causeKey?: string;
  readonly causePlace?: string;
  /** From its report. It is only kept until the suppressions are applied. */
  readonly topic?: Topic;
}

/** Why something cannot be known offline, and what would let us know. */
export interface Unknown {
  readonly reason: string;
  readonly remedy: string;
}

export function hasErrors(findings: readonly Finding[]): boolean {
  return findings.some((finding) => finding.severity === 'error');
}

/** The object that a finding is about, without the field: `Kind name`, or a bundle's file. */
export function objectOf({ subject }: Pick<Finding, 'subject'>): string {
  return subject.split(': ')[0];
}

/** Whether a finding is about an object with such a name. */
export function isAbout(finding: Finding, isWanted: (name: string) => boolean): boolean {
  return objectOf(finding).split(/[ /]/).some(isWanted);
}

export const UNRENDERED: Unknown = {
  reason: 'a kustomization that was not built decides its final form',
  remedy:
    'correct any error in the kustomization, install kustomize, and run `waves fetch`; if the overlay is elsewhere, pipe its output to `waves lint -`',
};

/** Lowers a report's severity to info if it depends on something that waves cannot be sure of. */
export function infoIf(isUnsure: boolean): { severity?: Severity } {
  return isUnsure ? { severity: 'info' } : {};
}
