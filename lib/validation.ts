import { resolve } from 'node:path';
import { locate } from '../src/repository/open';
import { type LintOptions, lint } from './analyse';

/** The part of cdk8s-cli's `ValidationContext` that the plugin uses. */
export interface ValidationContext {
  readonly manifests: readonly string[];
  readonly report: {
    addViolation(violation: {
      ruleName: string;
      recommendation: string;
      fix: string;
      violatingResources: { resourceName: string; locations: string[]; manifestPath: string }[];
    }): void;
    submit(status: 'success' | 'failure'): void;
  };
}

export interface WavesValidationProps extends Pick<LintOptions, 'inventory' | 'repos' | 'baseline'> {
  /**
   * Fails on more warnings than this.
   * @default any number passes
   */
  readonly maxWarnings?: number;
}

/** A plugin for `validations` in cdk8s.yaml, which lints the output of any cdk8s app. */
export class WavesValidation {
  readonly #props: WavesValidationProps;

  constructor(props: WavesValidationProps = {}) {
    this.#props = props;
  }

  async validate({ manifests, report }: ValidationContext): Promise<void> {
    const findings =
      manifests.length === 0
        ? []
        : lint({ ...this.#props, paths: manifests }).findings.filter(({ severity }) => severity !== 'info');
    const { root } = locate(manifests, {});
    for (const { rule, severity, message, consequence, fix, subject, file, line, column } of findings) {
      const resource = {
        resourceName: subject.split(': ')[0].replace(/^\w+ /, ''),
        locations: [`line ${line}, column ${column}`],
        manifestPath: resolve(root, file),
      };
      report.addViolation({
        ruleName: rule,
        recommendation: `${severity}: ${message}. ${consequence}`,
        fix,
        violatingResources: [resource],
      });
    }
    const { maxWarnings = findings.length } = this.#props;
    report.submit(
      findings.some(({ severity }) => severity === 'error') || findings.length > maxWarnings ? 'failure' : 'success',
    );
  }
}
