import type { Integer, IntOrString, KubernetesObject, Labels, LabelsAndAnnotations } from '../../../kube/types';
import type { AnalysisOptions } from './rollout';

/** A query to a metrics server. */
export interface MetricQuery {
  /**
   * The URL of the server.
   * @default empty, so the measurement cannot succeed
   */
  address?: string;
  /**
   * The query, in the server's own language.
   * @default empty, so the measurement cannot succeed
   */
  query?: string;
}

export interface HttpOptions {
  /**
   * Does not verify the server's TLS certificate.
   * @default false
   */
  insecure?: boolean;
  /**
   * HTTP headers to send.
   * @default no more headers
   */
  headers?: {
    /** The name of the header. */
    key: string;
    /** The value of the header. */
    value: string;
  }[];
  /**
   * How to sign in.
   * @default it does not sign in
   */
  authentication?: {
    /**
     * Gets a token with OAuth 2 client credentials.
     * @default it is not used
     */
    oauth2?: {
      /**
       * The URL that issues tokens.
       * @default OAuth 2 is not used
       */
      tokenUrl?: string;
      /**
       * The id of the client.
       * @default empty, so the measurement cannot succeed
       */
      clientId?: string;
      /**
       * The secret of the client. Pass it in an argument that comes from a Secret.
       * @default empty, so the measurement cannot succeed
       */
      clientSecret?: string;
      /**
       * The scopes to ask for.
       * @default no scopes
       */
      scopes?: string[];
    };
    /**
     * Signs the requests for Amazon's managed Prometheus.
     * @default it is not used
     */
    sigv4?: {
      /**
       * The AWS region.
       * @default the controller's own AWS settings
       */
      region?: string;
      /**
       * The profile of AWS credentials.
       * @default the controller's own AWS settings
       */
      profile?: string;
      /**
       * The IAM role to assume.
       * @default the controller's own identity
       */
      roleArn?: string;
    };
    /**
     * Signs in with a user name and a password.
     * @default it is not used
     * @since 1.11.0
     */
    basicAuth?: {
      /**
       * The user name.
       * @default empty
       */
      username?: string;
      /**
       * The password. Pass it in an argument that comes from a Secret.
       * @default empty
       */
      password?: string;
    };
  };
}

/** The measurements of one version that Kayenta compares. */
export interface KayentaScope {
  /** The name of what is measured. */
  scope: string;
  /** The region or namespace that it runs in. */
  region: string;
  /** The seconds between two data points. */
  step: Integer;
  /**
   * When the measured period starts.
   * @default the controller computes it
   */
  start?: string;
  /**
   * When the measured period ends.
   * @default the controller computes it
   */
  end?: string;
}

/** One query to Amazon CloudWatch. Give either `expression` or `metricStat`. */
export interface CloudWatchQuery {
  /**
   * The name by which an `expression` refers to this query.
   * @default empty, so the measurement cannot succeed
   */
  id?: string;
  /**
   * A name for the result.
   * @default CloudWatch chooses one
   */
  label?: string;
  /**
   * A formula over the other queries.
   * @default it uses `metricStat`
   */
  expression?: string;
  /**
   * The seconds between two data points of `expression`.
   * @default CloudWatch chooses it
   */
  period?: IntOrString;
  /**
   * Whether the data points are part of the result.
   * @default true
   */
  returnData?: boolean;
  /**
   * A statistic of one metric.
   * @default it uses `expression`
   */
  metricStat?: {
    /**
     * The seconds between two data points.
     * @default empty, so the measurement cannot succeed
     */
    period?: IntOrString;
    /**
     * The statistic, such as `Average` or `p99`.
     * @default empty, so the measurement cannot succeed
     */
    stat?: string;
    /**
     * Keeps only the data that has this unit.
     * @default any unit
     */
    unit?: string;
    /**
     * The metric.
     * @default empty, so the measurement cannot succeed
     */
    metric?: {
      /**
       * The CloudWatch namespace, such as `AWS/ApplicationELB`.
       * @default empty, so the measurement cannot succeed
       */
      namespace?: string;
      /**
       * The name of the metric.
       * @default empty, so the measurement cannot succeed
       */
      metricName?: string;
      /**
       * The dimensions that identify one series.
       * @default no dimensions
       */
      dimensions?: {
        /**
         * The name of the dimension.
         * @default empty, so the measurement cannot succeed
         */
        name?: string;
        /**
         * The value of the dimension.
         * @default empty, so the measurement cannot succeed
         */
        value?: string;
      }[];
    };
  };
}

