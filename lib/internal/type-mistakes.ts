// Reports props that have the wrong type. Such a prop is a warning if the app can still be lowered, and else an error.

import type { IConstruct } from 'constructs';
import { isData } from '../../src/base/data';
import { at, type Site } from '../../src/base/position';
import { pathText } from '../../src/base/text';
import { toFindings } from '../../src/lint/findings';
import type { Problem } from '../../src/model/finding';
import type { Declaration } from './declaration';
import { type Pass, Role } from './pass';
import { mapWith, type Shape, type TypeMistake } from './shapes';
import { FailedSynth, failureText } from './synth-errors';

interface RecordedMistake extends TypeMistake {
  readonly declaration: Declaration;
}

const TYPE_MISTAKES = new Role<RecordedMistake[]>('type-mistakes');

/** Text is not quoted, because a value in the wrong place may be a credential. */
function describe({ found, expected }: TypeMistake): string {
  if (Array.isArray(found)) return 'a list';
  if (isData(found)) return 'a map';
  if (typeof found === 'function') return 'a function';
  if (typeof found === 'string') return expected.startsWith("'") ? 'other text' : 'text';
  return String(found);
}

function fieldOf({ path }: TypeMistake): string {
  return path.length > 0 ? pathText(path) : 'the props';
}

/** `subject` names what has the mistake. */
export function mistakeText(mistake: TypeMistake, subject: string): string {
  return `${fieldOf(mistake)} of ${subject} must be ${mistake.expected}, and is ${describe(mistake)}`;
}

export function typeWarning(mistake: TypeMistake, subject: string, site: Site): Problem {
  return {
    rule: 'synth/invalid',
    severity: 'warning',
    site,
    message: mistakeText(mistake, subject),
    about: fieldOf(mistake),
    consequence: 'The value does not have the effect that was meant.',
    fix: `make it ${mistake.expected}`,
  };
}

function warningFor(mistake: RecordedMistake): Problem {
  return typeWarning(mistake, mistake.declaration.subject, at(mistake.declaration));
}

/** Remembers which of `props` do not have their shape, so that synth can report them. */
export function checkTypes(construct: IConstruct, declaration: Declaration, props: unknown, shape: Shape): void {
  for (const mistake of shape(props, [])) {
    const recorded = TYPE_MISTAKES.of(construct) ?? TYPE_MISTAKES.set(construct, []);
    recorded.push({ ...mistake, declaration });
  }
}

/** Throws if one of `fields` does not have its shape. This is for the props that a constructor itself must read. */
export function requireTypes(declaration: Declaration, props: object, fields: Readonly<Record<string, Shape>>): void {
  const mistakes = mapWith(fields)({ ...props }, []).map((mistake) => ({ ...mistake, declaration }));
  if (mistakes.length > 0) throw errorFor(mistakes);
}

function errorFor(mistakes: readonly RecordedMistake[]): FailedSynth {
  const problems = mistakes.map((mistake): Problem => ({ ...warningFor(mistake), severity: 'error' }));
  const findings = toFindings(problems, {});
  return new FailedSynth(failureText(findings), findings);
}

export function warnAboutTypeMistakes(pass: Pass): void {
  for (const mistake of pass.all(TYPE_MISTAKES).flat()) {
    if (!mistake.isQuiet) pass.report(warningFor(mistake));
  }
}

/** Runs `lower`. If it fails with a TypeError and some props have the wrong type, this reports those props instead. */
export function explainTypeErrors<T>(pass: Pass, lower: () => T): T {
  try {
    return lower();
  } catch (error) {
    const mistakes = pass.all(TYPE_MISTAKES).flat();
    // The test uses the name, because a test runner may create errors in another realm.
    const isTypeError = isData(error) && error.name === 'TypeError';
    throw isTypeError && mistakes.length > 0 ? errorFor(mistakes) : error;
  }
}
