import type { IConstruct } from 'constructs';
import { cached } from '../../src/base/data';
import { InputError } from '../../src/base/errors';
import { type Finding, hasErrors } from '../../src/model/finding';
import { findingsText, tally } from '../../src/output/findings-text';
import { framesOnDisk } from '../../src/output/frames';
import { showProgress } from '../../src/output/progress';
import { currentRequest, sendReply } from '../../src/synth/handover';
import type { Destination } from '../../src/synth/output-folder';
import { type Staged, stage } from '../../src/synth/staging';
import { compileApp } from './compile';
import { withSources } from './include-source';
import { isCompiling, Pass, Role, whileCompiling } from './pass';
import { HOME } from './roles';
import { currentInvocation, destinationOfApp } from './surroundings';
import { FailedCheck } from './uncaught-errors';

function stageAt(pass: Pass, destination: Destination): Staged {
  const invocation = currentInvocation();
  if (currentRequest()) showProgress();
  return whileCompiling(pass.app, () =>
    stage(withSources(pass, compileApp(pass), destination, invocation), destination, invocation),
  );
}

/** Compiles an app, and checks the result among the other files of its repository. */
export function stageApp(pass: Pass): Staged {
  return stageAt(pass, destinationOfApp(pass));
}

/** The same in memory, with no other file in view. */
function stageAlone(pass: Pass): Staged {
  return stageAt(pass, { ...destinationOfApp(pass), folder: undefined });
}

export function reportText(findings: readonly Finding[]): string {
  return findingsText(findings, { ...framesOnDisk(), briefInfo: true });
}

export function failureText(findings: readonly Finding[]): string {
  return `${reportText(findings)}${tally(findings)}. Nothing was written.`;
}

/** On an app that has our validation: the report that it printed last. */
const GUARD = new Role<{ printed?: string }>('guard');

/** cdk8s validates again for each Chart, so the verdict is kept until the app changes. */
const verdict = cached((pass: Pass): string[] => {
  const request = currentRequest();
  // A GitOpsApp answers `waves synth` from its own `synth`. For a stock App this is the only chance.
  if (request && !HOME.of(pass.app)) {
    const staged = stageApp(pass);
    sendReply(request, { staged, stock: true });
    if (hasErrors(staged.findings)) throw new FailedCheck(failureText(staged.findings));
    return [];
  }
  const { findings } = stageAlone(pass);
  if (hasErrors(findings) && request) throw new InputError(failureText(findings));
  if (hasErrors(findings)) return [`\n${failureText(findings)}`];
  const guard = GUARD.of(pass.app) ?? {};
  const report = reportText(findings);
  if (!request && report !== guard.printed) process.stderr.write(report);
  guard.printed = report;
  return [];
});

function validate(app: IConstruct): string[] {
  if (isCompiling(app)) return [];
  // The user's own objects do not tell us when they are added.
  if (Pass.of(app).constructs().length !== app.node.findAll().length) Pass.invalidate(app);
  return verdict(Pass.of(app));
}

/** Makes cdk8s check our objects wherever it validates: in a stock `synth`, `synthYaml` and a Chart's `toJson`. */
export function guardApp({ node: { root } }: IConstruct): void {
  if (GUARD.of(root)) return;
  GUARD.set(root, {});
  root.node.addValidation({ validate: () => validate(root) });
}
