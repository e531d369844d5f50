import type { Integer, IntOrString, KubernetesObject, LabelSelector, LabelsAndAnnotations } from '../../../kube/types';
import type { StringMatch, TrafficRouting } from './routing';

/** The value for an argument of an AnalysisTemplate. */
export interface AnalysisArgument {
  /** The name of the argument. */
  name: string;
  /**
   * The value.
   * @default it uses `valueFrom`
   */
  value?: string;
  /**
   * Reads the value from the Rollout.
   * @default it uses `value`
   */
  valueFrom?: {
    /**
     * Reads it from a field of the Rollout.
     * @default it uses `podTemplateHashValue`
     */
    fieldRef?: {
      /** The path of the field, such as `metadata.name`. */
      fieldPath: string;
    };
    /**
     * `Stable` or `Latest`: the value is the hash that labels the pods of that version.
     * @default it uses `fieldRef`
     */
    podTemplateHashValue?: string;
  };
}

/** A reference to an AnalysisTemplate. */
export interface AnalysisReference {
  /**
   * The name of the template.
   * @default the reference is not valid
   */
  templateName?: string;
  /**
   * Refers to a ClusterAnalysisTemplate.
   * @default false
   */
  clusterScope?: boolean;
}

export interface AnalysisOptions {
  /**
   * The AnalysisTemplates whose metrics are measured.
   * @default no templates
   */
  templates?: AnalysisReference[];
  /**
   * Metrics that are measured, but whose failure does not fail the analysis.
   * @default every metric counts
   */
  dryRun?: {
    /** The name of a metric, or a regular expression. */
    metricName: string;
  }[];
  /**
   * How many measurements of some metrics are stored.
   * @default the last 10 of each metric
   */
  measurementRetention?: {
    /** The name of a metric, or a regular expression. */
    metricName: string;
    /** How many measurements to store. */
    limit: Integer;
  }[];
}

/** An analysis that a Rollout runs. If it fails, the update is aborted. */
export interface RolloutAnalysis extends AnalysisOptions {
  /**
   * Values for the arguments of the templates.
   * @default the values in the templates
   */
  args?: AnalysisArgument[];
  /**
   * Labels and annotations for the AnalysisRun.
   * @default only those that the controller adds
   */
  analysisRunMetadata?: LabelsAndAnnotations;
}

/** An analysis that runs for as long as a canary's steps do. */
export interface BackgroundAnalysis extends RolloutAnalysis {
  /**
   * The index of the step at which it starts, counted from 0.
   * @default it starts with the first step
   */
  startingStep?: Integer;
}

/** Runs extra pods of the old or the new version for a while, usually to compare them. */
export interface ExperimentStep {
  /** The groups of pods to run. */
  templates: {
    /** A name that is unique within the experiment. */
    name: string;
    /** Which version the pods run: `stable` or `canary`. */
    specRef: string;
    /**
     * How many pods to run.
     * @default 1
     */
    replicas?: Integer;
    /**
     * The percentage of traffic that these pods get. It needs `trafficRouting`.
     * @default the router sends them no traffic
     */
    weight?: Integer;
    /**
     * Labels and annotations for these pods.
     * @default those of the Rollout's pods
     */
    metadata?: LabelsAndAnnotations;
    /**
     * The selector for these pods.
     * @default the Rollout's selector
     */
    selector?: LabelSelector;
    /**
     * Creates a Service for these pods.
     * @default one is created only if there is a `weight`
     */
    service?: {
      /**
       * The name of the Service.
       * @default the name of the pods' ReplicaSet
       */
      name?: string;
    };
  }[];
  /**
   * The analyses to run during the experiment.
   * @default no analysis
   */
  analyses?: {
    /** A name that is unique within the experiment. */
    name: string;
    /** The name of the AnalysisTemplate. */
    templateName: string;
    /**
     * Refers to a ClusterAnalysisTemplate.
     * @default false
     */
    clusterScope?: boolean;
    /**
     * Values for the arguments of the template.
     * @default the values in the template
     */
    args?: AnalysisArgument[];
    /**
     * Keeps the experiment running until this analysis has finished.
     * @default false
     */
    requiredForCompletion?: boolean;
  }[];
  /**
   * How long the experiment runs, such as `10m`.
   * @default until its required analyses finish, or until it is stopped
   */
  duration?: string;
  /**
   * Metrics that are measured, but whose failure does not fail the experiment.
   * @default every metric counts
   */
  dryRun?: {
    /** The name of a metric, or a regular expression. */
    metricName: string;
  }[];
  /**
   * Labels and annotations for the AnalysisRuns.
   * @default only those that the controller adds
   */
  analysisRunMetadata?: LabelsAndAnnotations;
  /**
   * How long the pods keep running after the experiment has ended.
   * @default 30
   * @since 1.9.0
   */
  scaleDownDelaySeconds?: Integer;
}

