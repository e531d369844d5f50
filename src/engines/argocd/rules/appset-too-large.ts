import { at } from '../../../base/position';
import { formatCount } from '../../../base/text';
import type { ExampleFiles, Rule } from '../../../model/rule';
import { program } from '../../samples';
import type { SetUnit } from '../read-sets';
import { expandedSets } from '../read-sets';

/** The size of the largest object that etcd accepts by default. */
const MAX_OBJECT_BYTES = 1.5 * 1024 * 1024;
/**
 * Each Application has two entries in the set's status, and both contain its name.
 * With a name of 30 characters, they have about 280 and 175 bytes.
 */
const STATUS_BYTES_WITHOUT_NAME = 280 + 175 - 2 * 30;

function estimateStatusBytes({ applications }: SetUnit): number {
  return applications.reduce((total, { name }) => total + STATUS_BYTES_WITHOUT_NAME + 2 * name.length, 0);
}

/** An app with a stack of five components on each cluster. */
function stackOver(clusterCount: number): ExampleFiles {
  return program(`const clusters = Array.from({ length: ${clusterCount} }, (_, n) => ({ name: \`c-\${n}\`, server: \`https://c-\${n}\` }));
new waves.Inventory(app, 'clusters', { clusters });
const stack = new waves.ApplicationStack(new Chart(app, 'apps'), 'platform');
for (const name of ['dns', 'certs', 'ingress', 'logs', 'metrics']) stack.addComponent(name, { source });`);
}

export const rule: Rule = {
  id: 'appset/too-large',
  severity: 'error',
  summary: 'a RollingSync set whose status would be too large for etcd',
  consequence: 'The controller cannot save the status, so the rollout stops permanently.',
  fix: 'split it into several sets or stacks with different clusters, such as one for each region; they then roll out independently',
  details: 'About 3,000 Applications fit, and fewer with long names or a large spec.',
  upstream: "Argo CD 3.5.1, the size of an ApplicationSet's status, and etcd's default limit of 1.5 MiB",
  needsFinalForm: true,
  examples: () => [{ files: stackOver(900), repair: ['900', '300'] }],
  nearMisses: () => [
    {
      why: 'The set has 3,250 Applications, but their names are short, so its status still fits.',
      files: stackOver(650),
    },
  ],
  *check(repository) {
    for (const set of expandedSets(repository)) {
      const { document, manifest, rollingSteps, applications } = set;
      if (rollingSteps.length === 0) continue;
      const statusBytes = estimateStatusBytes(set);
      // The spec is measured only where the status is large enough to matter.
      if (statusBytes <= MAX_OBJECT_BYTES / 8) continue;
      const availableBytes = MAX_OBJECT_BYTES - JSON.stringify(manifest.value.spec).length;
      if (statusBytes <= availableBytes) continue;
      const maxApplications = Math.max(0, Math.floor((applications.length * availableBytes) / statusBytes));
      yield {
        site: at(document, 'spec', 'generators'),
        message: `${document.subject} has ${formatCount(applications.length, 'Application')}, and only about ${maxApplications} fit in etcd`,
      };
    }
  },
};
