// Compiles and checks an app.

import type { IConstruct } from 'constructs';
import { at } from '../../src/base/position';
import { showProgress } from '../../src/output/progress';
import { currentRequest } from '../../src/synth/handover';
import type { Destination } from '../../src/synth/output-folder';
import { type Staged, stage } from '../../src/synth/staging';
import { compileApp } from './compile';
import type { Declaration } from './declaration';
import { currentInvocation, destinationOfApp, releaseStoreOf } from './environment';
import { withYamlSources } from './include-source';
import { type Pass, whileCompiling } from './pass';
import { explainTypeErrors } from './type-mistakes';

function stageAt(pass: Pass, destination: Destination): Staged {
  if (currentRequest()) showProgress();
  const compileAndCheck = (): Staged => {
    const compiled = withYamlSources(pass, compileApp(pass), destination);
    return stage(releaseStoreOf(pass).addTo(compiled), destination, currentInvocation());
  };
  return whileCompiling(pass.app, () => explainTypeErrors(pass, compileAndCheck));
}

/** Compiles an app, and checks the result together with the other files of its repository. */
export function stageApp(pass: Pass): Staged {
  return stageAt(pass, destinationOfApp(pass));
}

/** Compiles an app, and checks the result alone. */
export function stageAlone(pass: Pass): Staged {
  return stageAt(pass, { ...destinationOfApp(pass), folder: undefined });
}

/** The errors of the validations that the user, or another library, added to the app's constructs. */
export function otherValidationErrors(pass: Pass): string[] {
  const errorsOf = ({ node }: IConstruct): string[] => node.validate().map((error) => `[${node.path}] ${error}`);
  return whileCompiling(pass.app, () => pass.constructs().flatMap(errorsOf));
}

/** Runs the constructs' own validations, as a stock `synth` does, and reports their errors at `declaration`. */
export function reportOtherValidations(pass: Pass, declaration: Declaration): void {
  for (const message of otherValidationErrors(pass)) {
    pass.report({
      rule: 'synth/invalid',
      site: at(declaration),
      message,
      consequence: "That construct's own validation failed.",
      fix: 'correct that construct',
    });
  }
}
