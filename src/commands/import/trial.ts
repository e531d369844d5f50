// Runs the imported program without writing its output, to see whether it synthesizes and what it gives.

import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { type Data, defined, dig, digText, unlessEmpty } from '../../base/data';
import { InputError } from '../../base/errors';
import { Expression } from '../../model/code';
import { type Finding, objectOf } from '../../model/finding';
import { type Construct, isConstruct, type Program } from '../../model/program';
import { plainScript, statementAt } from '../../output/typescript/statements';
import type { Invocation } from '../../repository/invocation';
import { runApp } from '../../synth/run-app';
import type { Staged } from '../../synth/staging';
import { reportUnexpected } from './compare';

const SCRIPT = 'imported-app.cjs';
/** A position in that script, which the user never sees. */
const POSITION = /^.*imported-app\.cjs:\d+:\d+: /;
const REASON = 'Imported with this error. Correct it, and remove this.';
/** Some rules run only when others find nothing, so suppressing one error may show another. */
const MAX_RUNS = 4;

/** An error that stops synth, and that no construct can suppress. */
export interface Blocker {
  readonly message: string;
  /** Set if waves.yaml can make it a warning. */
  readonly rule?: string;
}

function run(program: Program, output: string, invocation: Invocation): Staged {
  const folder = mkdtempSync(join(tmpdir(), 'waves-import-'));
  try {
    const script = join(folder, SCRIPT);
    writeFileSync(script, plainScript(program));
    return runApp({ app: `"${process.execPath}" "${script}"`, output }, invocation);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** The rules of synth itself say that the output is wrong, so nothing may hide them. */
const isAboutOutput = ({ rule }: Finding): boolean => rule.startsWith('synth/');

const errorsOf = ({ findings }: Staged): Finding[] => findings.filter(({ severity }) => severity === 'error');
const placeOf = ({ rule, file, line }: Finding): string => `${rule} ${file}:${line}`;

function takesSuppress({ class: type, props }: Construct): boolean {
  return (
    type.props !== undefined && type.otherProps === undefined && !type.isStrategy && !(props instanceof Expression)
  );
}

/**
 * The constructs whose `suppress` may hide a finding. One that points at a shared strategy is about a construct that
 * uses the strategy. If it `isRepeated` after that one has suppressed it, it is taken to be about all of them.
 */
function suppressorsOf(finding: Finding, isRepeated: boolean, program: Program): Construct[] {
  const statement = basename(finding.file) === SCRIPT ? statementAt(program, finding.line) : undefined;
  if (!statement || !isConstruct(statement) || isAboutOutput(finding)) return [];
  if (takesSuppress(statement)) return [statement];
  const users = program.statements
    .filter(isConstruct)
    .filter(({ props }) => statement.variable && dig(props, 'strategy') === statement.variable);
  const subject = objectOf(finding);
  const isSubject = ({ expected }: Construct): boolean =>
    `${expected?.kind} ${digText(expected, 'metadata', 'name')}` === subject;
  return isRepeated ? users : users.filter(isSubject);
}

/** Sets or removes the reason for one rule in `suppress`. */
function setSuppression(construct: Construct, rule: string, reason: string | undefined): void {
  const { suppress, ...props } = (construct.props ?? {}) as Data;
  construct.props = defined({ ...props, suppress: unlessEmpty(defined({ ...(suppress as Data), [rule]: reason })) });
}

/** Suppresses each error of synth on the construct that has it, and compares the output with what was imported. */
export function tryProgram(program: Program, output: string, invocation: Invocation): Blocker[] {
  const suppressed: { construct: Construct; finding: Finding }[] = [];
  const suppressNewErrors = (staged: Staged): boolean => {
    const count = suppressed.length;
    const earlier = new Set(suppressed.map(({ finding }) => placeOf(finding)));
    for (const finding of errorsOf(staged)) {
      for (const construct of suppressorsOf(finding, earlier.has(placeOf(finding)), program)) {
        if (dig(construct.props, 'suppress', finding.rule)) continue;
        setSuppression(construct, finding.rule, REASON);
        suppressed.push({ construct, finding });
      }
    }
    return suppressed.length > count;
  };

  let staged: Staged;
  try {
    staged = run(program, output, invocation);
    for (let runs = 1; runs < MAX_RUNS && suppressNewErrors(staged); runs++) staged = run(program, output, invocation);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    // `runApp` names the script only if that has crashed, and Node.js has then printed why.
    const message = error.message.replace(POSITION, '');
    return [{ message: message.includes(SCRIPT) ? 'the app fails with the error that is printed above' : message }];
  }
  const remaining = errorsOf(staged);
  const remainingPlaces = new Set(remaining.map(placeOf));
  for (const { construct, finding } of suppressed) {
    const { rule, message } = finding;
    if (remainingPlaces.has(placeOf(finding))) setSuppression(construct, rule, undefined);
    else program.notes.push(`${construct.id} suppresses an error, which you should correct: ${message} [${rule}]`);
  }
  reportUnexpected(staged.files, program);
  return remaining.map((finding) => ({
    message: `${finding.message} [${finding.rule}]`,
    rule: isAboutOutput(finding) ? undefined : finding.rule,
  }));
}
