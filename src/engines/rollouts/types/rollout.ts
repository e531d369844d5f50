import type { Integer, IntOrString, KubernetesObject, LabelSelector, LabelsAndAnnotations } from '../../../kube/types';
import type { StringMatch, TrafficRouting } from './routing';

export interface AnalysisArgument {
  name: string;
  value?: string;
  valueFrom?: { fieldRef?: { fieldPath: string }; podTemplateHashValue?: string };
}

export interface AnalysisReference {
  templateName?: string;
  clusterScope?: boolean;
}

export interface AnalysisOptions {
  templates?: AnalysisReference[];
  dryRun?: { metricName: string }[];
  measurementRetention?: { metricName: string; limit: Integer }[];
}

export interface RolloutAnalysis extends AnalysisOptions {
  args?: AnalysisArgument[];
  analysisRunMetadata?: LabelsAndAnnotations;
}
export interface BackgroundAnalysis extends RolloutAnalysis {
  startingStep?: Integer;
}

export interface ExperimentStep {
  templates: {
    name: string;
    specRef: string;
    replicas?: Integer;
    weight?: Integer;
    metadata?: LabelsAndAnnotations;
    selector?: LabelSelector;
    service?: { name?: string };
  }[];
  analyses?: {
    name: string;
    templateName: string;
    clusterScope?: boolean;
    args?: AnalysisArgument[];
    requiredForCompletion?: boolean;
  }[];
  duration?: string;
  dryRun?: { metricName: string }[];
  analysisRunMetadata?: LabelsAndAnnotations;
  /** @since 1.9.0 */
  scaleDownDelaySeconds?: Integer;
}

export interface CanaryActions {
  setWeight?: Integer;
  analysis?: RolloutAnalysis;
  experiment?: ExperimentStep;
  setCanaryScale?: { replicas?: Integer; weight?: Integer; matchTrafficWeight?: boolean };
  /** @since 1.3.0 */
  setHeaderRoute?: { name?: string; match?: { headerName: string; headerValue: StringMatch }[] };
  /** @since 1.3.0 */
  setMirrorRoute?: {
    name: string;
    percentage?: Integer;
    match?: { method?: StringMatch; path?: StringMatch; headers?: Record<string, StringMatch> }[];
  };
  /** @since 1.8.0 */
  plugin?: { name: string; config?: Record<string, unknown> };
}

export interface CanaryStepSpec extends CanaryActions {
  pause?: { duration?: IntOrString };
}

export interface StrategyOptions {
  maxUnavailable?: IntOrString;
  antiAffinity?: {
    preferredDuringSchedulingIgnoredDuringExecution?: { weight: Integer };
    requiredDuringSchedulingIgnoredDuringExecution?: Record<string, unknown>;
  };
  scaleDownDelaySeconds?: Integer;
  scaleDownDelayRevisionLimit?: Integer;
  abortScaleDownDelaySeconds?: Integer;
}

export interface CanaryOptions extends StrategyOptions {
  maxSurge?: IntOrString;
  analysis?: BackgroundAnalysis;
  canaryService?: string;
  stableService?: string;
  canaryMetadata?: LabelsAndAnnotations;
  stableMetadata?: LabelsAndAnnotations;
  trafficRouting?: TrafficRouting;
  pingPong?: { pingService: string; pongService: string };
  /** @since 1.1.0 */
  dynamicStableScale?: boolean;
  /** @since 1.4.0 */
  minPodsPerReplicaSet?: Integer;
  /** @since 1.9.0 */
  replicaProgressThreshold?: { type: string; value: Integer };
}

export interface CanarySpec extends CanaryOptions {
  steps?: CanaryStepSpec[];
}

export interface BlueGreenOptions extends StrategyOptions {
  previewService?: string;
  previewReplicaCount?: Integer;
  autoPromotionEnabled?: boolean;
  autoPromotionSeconds?: Integer;
  prePromotionAnalysis?: RolloutAnalysis;
  postPromotionAnalysis?: RolloutAnalysis;
  activeMetadata?: LabelsAndAnnotations;
  previewMetadata?: LabelsAndAnnotations;
}

export interface BlueGreenSpec extends BlueGreenOptions {
  activeService: string;
}

/** Its `spec` is Kubernetes' own PodSpec, which waves passes on unchecked. */
export interface PodTemplate {
  metadata?: LabelsAndAnnotations;
  spec?: Record<string, unknown>;
}

export interface WorkloadReference {
  apiVersion?: string;
  kind?: string;
  name?: string;
  scaleDown?: string;
}

export interface RolloutOptions {
  replicas?: Integer;
  selector?: LabelSelector;
  template?: PodTemplate;
  paused?: boolean;
  minReadySeconds?: Integer;
  progressDeadlineSeconds?: Integer;
  progressDeadlineAbort?: boolean;
  revisionHistoryLimit?: Integer;
  rollbackWindow?: { revisions?: Integer };
  restartAt?: string;
  analysis?: { successfulRunHistoryLimit?: Integer; unsuccessfulRunHistoryLimit?: Integer };
}

export interface RolloutSpec extends RolloutOptions {
  workloadRef?: WorkloadReference;
  strategy?: { canary?: CanarySpec; blueGreen?: BlueGreenSpec };
}

export interface RolloutManifest extends KubernetesObject {
  spec: RolloutSpec;
}
