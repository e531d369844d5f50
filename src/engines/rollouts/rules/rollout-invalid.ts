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

type Rollout = Manifest<RolloutManifest>;

function* ownRefusals({ document, value, faults }: Rollout, repository: Repository): Iterable<Refusal> {
  for (const refusal of validateRollout(value.spec)) {
    // A field that is misspelt or mistyped, or that a patch will bring, only seems to be missing.
    if (refusal.missing && (faults.length > 0 || repository.isUnfinished(document))) continue;
    if (!faults.some(({ path }) => startsWith(path, refusal.path))) yield refusal;
  }
}

/** Objects are compared only in their final form: with no patch to come, and no placeholder in what is compared. */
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
      // Of a workload only the labels of its pods are compared, and its containers often hold `$(VARIABLE)`.
      const used = dig(spec, 'template', 'metadata', 'labels') ?? spec;
      return hasPlaceholder([used, found?.namespace], true) ? undefined : found;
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
  summary: 'what the controller would mark InvalidSpec',
  consequence: 'The API server accepts it, and the controller then marks the Rollout Degraded and stops acting on it.',
  fix: 'correct the spec as the finding says',
  details: [
    'It also checks the Services, Ingresses, VirtualServices, Mappings, VirtualRouters and workload that a Rollout names, if they are in its file or folder and no kustomization patches them. Any other is taken to be elsewhere.',
    'Of the pod template it checks the labels, the restart policy, the deadline, and the names, images, mounts, ports and variables of the containers.',
    'What only a later release accepts is allowed once `versions` in waves.yaml names that release. If that is newer than waves models, a feature that the controller did not support is info.',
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
  *check(repository) {
    const neighbours = new Neighbours(repository);
    for (const rollout of repository.objects(ROLLOUT)) {
      const { document } = rollout;
      for (const found of [
        ...ownRefusals(rollout, repository),
        ...referenceRefusals(rollout, repository, neighbours),
      ]) {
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
