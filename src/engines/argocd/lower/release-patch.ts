// The `templatePatch` of a set with releases, which picks the release of each Application.

import { isData, sorted, unique } from '../../../base/data';
import type { Labels, LabelSelectorRequirement as Requirement } from '../../../kube/types';
import type { StepRecord } from '../../../model/release-record';
import { releasesInStep } from '../../../model/release-tracks';
import type { DeclaredStep } from '../../../model/strategy';
import { capture } from '../../../template/capture';
import { type FrozenSource, RELEASE_ANNOTATION } from '../frozen-source';
import { goString } from '../parameters';

/** What the Applications of a set, or of one component, run. */
export interface Assignments {
  /** One for each step. */
  readonly steps: readonly StepRecord[];
  /** The names of the held Applications, by their release. */
  readonly held: ReadonlyMap<string, readonly string[]>;
  /** Every release that these name. */
  readonly sources: ReadonlyMap<string, FrozenSource>;
}

export function releasesInUse({ steps, held }: Omit<Assignments, 'sources'>): string[] {
  return sorted(unique([...steps.flatMap(releasesInStep), ...held.keys()]));
}

/** Collects the lines of a template. They print nothing unless they are added with `print`. */
export class PatchWriter {
  private readonly lines: string[] = [];
  private variables = 0;

  action(text: string, depth = 0): void {
    this.lines.push(`${'  '.repeat(depth)}{{- ${text} }}`);
  }

  print(text: string): void {
    this.lines.push(text);
  }

  /** A pipeline that gives what one of the user's templates prints. */
  valueOf(template: string): string {
    const { setup, pipeline } = capture(template, `$text${++this.variables}`);
    if (setup) this.lines.push(setup);
    return pipeline;
  }

  /** `if`, `else if` and `else`. The last case needs no condition, so every Application takes one of the branches. */
  choose<T>(
    cases: readonly T[],
    depth: number,
    conditionOf: (item: T) => string,
    write: (item: T, depth: number) => void,
  ): void {
    if (cases.length === 1) {
      write(cases[0], depth);
      return;
    }
    for (const [index, item] of cases.entries()) {
      const keyword = index === 0 ? 'if' : 'else if';
      this.action(index === cases.length - 1 ? 'else' : `${keyword} ${conditionOf(item)}`, depth);
      write(item, depth + 1);
    }
    this.action('end', depth);
  }

  text(): string {
    return `${this.lines.join('\n')}\n`;
  }
}

/** The parts of the template that say which Application is being made. */
export interface Identity {
  readonly name: string;
  readonly labels: Labels;
}

/** Declares the variables that `writeChoice` needs, and returns a function that gives the condition of a step. */
export function writeVariables(
  writer: PatchWriter,
  { name, labels }: Identity,
  steps: readonly DeclaredStep[],
): (step: DeclaredStep) => string {
  writer.action('$release := ""');
  writer.action(`$nameOnALine := ${writer.valueOf(`\n${name}\n`)}`);
  const keys = unique(steps.slice(0, -1).flatMap(({ requirements }) => requirements.map(({ key }) => key)));
  const variableOf = (key: string): string => `$label${keys.indexOf(key) + 1}`;
  for (const key of keys) writer.action(`${variableOf(key)} := ${writer.valueOf(labels[key] ?? '')}`);
  const test = ({ key, operator, values = [] }: Requirement): string => {
    const isListed = `eq ${variableOf(key)} ${values.map(goString).join(' ')}`;
    return operator === 'In' ? isListed : `not (${isListed})`;
  };
  return ({ requirements }) => {
    const tests = requirements.map(test);
    return tests.length > 1 ? `and ${tests.map((one) => `(${one})`).join(' ')}` : (tests[0] ?? 'true');
  };
}

/** With one name on each line, a promotion adds lines and changes none. */
function writeExceptions(
  writer: PatchWriter,
  namesByRelease: ReadonlyMap<string, readonly string[]>,
  depth: number,
): void {
  for (const [release, names] of namesByRelease) {
    writer.action(`if contains $nameOnALine \`\n${sorted(names).join('\n')}\n\``, depth);
    writer.action(`$release = ${goString(release)}`, depth + 1);
    writer.action('end', depth);
  }
}

function namesByRelease({ batches = [] }: StepRecord): Map<string, string[]> {
  const releases = sorted(unique(batches.map(({ release }) => release)));
  return new Map(
    releases.map((name) => [name, batches.flatMap(({ release, targets }) => (release === name ? targets : []))]),
  );
}

/** Sets `$release`. A batch counts only in its own step, so a cluster that moves to a later step cannot pass its gate. */
export function writeChoice(
  writer: PatchWriter,
  conditions: readonly string[],
  { steps, held }: Assignments,
  depth: number,
): void {
  writer.choose(
    [...steps.entries()],
    depth,
    ([index]) => conditions[index],
    ([, step], inner) => {
      writer.action(`$release = ${goString(step.release)}`, inner);
      writeExceptions(writer, namesByRelease(step), inner);
    },
  );
  writeExceptions(writer, held, depth);
}

/** JSON in which each template has become an action. The patch is parsed after it is rendered, so this quotes last. */
function templatedJson(writer: PatchWriter, value: unknown, indent = ''): string {
  if (typeof value === 'string' && value.includes('{{')) return `{{ ${writer.valueOf(value)} | toJson }}`;
  const inner = `${indent}  `;
  const block = (open: string, items: string[], close: string): string =>
    items.length === 0 ? open + close : `${open}\n${inner}${items.join(`,\n${inner}`)}\n${indent}${close}`;
  const child = (item: unknown): string => templatedJson(writer, item, inner);
  if (Array.isArray(value)) return block('[', value.map(child), ']');
  if (!isData(value)) return JSON.stringify(value) ?? 'null';
  const keys = sorted(Object.keys(value)).filter((key) => value[key] !== undefined);
  return block(
    '{',
    keys.map((key) => `${child(key)}: ${child(value[key])}`),
    '}',
  );
}

/** The whole patch of a set that is not a stack. */
export function setPatch(identity: Identity, steps: readonly DeclaredStep[], assignments: Assignments): string {
  const writer = new PatchWriter();
  const conditions = steps.slice(0, -1).map(writeVariables(writer, identity, steps));
  writeChoice(writer, conditions, assignments, 0);
  writer.choose(
    [...assignments.sources],
    0,
    ([release]) => `eq $release ${goString(release)}`,
    ([release, spec]) => {
      const metadata = { annotations: { [RELEASE_ANNOTATION]: release } };
      writer.print(templatedJson(writer, { metadata, spec }));
    },
  );
  return writer.text();
}