/** What a step of a canary can do, other than pause. */
export interface CanaryActions {
  /**
   * The percentage of traffic for the new version. Without `trafficRouting`, it is approximated by the number of pods.
   * @default the weight stays as it is
   */
  setWeight?: Integer;
  /**
   * Runs an analysis, and waits for it to succeed.
   * @default this step runs no analysis
   */
  analysis?: RolloutAnalysis;
  /**
   * Runs an experiment, and waits for it to succeed.
   * @default this step runs no experiment
   */
  experiment?: ExperimentStep;
  /**
   * Sets the number of canary pods separately from their traffic. It needs `trafficRouting`.
   * @default the scale stays as it is, and at first it follows the weight
   */
  setCanaryScale?: {
    /**
     * The number of canary pods.
     * @default it uses `weight` or `matchTrafficWeight`
     */
    replicas?: Integer;
    /**
     * The number of canary pods, as a percentage of `replicas`.
     * @default it uses `replicas` or `matchTrafficWeight`
     */
    weight?: Integer;
    /**
     * Makes the number of canary pods follow the traffic weight again.
     * @default false
     */
    matchTrafficWeight?: boolean;
  };
  /**
   * Sends the requests that have certain headers to the canary. It needs `trafficRouting`.
   * @default this step changes no route
   * @since 1.3.0
   */
  setHeaderRoute?: {
    /**
     * The name of the route, which must be listed in `managedRoutes`.
     * @default the step is not valid
     */
    name?: string;
    /**
     * The headers that a request must have.
     * @default the route is removed
     */
    match?: {
      /** The name of the header. */
      headerName: string;
      /** The test for its value. */
      headerValue: StringMatch;
    }[];
  };
  /**
   * Sends a copy of some requests to the canary. It needs Istio.
   * @default this step changes no route
   * @since 1.3.0
   */
  setMirrorRoute?: {
    /** The name of the route, which must be listed in `managedRoutes`. */
    name: string;
    /**
     * The percentage of the matching requests that is copied.
     * @default 100
     */
    percentage?: Integer;
    /**
     * A request is copied if it passes every test of one entry.
     * @default the route is removed
     */
    match?: {
      /**
       * The test for its HTTP method.
       * @default any method
       */
      method?: StringMatch;
      /**
       * The test for its path.
       * @default any path
       */
      path?: StringMatch;
      /**
       * Tests for its headers, by their names.
       * @default any headers
       */
      headers?: Record<string, StringMatch>;
    }[];
  };
  /**
   * Runs a step plugin.
   * @default this step runs no plugin
   * @since 1.8.0
   */
  plugin?: {
    /** The name under which the plugin is registered with the controller. */
    name: string;
    /**
     * The configuration for the plugin.
     * @default no configuration
     */
    config?: Record<string, unknown>;
  };
}

/** One step of a canary. Give it one field. */
export interface CanaryStepSpec extends CanaryActions {
  /**
   * Waits.
   * @default this step is not a pause
   */
  pause?: {
    /**
     * How long to wait: a number of seconds, or text such as `10m`. Days are not allowed.
     * @default until a person promotes the Rollout
     */
    duration?: IntOrString;
  };
}

