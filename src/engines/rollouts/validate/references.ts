import { dig, digList, digText, isData, mapValues, type Path, toList, unique } from '../../../base/data';
import { at } from '../../../base/position';
import { formatCount, formatList, quote } from '../../../base/text';
import type { Document } from '../../../kube/manifest';
import { holds, labelOf, requirementsOf, selectorFaults, selectorText } from '../../../kube/selector';
import type { Labels } from '../../../kube/types';
import { BLUE_GREEN_PATH, CANARY_PATH, ROUTING_PATH, workloadKindOf } from '../kinds';
import type { CanarySpec, RolloutManifest, RolloutSpec } from '../types/rollout';
import { validateVirtualService } from './istio';
import type { ObjectReference } from './neighbours';
import type { Refusal } from './refusal';

/** Looks up the objects that one Rollout refers to. */
export interface References {
  /** Returns the object only if it is in the repository, will not be patched, and is certain to be the right one. */
  find(reference: ObjectReference): Document | undefined;
  /** Whether some other tool may still set or change a label. */
  mayGetLabel(key: string): boolean;
  /** Whether some other tool may still change the names of the objects. */
  mayBeRenamed(): boolean;
}

const POD_HASH = 'rollouts-pod-template-hash';
const MANAGED_BY = 'argo-rollouts.argoproj.io/managed-by-rollouts';

const labelsAt = (value: unknown, ...path: Path): Labels => {
  const map = dig(value, ...path);
  return isData(map) ? mapValues(map, (text) => String(text ?? '')) : {};
};

/** The labels of the Rollout's pods, if they are known. */
function podLabels({ workloadRef, template }: RolloutSpec, { find }: References): Labels | undefined {
  if (!workloadRef) return template?.metadata?.labels;
  const kind = workloadKindOf(workloadRef);
  if (!kind) return undefined;
  const workload = find({ groups: [kind.group], kind: kind.name, name: workloadRef.name ?? '' });
  return workload && labelsAt(workload.raw, ...kind.templatePath, 'metadata', 'labels');
}

function* validateSelector(
  { workloadRef, selector }: RolloutSpec,
  labels: Labels,
  { mayGetLabel }: References,
): Iterable<Refusal> {
  if (!workloadRef || selectorFaults(selector).length > 0) return;
  const unmet = requirementsOf(selector).filter(
    (item) => !holds(item, labelOf(labels, item.key)) && !mayGetLabel(item.key),
  );
  if (unmet.length > 0)
    yield {
      path: ['spec', 'selector'],
      message: `selects ${selectorText(unmet)}, which the pods of ${workloadRef.kind} ${workloadRef.name} do not match`,
      fix: 'make the selector match the labels of those pods',
    };
}

function serviceFields({ strategy }: RolloutSpec): { name?: string; path: Path }[] {
  const { canary, blueGreen } = strategy ?? {};
  return [
    { name: blueGreen?.activeService, path: [...BLUE_GREEN_PATH, 'activeService'] },
    { name: blueGreen?.previewService, path: [...BLUE_GREEN_PATH, 'previewService'] },
    { name: canary?.stableService, path: [...CANARY_PATH, 'stableService'] },
    { name: canary?.canaryService, path: [...CANARY_PATH, 'canaryService'] },
    { name: canary?.pingPong?.pingService, path: [...CANARY_PATH, 'pingPong', 'pingService'] },
    { name: canary?.pingPong?.pongService, path: [...CANARY_PATH, 'pingPong', 'pongService'] },
  ];
}

function* validateServices(
  { metadata, spec }: RolloutManifest,
  labels: Labels | undefined,
  { find, mayGetLabel, mayBeRenamed }: References,
): Iterable<Refusal> {
  for (const { name, path } of serviceFields(spec)) {
    const service = name && find({ groups: [''], kind: 'Service', name });
    if (!service) continue;
    const unmet = Object.entries(labelsAt(service.raw, 'spec', 'selector'))
      .filter(([key, value]) => key !== POD_HASH && labelOf(labels, key) !== value && !mayGetLabel(key))
      .map(([key, value]) => `${key}=${value}`);
    if (labels && unmet.length > 0)
      yield {
        path,
        message: `uses ${service.subject}, which selects ${unmet.join(', ')}, and its pods do not have that`,
        fix: "make the Service select only labels of the Rollout's pod template",
        related: [{ site: at(service, 'spec', 'selector'), note: 'the selector' }],
      };
    const manager = digText(service.raw, 'metadata', 'annotations', MANAGED_BY);
    if (manager !== undefined && manager !== metadata.name && !mayBeRenamed())
      yield {
        path,
        message: `uses ${service.subject}, which is marked as managed by the Rollout ${quote(manager)}`,
        fix: 'remove that annotation, which the controller sets itself, or use another Service',
        related: [{ site: at(service, 'metadata', 'annotations', MANAGED_BY), note: 'the annotation' }],
      };
  }
}

/** The Services that the rules of an Ingress lead to. The controller does not count its default backend. */
function backendsOf({ raw }: Document): string[] {
  const paths = digList(raw, 'spec', 'rules').flatMap((rule) => digList(rule, 'http', 'paths'));
  return unique(
    paths.flatMap(
      (path) => digText(path, 'backend', 'service', 'name') ?? digText(path, 'backend', 'serviceName') ?? [],
    ),
  );
}

