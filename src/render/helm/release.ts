import type { Site } from '../../base/position';
import type { Chart } from './chart';
import type { GivenValues } from './values';

/** One run of `helm template`. */
export interface Release extends GivenValues {
  readonly chart: Chart;
  readonly name: string;
  readonly namespace?: string;
  /** What the cluster supports. Without these, helm uses its own defaults. */
  readonly kubeVersion?: string;
  readonly apiVersions?: readonly string[];
  readonly skipsCrds?: boolean;
  readonly skipsTests?: boolean;
  /** Its output is the input of another tool. */
  readonly isPreliminary?: boolean;
  readonly skipsSchemaValidation?: boolean;
  /** The place in this repository that names the chart. */
  readonly site: Site;
}

/** The name in the copy of the values file or the parameter file at an index. */
export const givenFileName = (kind: 'values' | 'parameter', index: number): string => `given-${kind}-${index}.yaml`;

const LONGEST_NAME = 53;
const DNS_NAME = /^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/;

/** What is wrong with a release name, as the end of a sentence about it. */
export function releaseNameFault(name: string): string | undefined {
  if (name.length > LONGEST_NAME) return `has ${name.length} characters, and Helm allows ${LONGEST_NAME}`;
  return DNS_NAME.test(name) ? undefined : 'may have only lower-case letters, digits, dashes and dots';
}
