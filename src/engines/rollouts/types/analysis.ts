import type { Integer, IntOrString, KubernetesObject, Labels, LabelsAndAnnotations } from '../../../kube/types';
import type { AnalysisOptions } from './rollout';

export interface MetricQuery {
  address?: string;
  query?: string;
}

export interface HttpOptions {
  insecure?: boolean;
  headers?: { key: string; value: string }[];
  authentication?: {
    oauth2?: { tokenUrl?: string; clientId?: string; clientSecret?: string; scopes?: string[] };
    sigv4?: { region?: string; profile?: string; roleArn?: string };
    /** @since 1.11.0 */
    basicAuth?: { username?: string; password?: string };
  };
}

export interface KayentaScope {
  scope: string;
  region: string;
  step: Integer;
  start?: string;
  end?: string;
}

export interface CloudWatchQuery {
  id?: string;
  label?: string;
  expression?: string;
  period?: IntOrString;
  returnData?: boolean;
  metricStat?: {
    period?: IntOrString;
    stat?: string;
    unit?: string;
    metric?: { namespace?: string; metricName?: string; dimensions?: { name?: string; value?: string }[] };
  };
}

export interface MetricProvider {
  prometheus?: MetricQuery &
    HttpOptions & {
      timeout?: Integer;
      /** @since 1.8.0 */
      rangeQuery?: { start?: string; end?: string; step?: string };
    };
  web?: HttpOptions & {
    url: string;
    method?: string;
    body?: string;
    jsonBody?: Record<string, unknown>;
    jsonPath?: string;
    timeoutSeconds?: Integer;
  };
  datadog?: {
    apiVersion?: 'v1' | 'v2';
    query?: string;
    queries?: Labels;
    formula?: string;
    interval?: string;
    aggregator?: 'avg' | 'min' | 'max' | 'sum' | 'last' | 'percentile' | 'mean' | 'l2norm' | 'area';
    /** @since 1.8.0 */
    secretRef?: { name?: string; namespaced?: boolean };
    /** @since 1.10.0 */
    requestTimeout?: string;
  };
  kayenta?: {
    address: string;
    application: string;
    canaryConfigName: string;
    metricsAccountName: string;
    configurationAccountName: string;
    storageAccountName: string;
    threshold: { pass: Integer; marginal: Integer };
    scopes: { name: string; controlScope: KayentaScope; experimentScope: KayentaScope }[];
    /** @since 1.9.0 */
    lookback?: boolean;
  };
  cloudWatch?: { interval?: string; metricDataQueries: CloudWatchQuery[] };
  newRelic?: {
    query: string;
    profile?: string;
    /** @since 1.8.0 */
    timeout?: Integer;
  };
  influxdb?: { query?: string; profile?: string };
  skywalking?: MetricQuery & { interval?: string };
  graphite?: MetricQuery;
  wavefront?: MetricQuery;
  job?: { metadata?: LabelsAndAnnotations; spec: Record<string, unknown> };
  plugin?: Record<string, unknown>;
}

export interface Metric {
  name: string;
  provider: MetricProvider;
  interval?: string;
  initialDelay?: string;
  count?: IntOrString;
  successCondition?: string;
  failureCondition?: string;
  failureLimit?: IntOrString;
  inconclusiveLimit?: IntOrString;
  consecutiveErrorLimit?: IntOrString;
  /** @since 1.8.0 */
  consecutiveSuccessLimit?: IntOrString;
}

export interface TemplateArgument {
  name: string;
  value?: string;
  valueFrom?: { fieldRef?: { fieldPath: string }; secretKeyRef?: { name: string; key: string } };
}

export interface AnalysisTemplateSpec extends AnalysisOptions {
  metrics?: Metric[];
  args?: TemplateArgument[];
}

export interface AnalysisTemplateManifest extends KubernetesObject {
  spec: AnalysisTemplateSpec;
}