function* validateIngresses({ trafficRouting, stableService }: CanarySpec, { find }: References): Iterable<Refusal> {
  const { alb, nginx } = trafficRouting ?? {};
  const nginxIngresses = [...toList(nginx?.stableIngress), ...toList(nginx?.stableIngresses)];
  const albIngresses = [...toList(alb?.ingress), ...toList(alb?.ingresses)];
  // With both routers, the controller reads only the Ingresses of ALB.
  const names = alb ? albIngresses : nginxIngresses;
  const albService = alb?.rootService || stableService;
  for (const name of names) {
    const wanted = nginxIngresses.includes(name) ? stableService : albService;
    const ingress = find({ groups: ['networking.k8s.io', 'extensions'], kind: 'Ingress', name });
    if (!wanted || !ingress) continue;
    const backends = backendsOf(ingress);
    if (!backends.includes(wanted))
      yield {
        path: [...ROUTING_PATH, alb ? 'alb' : 'nginx'],
        message: `routes through ${ingress.subject}, which has no rule that leads to the Service ${quote(wanted)}`,
        fix: `make ${quote(wanted)} the backend of a path in its \`rules\``,
        related: [{ site: at(ingress, 'spec', 'rules'), note: `lead to ${formatList(backends) || 'no Service'}` }],
      };
  }
}

function* validateVirtualServices(canary: CanarySpec, { find }: References): Iterable<Refusal> {
  const { virtualService, virtualServices = [] } = canary.trafficRouting?.istio ?? {};
  const path = [...ROUTING_PATH, 'istio'];
  const entries = [
    ...toList(virtualService).map((entry) => ({ entry, path: [...path, 'virtualService'] })),
    ...virtualServices.map((entry, index) => ({ entry, path: [...path, 'virtualServices', index] })),
  ];
  for (const { entry, path } of entries) {
    const [name, namespace] = entry.name.split('.');
    const document = find({ groups: ['networking.istio.io'], kind: 'VirtualService', name, namespace });
    if (document) yield* validateVirtualService(document, entry, canary, path);
  }
}

function* validateMappings({ trafficRouting }: CanarySpec, { find }: References): Iterable<Refusal> {
  const names = trafficRouting?.ambassador?.mappings ?? [];
  for (const [index, name] of names.entries()) {
    const mapping = find({ groups: ['getambassador.io', 'x.getambassador.io'], kind: 'Mapping', name });
    const weight = dig(mapping?.raw, 'spec', 'weight');
    if (mapping && Number.isInteger(weight) && weight !== 0)
      yield {
        path: [...ROUTING_PATH, 'ambassador', 'mappings', index],
        message: `routes through ${mapping.subject}, which has a weight of its own`,
        fix: 'remove the weight; the controller sets one on its own copy of the Mapping',
        related: [{ site: at(mapping, 'spec', 'weight'), note: 'the weight' }],
      };
  }
}

/** The VirtualRouter that provides an App Mesh VirtualService. */
function findVirtualRouter(serviceName: string | undefined, { find }: References): Document | undefined {
  if (!serviceName) return undefined;
  const groups = ['appmesh.k8s.aws'];
  const service = find({ groups, kind: 'VirtualService', name: serviceName });
  const reference = dig(service?.raw, 'spec', 'provider', 'virtualRouter', 'virtualRouterRef');
  const name = digText(reference, 'name');
  if (!name) return undefined;
  return find({ groups, kind: 'VirtualRouter', name, namespace: digText(reference, 'namespace') || undefined });
}

function* validateAppMesh({ trafficRouting }: CanarySpec, references: References): Iterable<Refusal> {
  const router = findVirtualRouter(trafficRouting?.appMesh?.virtualService?.name, references);
  if (!router) return;
  const errorAt = (fault: string, ...place: Path): Refusal => ({
    path: [...ROUTING_PATH, 'appMesh', 'virtualService'],
    message: `routes through ${router.subject}, ${fault}`,
    fix: 'give each route two weightedTargets: the stable node and the canary node',
    related: [{ site: at(router, 'spec', 'routes', ...place), note: 'here' }],
  });
  const routes = digList(router.raw, 'spec', 'routes');
  if (routes.length === 0) yield errorAt('which has no routes');
  for (const [index, route] of routes.entries()) {
    const rule = ['httpRoute', 'tcpRoute', 'http2Route', 'grpcRoute'].map((type) => dig(route, type)).find(isData);
    const targets = digList(rule, 'action', 'weightedTargets').length;
    if (targets === 2) continue;
    const name = quote(digText(route, 'name') ?? index + 1);
    yield errorAt(`whose route ${name} has ${formatCount(targets, 'target')}`, index);
  }
}

/** Checks the objects that a Rollout refers to. An object that is not found is skipped, since it may be defined elsewhere. */
export function* validateReferences(rollout: RolloutManifest, references: References): Iterable<Refusal> {
  const labels = podLabels(rollout.spec, references);
  if (labels) yield* validateSelector(rollout.spec, labels, references);
  yield* validateServices(rollout, labels, references);
  const canary = rollout.spec.strategy?.canary;
  if (!canary?.trafficRouting || references.mayBeRenamed()) return;
  yield* validateIngresses(canary, references);
  yield* validateVirtualServices(canary, references);
  yield* validateMappings(canary, references);
  yield* validateAppMesh(canary, references);
}
