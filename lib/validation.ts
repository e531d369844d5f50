import { resolve } from 'node:path';
import { type Finding, objectOf } from '../src/model/finding';
import { locate } from '../src/repository/open';
import { findingsOf } from './analyse';

/** A finding in the form that cdk8s-cli reports. */
interface Violation {
  /** The id of the rule. */
  ruleName: string;
  /** The severity, the message and the consequence. */
  recommendation: string;
  /** What to change. */
  fix: string;
  /** The object that the finding is about. */
  violatingResources: {
    /** The name of the object. */
    resourceName: string;
    /** The line and column. */
    locations: string[];
    /** The absolute path of the file. */
    manifestPath: string;
  }[];
}

/** The part of cdk8s-cli's `ValidationContext` that the plugin uses. */
export interface ValidationContext {
  /** The paths of the files that the app wrote. */
  readonly manifests: readonly string[];
  /** Receives the result. */
  readonly report: {
    /** Adds one finding to the report. */
    addViolation(violation: Violation): void;
    /** Ends the report. */
    submit(status: 'success' | 'failure'): void;
  };
}

/** The `properties` of the plugin in cdk8s.yaml. */
export interface WavesValidationProps {
  /**
   * A file that lists the clusters.
   * @default `inventory` in waves.yaml, or else the clusters that are found in the repository
   */
  readonly inventory?: string;
  /**
   * Local copies of the other repositories that manifests name: the path of each, by its URL.
   * @default `repos` in waves.yaml
   */
  readonly repos?: Readonly<Record<string, string>>;
  /**
   * A file of accepted findings, which are not reported.
   * @default `baseline` in waves.yaml, or else waves-baseline.json at the root of the repository
   */
  readonly baseline?: string;
  /**
   * Fails the validation if there are more warnings than this.
   * @default any number of warnings passes
   */
  readonly maxWarnings?: number;
}

function toViolation(finding: Finding, root: string): Violation {
  const { rule, severity, message, consequence, fix, file, line, column } = finding;
  const resource = {
    resourceName: objectOf(finding).replace(/^\w+ /, ''),
    locations: [`line ${line}, column ${column}`],
    manifestPath: resolve(root, file),
  };
  return {
    ruleName: rule,
    recommendation: `${severity}: ${message}. ${consequence}`,
    fix,
    violatingResources: [resource],
  };
}

/** A plugin for `validations` in cdk8s.yaml, which lints the output of any cdk8s app. */
export class WavesValidation {
  readonly #props: WavesValidationProps;

  constructor(props: WavesValidationProps = {}) {
    this.#props = props;
  }

  /** cdk8s-cli calls this after synth. It reports errors and warnings, and leaves out info. */
  async validate(context: ValidationContext): Promise<void> {
    const { manifests, report } = context;
    const all = manifests.length === 0 ? [] : findingsOf({ ...this.#props, paths: manifests });
    const findings = all.filter(({ severity }) => severity !== 'info');
    const { root } = locate(manifests, {});
    for (const finding of findings) report.addViolation(toViolation(finding, root));
    const hasErrors = findings.some(({ severity }) => severity === 'error');
    const { maxWarnings = Number.POSITIVE_INFINITY } = this.#props;
    report.submit(hasErrors || findings.length > maxWarnings ? 'failure' : 'success');
  }
}
