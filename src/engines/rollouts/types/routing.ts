import type { Integer, Labels, NameReference } from '../../../kube/types';

/** A test for text. Give exactly one field. */
export interface StringMatch {
  /**
   * The text must be equal to this.
   * @default it uses another test
   */
  exact?: string;
  /**
   * The text must start with this.
   * @default it uses another test
   */
  prefix?: string;
  /**
   * The text must match this regular expression.
   * @default it uses another test
   */
  regex?: string;
}

/** An Istio VirtualService whose weights the controller sets. */
export interface IstioVirtualService {
  /** The name of the VirtualService. Write `NAME.NAMESPACE` for one in another namespace. */
  name: string;
  /**
   * The names of the HTTP routes to change.
   * @default its only route
   */
  routes?: string[];
  /**
   * The TCP routes to change.
   * @default its only route
   */
  tcpRoutes?: {
    /**
     * The port that the route matches.
     * @default any port
     */
    port?: Integer;
  }[];
  /**
   * The TLS routes to change.
   * @default its only route
   */
  tlsRoutes?: {
    /**
     * The port that the route matches.
     * @default any port
     */
    port?: Integer;
    /**
     * The host names that the route matches.
     * @default any host
     */
    sniHosts?: string[];
  }[];
}

/** The ingress controller or service mesh that splits the traffic between the versions of a canary. */
export interface TrafficRouting {
  /**
   * Uses the AWS Load Balancer Controller.
   * @default this router is not used
   */
  alb?: {
    /**
     * The name of the Ingress.
     * @default it uses `ingresses`
     */
    ingress?: string;
    /**
     * The names of several Ingresses.
     * @default it uses `ingress`
     */
    ingresses?: string[];
    /** The port of the Services that traffic is sent to. */
    servicePort: Integer;
    /**
     * The Service that the rules of the Ingress name.
     * @default the stable Service
     */
    rootService?: string;
    /**
     * The prefix of the annotations that the load balancer controller reads.
     * @default `alb.ingress.kubernetes.io`
     */
    annotationPrefix?: string;
    /**
     * Keeps each client on one version.
     * @default a client may reach either version
     */
    stickinessConfig?: {
      /** Whether clients are kept on one version. */
      enabled: boolean;
      /** How long a client stays on its version. */
      durationSeconds: Integer;
    };
  };
  /**
   * Uses Ambassador or Emissary.
   * @default this router is not used
   */
  ambassador?: {
    /** The names of the Mappings for the stable Service. */
    mappings: string[];
  };
  /**
   * Uses Apache APISIX.
   * @default this router is not used
   */
  apisix?: {
    /**
     * The ApisixRoute to change.
     * @default no route, so traffic cannot be split
     */
    route?: {
      /** The name of the ApisixRoute. */
      name: string;
      /**
       * The names of the rules to change.
       * @default its only rule
       */
      rules?: string[];
    };
  };
  /**
   * Uses AWS App Mesh.
   * @default this router is not used
   */
  appMesh?: {
    /**
     * The virtual service whose routes are changed.
     * @default the controller refuses the Rollout
     */
    virtualService?: {
      /** The name of the virtual service. */
      name: string;
      /**
       * The names of the routes to change.
       * @default all of its routes
       */
      routes?: string[];
    };
    /**
     * The virtual nodes of the two versions.
     * @default no nodes, so traffic cannot be split
     */
    virtualNodeGroup?: {
      /** The virtual node of the canary. */
      canaryVirtualNodeRef: NameReference;
      /** The virtual node of the stable version. */
      stableVirtualNodeRef: NameReference;
    };
  };
  /**
   * Uses Istio.
   * @default this router is not used
   */
  istio?: {
    /**
     * The VirtualService to change.
     * @default it uses `virtualServices`
     */
    virtualService?: IstioVirtualService;
    /**
     * Several VirtualServices to change.
     * @default it uses `virtualService`
     */
    virtualServices?: IstioVirtualService[];
    /**
     * Splits the traffic between two subsets of one Service.
     * @default it is split between the stable and the canary Service
     */
    destinationRule?: {
      /** The name of the DestinationRule. */
      name: string;
      /** The subset for the canary pods. */
      canarySubsetName: string;
      /** The subset for the stable pods. */
      stableSubsetName: string;
      /**
       * Other subsets in the same routes, whose weights the controller leaves as they are.
       * @default there are no other subsets
       * @since 1.9.0
       */
      additionalSubsetNames?: string[];
    };
  };
  /**
   * Uses ingress-nginx. The controller makes a copy of the Ingress for the canary.
   * @default this router is not used
   */
  nginx?: {
    /**
     * The name of the Ingress for the stable Service.
     * @default it uses `stableIngresses`
     */
    stableIngress?: string;
    /**
     * The names of several such Ingresses.
     * @default it uses `stableIngress`
     */
    stableIngresses?: string[];
    /**
     * The prefix of the annotations that ingress-nginx reads.
     * @default `nginx.ingress.kubernetes.io`
     */
    annotationPrefix?: string;
    /**
     * Annotations for the canary's Ingress, written without that prefix.
     * @default nothing is added
     */
    additionalIngressAnnotations?: Labels;
    /**
     * Annotations for the canary's Ingress, written in full.
     * @default nothing is added
     * @since 1.8.0
     */
    canaryIngressAnnotations?: Labels;
  };
  /**
   * Uses a mesh that implements the Service Mesh Interface.
   * @default this router is not used
   */
  smi?: {
    /**
     * The Service that clients call.
     * @default the stable Service
     */
    rootService?: string;
    /**
     * The name of the TrafficSplit that the controller creates.
     * @default the name of the Rollout
     */
    trafficSplitName?: string;
  };
  /**
   * Uses Traefik.
   * @default this router is not used
   */
  traefik?: {
    /** The name of the TraefikService whose weights are changed. */
    weightedTraefikServiceName: string;
  };
  /**
   * Uses router plugins: the configuration of each, by the name of the plugin.
   * @default no plugin is used
   */
  plugins?: Record<string, unknown>;
  /**
   * The routes that `setHeaderRoute` and `setMirrorRoute` may create, with the highest priority first.
   * @default those steps cannot be used
   */
  managedRoutes?: NameReference[];
  /**
   * The weight that means all traffic. It needs nginx or a plugin.
   * @default 100
   * @since 1.7.0
   */
  maxTrafficWeight?: Integer;
}
