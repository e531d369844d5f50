import { resolve } from 'node:path';
import type { App } from 'cdk8s';
import type { IConstruct } from 'constructs';
import { framesFrom } from '../../src/compile/frames';
import { currentRequest, sendReply } from '../../src/compile/handover';
import { type Destination, destinationOf } from '../../src/compile/output-folder';
import { type Staged, stage } from '../../src/compile/staging';
import { cached } from '../../src/core/data';
import { type Finding, hasErrors } from '../../src/core/finding';
import { InputError } from '../../src/core/position';
import { findingsText, tally } from '../../src/output/findings-text';
import { showProgress } from '../../src/output/progress';
import { realPath } from '../../src/repository/disk';
import { compileApp } from './compile';
import { abort } from './declaration';
import { withSources } from './include-source';
import { Pass, Role } from './pass';

/** Where an app's output will stand. Under `waves synth` its own `outdir` is a temporary folder. */
export function destinationFor(outdir: string): Destination {
  const request = currentRequest();
  const own =
    request && (!request.isDefault || outdir === process.env.CDK8S_OUTDIR) ? request.output : realPath(resolve(outdir));
  return destinationOf(own, request ?? {});
}

/** The app that is being compiled, while cdk8s may call its validations again. */
const compiling = new WeakSet<IConstruct>();

export const stageApp = cached((pass: Pass): Staged => {
  compiling.add(pass.app);
  if (currentRequest()) showProgress();
  try {
    const [destination, invocation] = [destinationFor((pass.app as App).outdir), currentRequest() ?? {}];
    return stage(withSources(pass, compileApp(pass), destination, invocation), destination, invocation);
  } catch (error) {
    if (error instanceof InputError) abort(error);
    throw error;
  } finally {
    compiling.delete(pass.app);
  }
});

export function reportText(findings: readonly Finding[]): string {
  return findingsText(findings, { ...framesFrom(), briefInfo: true });
}

export function failureText(findings: readonly Finding[]): string {
  return `${reportText(findings)}${tally(findings)}. Nothing was written.`;
}

/** Set on an app whose manifests are checked already. */
export const GUARDED = new Role<true>('guarded');

/** cdk8s validates again for each Chart, so the verdict is kept until the app changes. */
const verdict = cached((pass: Pass): string[] => {
  const staged = stageApp(pass);
  const request = currentRequest();
  if (request) sendReply(request, { staged, stock: true });
  if (request && hasErrors(staged.findings)) process.exit(1);
  if (hasErrors(staged.findings)) return [`\n${failureText(staged.findings)}`];
  if (!request) process.stderr.write(reportText(staged.findings));
  return [];
});

/** Makes a stock `App` check our objects too. */
export function guardStockApp({ node: { root } }: IConstruct): void {
  if (GUARDED.of(root)) return;
  GUARDED.set(root, true);
  root.node.addValidation({ validate: () => (compiling.has(root) ? [] : verdict(Pass.of(root))) });
}