/** Where a metric's measurements come from. Give exactly one field. */
export interface MetricProvider {
  /**
   * Queries Prometheus.
   * @default it uses another provider
   */
  prometheus?: MetricQuery &
    HttpOptions & {
      /**
       * How many seconds the query may take.
       * @default 30
       */
      timeout?: Integer;
      /**
       * Asks for the values over a period.
       * @default it asks for the current value
       * @since 1.8.0
       */
      rangeQuery?: {
        /**
         * An expression for the start, such as `now() - duration("5m")`.
         * @default empty, so the measurement cannot succeed
         */
        start?: string;
        /**
         * An expression for the end, such as `now()`.
         * @default empty, so the measurement cannot succeed
         */
        end?: string;
        /**
         * The time between two values, such as `1m`.
         * @default empty, so the measurement cannot succeed
         */
        step?: string;
      };
    };
  /**
   * Sends an HTTP request, and reads the response.
   * @default it uses another provider
   */
  web?: HttpOptions & {
    /** The URL of the request. */
    url: string;
    /**
     * `GET`, `POST` or `PUT`.
     * @default `GET`
     */
    method?: string;
    /**
     * The body of the request, as text.
     * @default no body, unless there is a `jsonBody`
     */
    body?: string;
    /**
     * The body of the request, as JSON.
     * @default no body, unless there is a `body`
     */
    jsonBody?: Record<string, unknown>;
    /**
     * The part of the response that is the result, such as `{$.data.ok}`.
     * @default the whole response
     */
    jsonPath?: string;
    /**
     * How many seconds the request may take.
     * @default 10
     */
    timeoutSeconds?: Integer;
  };
  /**
   * Queries Datadog.
   * @default it uses another provider
   */
  datadog?: {
    /**
     * The version of Datadog's API.
     * @default `v1`
     */
    apiVersion?: 'v1' | 'v2';
    /**
     * A single query.
     * @default it uses `queries`
     */
    query?: string;
    /**
     * With `v2`, several queries by name, for use in `formula`.
     * @default it uses `query`
     */
    queries?: Labels;
    /**
     * With `v2`, a formula over `queries`.
     * @default the result of the single query
     */
    formula?: string;
    /**
     * How far back the query looks.
     * @default `5m`
     */
    interval?: string;
    /**
     * With `v2`, how the data points are reduced to one value.
     * @default `last`
     */
    aggregator?: 'avg' | 'min' | 'max' | 'sum' | 'last' | 'percentile' | 'mean' | 'l2norm' | 'area';
    /**
     * The Secret that has the API keys.
     * @default the Secret `datadog` in the controller's namespace
     * @since 1.8.0
     */
    secretRef?: {
      /**
       * The name of the Secret.
       * @default `datadog`
       */
      name?: string;
      /**
       * Looks for the Secret in the namespace of the analysis.
       * @default false, so it is in the controller's namespace
       */
      namespaced?: boolean;
    };
    /**
     * How long a request may take, such as `30s`.
     * @default the controller's own timeout
     * @since 1.10.0
     */
    requestTimeout?: string;
  };
  /**
   * Lets Kayenta compare the new version with the old one.
   * @default it uses another provider
   */
  kayenta?: {
    /** The URL of Kayenta. */
    address: string;
    /** The name of the application in Kayenta. */
    application: string;
    /** The name of the comparison that is configured in Kayenta. */
    canaryConfigName: string;
    /** Kayenta's account for reading metrics. */
    metricsAccountName: string;
    /** Kayenta's account for reading its configuration. */
    configurationAccountName: string;
    /** Kayenta's account for storing results. */
    storageAccountName: string;
    /** The scores that decide the outcome. */
    threshold: {
      /** The lowest score that is a success. */
      pass: Integer;
      /** The lowest score that is inconclusive. A lower one is a failure. */
      marginal: Integer;
    };
    /** The pairs of measurements to compare. */
    scopes: {
      /** The name of the pair in Kayenta's configuration. */
      name: string;
      /** The measurements of the old version. */
      controlScope: KayentaScope;
      /** The measurements of the new version. */
      experimentScope: KayentaScope;
    }[];
    /**
     * Makes each measurement cover the time since the analysis started.
     * @default false
     * @since 1.9.0
     */
    lookback?: boolean;
  };
  /**
   * Queries Amazon CloudWatch.
   * @default it uses another provider
   */
  cloudWatch?: {
    /**
     * How far back the queries look.
     * @default `5m`
     */
    interval?: string;
    /** The queries. */
    metricDataQueries: CloudWatchQuery[];
  };
  /**
   * Queries New Relic.
   * @default it uses another provider
   */
  newRelic?: {
    /** The query, in NRQL. */
    query: string;
    /**
     * The Secret that has the account and its key.
     * @default `newrelic`
     */
    profile?: string;
    /**
     * How many seconds the query may take.
     * @default 5
     * @since 1.8.0
     */
    timeout?: Integer;
  };
  /**
   * Queries InfluxDB.
   * @default it uses another provider
   */
  influxdb?: {
    /**
     * The query, in Flux.
     * @default empty, so the measurement cannot succeed
     */
    query?: string;
    /**
     * The Secret that has the address and the token.
     * @default `influxdb`
     */
    profile?: string;
  };
  /**
   * Queries Apache SkyWalking.
   * @default it uses another provider
   */
  skywalking?: MetricQuery & {
    /**
     * How far back the query looks.
     * @default `5m`
     */
    interval?: string;
  };
  /**
   * Queries Graphite.
   * @default it uses another provider
   */
  graphite?: MetricQuery;
  /**
   * Queries Wavefront.
   * @default it uses another provider
   */
  wavefront?: MetricQuery;
  /**
   * Runs a Job. The measurement succeeds if the Job does.
   * @default it uses another provider
   */
  job?: {
    /**
     * Labels and annotations for the Job.
     * @default only those that the controller adds
     */
    metadata?: LabelsAndAnnotations;
    /** The spec of the Job, which waves does not check. */
    spec: Record<string, unknown>;
  };
  /**
   * Uses a metric plugin: its configuration, by the name of the plugin.
   * @default it uses another provider
   */
  plugin?: Record<string, unknown>;
}

