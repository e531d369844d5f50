import type { Integer, Labels, NameReference } from '../../../kube/types';

export interface StringMatch {
  exact?: string;
  prefix?: string;
  regex?: string;
}

export interface IstioVirtualService {
  name: string;
  routes?: string[];
  tcpRoutes?: { port?: Integer }[];
  tlsRoutes?: { port?: Integer; sniHosts?: string[] }[];
}

export interface TrafficRouting {
  alb?: {
    ingress?: string;
    ingresses?: string[];
    servicePort: Integer;
    rootService?: string;
    annotationPrefix?: string;
    stickinessConfig?: { enabled: boolean; durationSeconds: Integer };
  };
  ambassador?: { mappings: string[] };
  apisix?: { route?: { name: string; rules?: string[] } };
  appMesh?: {
    virtualService?: { name: string; routes?: string[] };
    virtualNodeGroup?: { canaryVirtualNodeRef: NameReference; stableVirtualNodeRef: NameReference };
  };
  istio?: {
    virtualService?: IstioVirtualService;
    virtualServices?: IstioVirtualService[];
    destinationRule?: {
      name: string;
      canarySubsetName: string;
      stableSubsetName: string;
      /** @since 1.9.0 */
      additionalSubsetNames?: string[];
    };
  };
  nginx?: {
    stableIngress?: string;
    stableIngresses?: string[];
    annotationPrefix?: string;
    additionalIngressAnnotations?: Labels;
    /** @since 1.8.0 */
    canaryIngressAnnotations?: Labels;
  };
  smi?: { rootService?: string; trafficSplitName?: string };
  traefik?: { weightedTraefikServiceName: string };
  plugins?: Record<string, unknown>;
  managedRoutes?: NameReference[];
  /** @since 1.7.0 */
  maxTrafficWeight?: Integer;
}
