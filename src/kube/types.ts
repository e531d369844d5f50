/** @asType integer */
export type Integer = number;

/**
 * A count, or a percentage such as `'25%'`.
 * @asType integerOrString
 */
export type IntOrString = number | string;

/** A map from text to text, such as labels or annotations. */
export type Labels = Record<string, string>;

/** One test of a Kubernetes label selector. */
export interface LabelSelectorRequirement {
  /** The label to test. */
  key: string;
  /** `In`, `NotIn`, `Exists` or `DoesNotExist`. */
  operator: string;
  /**
   * The values for `In` and `NotIn`.
   * @default no values, which is right only for `Exists` and `DoesNotExist`
   */
  values?: string[];
}

/** A Kubernetes label selector. All of its tests must pass, so `{}` matches everything. */
export interface LabelSelector {
  /**
   * Labels that must have exactly these values.
   * @default no such tests
   */
  matchLabels?: Labels;
  /**
   * Tests with an operator.
   * @default no such tests
   */
  matchExpressions?: LabelSelectorRequirement[];
}

/** The value that a label must have, a list of allowed values, or `not` with the values that it must not have. */
export type LabelTest =
  | string
  | readonly string[]
  | {
      /** The values that do not match. An absent label matches. */
      readonly not: string | readonly string[];
    };

/** Tests that must all pass, such as `{ env: 'prod', region: { not: 'eu' } }`, or a Kubernetes label selector. */
export type Selector = Readonly<Record<string, LabelTest>> | LabelSelector;

/** Labels and annotations for an object that a controller creates. */
export interface LabelsAndAnnotations {
  /**
   * The labels of the object.
   * @default no labels are added
   */
  labels?: Labels;
  /**
   * The annotations of the object.
   * @default no annotations are added
   */
  annotations?: Labels;
}

/** The metadata of a Kubernetes object. */
export interface ObjectMeta extends LabelsAndAnnotations {
  /**
   * The name of the object.
   * @default the API server makes one from `generateName`
   */
  name?: string;
  /**
   * A prefix, to which the API server adds a random suffix to make the name.
   * @default `name` is required
   */
  generateName?: string;
  /**
   * The namespace of the object.
   * @default the namespace that it is applied to
   */
  namespace?: string;
  /**
   * The cleanups that must finish before the object is deleted.
   * @default it is deleted at once
   */
  finalizers?: string[];
  /**
   * The objects that own this one. It is deleted when they are.
   * @default it has no owner
   */
  ownerReferences?: Record<string, unknown>[];
  /**
   * Which client set each field.
   * @default the API server sets it
   */
  managedFields?: Record<string, unknown>[];
  /**
   * The unique id of the object.
   * @default the API server sets it
   */
  uid?: string;
  /**
   * The version of the stored object.
   * @default the API server sets it
   */
  resourceVersion?: string;
  /**
   * The URL of the object, in old versions of Kubernetes.
   * @default it is not set
   */
  selfLink?: string;
  /**
   * How many times the spec has changed.
   * @default the API server sets it
   */
  generation?: Integer;
  /**
   * When the object was created.
   * @default the API server sets it
   */
  creationTimestamp?: string;
  /**
   * When the deletion of the object was requested.
   * @default the API server sets it
   */
  deletionTimestamp?: string;
  /**
   * How long the object has to shut down when it is deleted.
   * @default the API server sets it
   */
  deletionGracePeriodSeconds?: Integer;
}

export interface KubernetesObject {
  /** The API group and version of the object. */
  apiVersion: string;
  /** The kind of the object. */
  kind: string;
  /** The name, namespace, labels and annotations of the object. */
  metadata: ObjectMeta;
  /**
   * What the controller reports about the object. It does not belong in Git.
   * @default the controller sets it
   */
  status?: Record<string, unknown>;
}

/** A reference by name. */
export interface NameReference {
  /** The name of what is referred to. */
  name: string;
}