export interface StrategyOptions {
  /**
   * How many pods may be unavailable during an update: a count or a percentage.
   * @default 25% for a canary, and 0 for a blue/green
   */
  maxUnavailable?: IntOrString;
  /**
   * Keeps the pods of the new version away from the nodes of the old one. Give one of its fields.
   * @default they may share nodes
   */
  antiAffinity?: {
    /**
     * Keeps them apart where that is possible.
     * @default it uses the other field
     */
    preferredDuringSchedulingIgnoredDuringExecution?: {
      /** How much this matters to the scheduler, from 1 to 100. */
      weight: Integer;
    };
    /**
     * Always keeps them apart. Write `{}`.
     * @default it uses the other field
     */
    requiredDuringSchedulingIgnoredDuringExecution?: Record<string, unknown>;
  };
  /**
   * How long the old pods keep running after the traffic has left them. A canary needs `trafficRouting` for this.
   * @default 30
   */
  scaleDownDelaySeconds?: Integer;
  /**
   * How many old versions may be waiting for that delay at the same time.
   * @default no limit
   */
  scaleDownDelayRevisionLimit?: Integer;
  /**
   * How long the new pods keep running after an update is aborted. With 0 they are not stopped.
   * @default 30
   */
  abortScaleDownDelaySeconds?: Integer;
}

export interface CanaryOptions extends StrategyOptions {
  /**
   * How many pods there may be above `replicas` during an update: a count or a percentage.
   * @default 25%
   */
  maxSurge?: IntOrString;
  /**
   * An analysis that runs for as long as the steps do.
   * @default no such analysis
   */
  analysis?: BackgroundAnalysis;
  /**
   * The Service that the controller points at the canary pods.
   * @default no Service is changed; most routers need one
   */
  canaryService?: string;
  /**
   * The Service that the controller points at the stable pods.
   * @default no Service is changed; most routers need one
   */
  stableService?: string;
  /**
   * Labels and annotations that pods have while they are the canary.
   * @default nothing is added
   */
  canaryMetadata?: LabelsAndAnnotations;
  /**
   * Labels and annotations that pods have while they are the stable version.
   * @default nothing is added
   */
  stableMetadata?: LabelsAndAnnotations;
  /**
   * The ingress controller or service mesh that splits the traffic.
   * @default traffic follows the number of pods
   */
  trafficRouting?: TrafficRouting;
  /**
   * Two Services that take turns at being the stable one, so that their selectors do not change under traffic.
   * @default it uses `stableService` and `canaryService`
   */
  pingPong?: {
    /** The name of the first Service. */
    pingService: string;
    /** The name of the second Service. */
    pongService: string;
  };
  /**
   * Scales the stable version down as its traffic falls. It needs `trafficRouting`.
   * @default false, so it keeps all its pods until the end
   * @since 1.1.0
   */
  dynamicStableScale?: boolean;
  /**
   * With `trafficRouting`, the fewest pods of a version that gets any traffic.
   * @default 1
   * @since 1.4.0
   */
  minPodsPerReplicaSet?: Integer;
  /**
   * How many of a step's canary pods must be available before the next step starts.
   * @default all of them
   * @since 1.9.0
   */
  replicaProgressThreshold?: {
    /** `Percent` or `Pods`. The controller reads any other text as `Pods`. */
    type: string;
    /** The percentage, or the number of pods. */
    value: Integer;
  };
}

/** Moves to the new version in steps. */
export interface CanarySpec extends CanaryOptions {
  /**
   * The steps of an update, in order. A first deployment skips them.
   * @default no steps, so an update is a rolling update
   */
  steps?: CanaryStepSpec[];
}

export interface BlueGreenOptions extends StrategyOptions {
  /**
   * The Service that the controller points at the new pods before they are promoted.
   * @default no such Service
   */
  previewService?: string;
  /**
   * How many new pods run before the promotion.
   * @default as many as `replicas`
   */
  previewReplicaCount?: Integer;
  /**
   * Promotes the new version as soon as it is ready. With `false`, a person promotes it.
   * @default true
   */
  autoPromotionEnabled?: boolean;
  /**
   * How long to wait before that promotion.
   * @default no delay
   */
  autoPromotionSeconds?: Integer;
  /**
   * An analysis that must succeed before the traffic is switched.
   * @default no such analysis
   */
  prePromotionAnalysis?: RolloutAnalysis;
  /**
   * An analysis that runs after the switch. If it fails, the traffic goes back.
   * @default no such analysis
   */
  postPromotionAnalysis?: RolloutAnalysis;
  /**
   * Labels and annotations that pods have while they are active.
   * @default nothing is added
   */
  activeMetadata?: LabelsAndAnnotations;
  /**
   * Labels and annotations that pods have while they are the preview.
   * @default nothing is added
   */
  previewMetadata?: LabelsAndAnnotations;
}