/** One thing that an analysis measures and judges. */
export interface Metric {
  /** A name that is unique within the analysis. */
  name: string;
  /** Where the measurements come from. */
  provider: MetricProvider;
  /**
   * The time between two measurements, such as `1m`.
   * @default it is measured once
   */
  interval?: string;
  /**
   * How long to wait before the first measurement.
   * @default no delay
   */
  initialDelay?: string;
  /**
   * How many measurements to take.
   * @default 1 without an `interval`; with one, it measures until the analysis is stopped
   */
  count?: IntOrString;
  /**
   * An expression over `result` that is true for a good measurement.
   * @default a measurement is good unless it meets `failureCondition`
   */
  successCondition?: string;
  /**
   * An expression over `result` that is true for a bad measurement.
   * @default a measurement is bad if it does not meet `successCondition`
   */
  failureCondition?: string;
  /**
   * How many bad measurements are allowed.
   * @default 0
   */
  failureLimit?: IntOrString;
  /**
   * How many measurements may be neither good nor bad.
   * @default 0
   */
  inconclusiveLimit?: IntOrString;
  /**
   * How many measurements in a row may end in an error.
   * @default 4
   */
  consecutiveErrorLimit?: IntOrString;
  /**
   * How many good measurements in a row make the metric succeed.
   * @default no such run is required
   * @since 1.8.0
   */
  consecutiveSuccessLimit?: IntOrString;
}

/** An argument that the metrics use as `{{args.NAME}}`. */
export interface TemplateArgument {
  /** The name of the argument. */
  name: string;
  /**
   * The value to use if the Rollout gives none.
   * @default the value comes from `valueFrom` or from the Rollout
   */
  value?: string;
  /**
   * Reads the value from somewhere else.
   * @default the value comes from `value` or from the Rollout
   */
  valueFrom?: {
    /**
     * Reads it from a field of the Rollout.
     * @default it uses `secretKeyRef`
     */
    fieldRef?: {
      /** The path of the field, such as `metadata.name`. */
      fieldPath: string;
    };
    /**
     * Reads it from a Secret.
     * @default it uses `fieldRef`
     */
    secretKeyRef?: {
      /** The name of the Secret. */
      name: string;
      /** The key of the value. */
      key: string;
    };
  };
}

/** What an analysis measures. */
export interface AnalysisTemplateSpec extends AnalysisOptions {
  /**
   * The metrics.
   * @default only those of `templates`
   */
  metrics?: Metric[];
  /**
   * The arguments that the metrics can use.
   * @default no arguments
   */
  args?: TemplateArgument[];
}

/** An AnalysisTemplate or a ClusterAnalysisTemplate. */
export interface AnalysisTemplateManifest extends KubernetesObject {
  /** What it measures. */
  spec: AnalysisTemplateSpec;
}
