import { dig, startsWith } from '../../../base/data';
import { at } from '../../../base/position';
import type { Manifest } from '../../../kube/manifest';
import { hasPlaceholder } from '../../../kube/placeholders';
import type { Repository } from '../../../model/repository';
import type { Rule } from '../../../model/rule';
import { brokenCanary } from '../../samples';
import { ROLLOUT } from '../kinds';
import type { RolloutManifest } from '../types/rollout';
import { Neighbours } from '../validate/neighbours';
import { validateReferences } from '../validate/references';
import { forVersion, type Refusal } from '../validate/refusal';
import { validateRollout } from '../validate/rollout';
import { canaryWith, nginxRouting } from './samples';

type Rollout = Manifest<RolloutManifest>;

function* specRefusals({ document, value, faults }: Rollout, repository: Repository): Iterable<Refusal> {
  for (const refusal of validateRollout(value.spec)) {
    // A field that is misspelt, has the wrong type or will be added by a patch only seems to be missing.
    if (refusal.missing && (faults.length > 0 || repository.isUnfinished(document))) continue;
    if (!faults.some(({ path }) => startsWith(path, refusal.path))) yield refusal;
  }
}

/** Compares a Rollout with the objects that it names, unless a patch or a placeholder could still change the result. */
function referenceRefusals(rollout: Rollout, repository: Repository, neighbours: Neighbours): Iterable<Refusal> {
  const { document, value, faults } = rollout;
  const { selector, template, strategy } = value.spec;
  const { stableService, canaryService, pingPong, trafficRouting } = strategy?.canary ?? {};
  const compared = [selector, template?.metadata?.labels, stableService, canaryService, pingPong, trafficRouting];
  if (faults.length > 0 || repository.isUnfinished(document) || hasPlaceholder(compared, true)) return [];
  return validateReferences(value, {
    find(reference) {
      const found = neighbours.find(document, reference);
      const spec = dig(found?.raw, 'spec');
      // Only the pod labels of a workload are compared. Its containers often have `$(VARIABLE)`, which does not matter here.
      const comparedPart = dig(spec, 'template', 'metadata', 'labels') ?? spec;
      return hasPlaceholder([comparedPart, found?.namespace], true) ? undefined : found;
    },
    mayGetLabel: (key) => neighbours.mayGetLabel(document, key),
    mayBeRenamed: () => neighbours.mayBeRenamed(document),
  });
}

const SERVICE = `apiVersion: v1
kind: Service
metadata: { name: web }
spec:
  selector: { app: website }
  ports: [{ port: 80 }]
`;

export const rule: Rule = {
  id: 'rollout/invalid',
  severity: 'error',
  summary: 'a Rollout that the controller would mark InvalidSpec',
  consequence: 'The API server accepts it, and the controller then marks the Rollout Degraded and stops acting on it.',
  fix: 'correct the spec as the finding says',
  details: [
    'It also checks the Services, Ingresses, VirtualServices, Mappings, VirtualRouters and workload that a Rollout names, if they are in its file or folder and no kustomization patches them. Any other object is assumed to exist elsewhere.',
    'In the pod template, it checks the labels, the restart policy, the deadline, and the names, images, mounts, ports and variables of the containers.',
    'A spec that only a later version of the controller accepts is allowed once `versions` in waves.yaml names that version. If the named version is newer than the one that waves models, a finding about an unsupported feature has the severity info.',
  ].join(' '),
  upstream: 'Argo Rollouts 1.9.1, pkg/apis/rollouts/validation',
  examples: () => [
    brokenCanary('24h', '1d'),
    brokenCanary('setWeight: 20', 'setWeight: 150'),
    {
      ...brokenCanary('      steps:', '      stableService: web\n      steps:', { 'service.yaml': SERVICE }),
      repair: ['app: website', 'app: web'],
    },
  ],
  nearMisses: () => [
    {
      why: 'A weight may be above 100 if `maxTrafficWeight` allows it.',
      files: canaryWith({
        '      steps:': `${nginxRouting('maxTrafficWeight: 1000, ')}      steps:`,
        'setWeight: 20': 'setWeight: 150',
      }),
    },
    {
      why: 'The duration of a pause may be a number without a unit, which means seconds.',
      files: canaryWith({ '24h': '"90"' }),
    },
    {
      why: 'A weight may be lower than the weight before it.',
      files: canaryWith({ 'pause: { duration: 24h }': 'setWeight: 10' }),
    },
  ],
  *check(repository) {
    const neighbours = new Neighbours(repository);
    for (const rollout of repository.objects(ROLLOUT)) {
      const { document } = rollout;
      const refusals = [...specRefusals(rollout, repository), ...referenceRefusals(rollout, repository, neighbours)];
      for (const found of refusals) {
        const refusal = forVersion(found, repository.settings);
        if (!refusal) continue;
        const { path, message, fix, consequence, severity, related } = refusal;
        const about = found.about ?? found.message;
        yield {
          site: at(document, ...path),
          message: `${document.subject} ${message}`,
          fix,
          consequence,
          severity,
          related,
          about,
        };
      }
    }
  },
};