/** Runs the new version beside the old one, and then switches a Service to it. */
export interface BlueGreenSpec extends BlueGreenOptions {
  /** The Service that gets the real traffic. */
  activeService: string;
}

/** The pods of a Rollout. */
export interface PodTemplate {
  /**
   * The labels and annotations of the pods.
   * @default no labels, so the selector cannot match
   */
  metadata?: LabelsAndAnnotations;
  /**
   * Kubernetes' own PodSpec. waves does not check it against a schema.
   * @default no containers, which the controller refuses
   */
  spec?: Record<string, unknown>;
}

/** A workload whose pod template a Rollout uses. */
export interface WorkloadReference {
  /**
   * `apps/v1`, or `v1` for a PodTemplate.
   * @default the reference is not valid
   */
  apiVersion?: string;
  /**
   * `Deployment`, `ReplicaSet` or `PodTemplate`.
   * @default the reference is not valid
   */
  kind?: string;
  /**
   * The name of the workload, in the Rollout's namespace.
   * @default the reference is not valid
   */
  name?: string;
  /**
   * When the controller scales the Deployment down: `never`, `onsuccess` or `progressively`.
   * @default `never`
   */
  scaleDown?: string;
}

export interface RolloutOptions {
  /**
   * How many pods to run.
   * @default 1
   */
  replicas?: Integer;
  /**
   * Selects the pods that belong to the Rollout.
   * @default the selector of `workloadRef`; a `Rollout` construct also derives it from the labels of `template`
   */
  selector?: LabelSelector;
  /**
   * The pods to run.
   * @default the pods come from `workloadRef`
   */
  template?: PodTemplate;
  /**
   * Stops an update where it is.
   * @default false
   */
  paused?: boolean;
  /**
   * How long a pod must be ready before it counts as available.
   * @default 0
   */
  minReadySeconds?: Integer;
  /**
   * How long an update may make no progress before the Rollout is Degraded. Pauses do not count.
   * @default 600
   */
  progressDeadlineSeconds?: Integer;
  /**
   * Aborts the update when that deadline passes.
   * @default false
   */
  progressDeadlineAbort?: boolean;
  /**
   * How many old ReplicaSets are kept.
   * @default 10
   */
  revisionHistoryLimit?: Integer;
  /**
   * Lets a rollback to a recent version skip the steps and the analysis.
   * @default a rollback runs the steps, unless the old pods are still running
   */
  rollbackWindow?: {
    /**
     * How many earlier versions count as recent.
     * @default 0
     */
    revisions?: Integer;
  };
  /**
   * Restarts the pods that were created before this time, such as `2030-01-01T00:00:00Z`.
   * @default no restart
   */
  restartAt?: string;
  /**
   * How many finished AnalysisRuns and Experiments are kept.
   * @default 5 that succeeded and 5 that did not
   */
  analysis?: {
    /**
     * How many that succeeded are kept.
     * @default 5
     */
    successfulRunHistoryLimit?: Integer;
    /**
     * How many that did not succeed are kept.
     * @default 5
     */
    unsuccessfulRunHistoryLimit?: Integer;
  };
}

/** The pods of a Rollout, and how they are replaced. */
export interface RolloutSpec extends RolloutOptions {
  /**
   * The workload whose pod template it uses.
   * @default the pods come from `template`
   */
  workloadRef?: WorkloadReference;
  /**
   * How its pods are replaced. Give either `canary` or `blueGreen`.
   * @default the controller refuses the Rollout
   */
  strategy?: {
    /**
     * Moves to the new version in steps.
     * @default it uses `blueGreen`
     */
    canary?: CanarySpec;
    /**
     * Runs the new version beside the old one, and then switches a Service to it.
     * @default it uses `canary`
     */
    blueGreen?: BlueGreenSpec;
  };
}

/** A Rollout of Argo Rollouts. */
export interface RolloutManifest extends KubernetesObject {
  /** Its pods, and how they are replaced. */
  spec: RolloutSpec;
}
