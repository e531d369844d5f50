/** @asType integer */
export type Integer = number;

/**
 * A count, or a percentage such as `'25%'`.
 * @asType integerOrString
 */
export type IntOrString = number | string;

export type Labels = Record<string, string>;

export interface LabelSelectorRequirement {
  key: string;
  /** `In`, `NotIn`, `Exists` or `DoesNotExist`. */
  operator: string;
  values?: string[];
}

export interface LabelSelector {
  matchLabels?: Labels;
  matchExpressions?: LabelSelectorRequirement[];
}

export interface LabelsAndAnnotations {
  labels?: Labels;
  annotations?: Labels;
}

export interface ObjectMeta extends LabelsAndAnnotations {
  name?: string;
  generateName?: string;
  namespace?: string;
  finalizers?: string[];
  ownerReferences?: Record<string, unknown>[];
  managedFields?: Record<string, unknown>[];
  uid?: string;
  resourceVersion?: string;
  selfLink?: string;
  generation?: Integer;
  creationTimestamp?: string;
  deletionTimestamp?: string;
  deletionGracePeriodSeconds?: Integer;
}

export interface KubernetesObject {
  apiVersion: string;
  kind: string;
  metadata: ObjectMeta;
  status?: Record<string, unknown>;
}

export interface NameReference {
  name: string;
}
