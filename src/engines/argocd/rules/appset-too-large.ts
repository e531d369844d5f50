import { at } from '../../../base/position';
import { formatCount } from '../../../base/text';
import type { Rule } from '../../../model/rule';
import { program } from '../../samples';
import { expandedSets } from '../read-sets';

/** What etcd accepts by default. */
const MOST_BYTES = 1.5 * 1024 * 1024;
/** An Application costs about 280 + 175 bytes of status with a name of 30 characters, which stands in both entries. */
const BYTES_BESIDE_NAME = 280 + 175 - 2 * 30;

export const rule: Rule = {
  id: 'appset/too-large',
  severity: 'error',
  summary: 'a rolling set whose status would outgrow etcd',
  consequence: 'The controller cannot save the status, so the rollout stops for good.',
  fix: 'split it into sets or stacks over separate clusters, such as one for each region; they then roll independently',
  details: 'About 3,000 Applications fit, and fewer with long names or a large spec.',
  upstream: "Argo CD 3.5.1, the size of an ApplicationSet's status, and etcd's default limit of 1.5 MiB",
  needsFinalForm: true,
  examples: () => [
    {
      files:
        program(`const clusters = Array.from({ length: 900 }, (_, n) => ({ name: \`c-\${n}\`, server: \`https://c-\${n}\` }));
new waves.Inventory(app, 'clusters', { clusters });
const stack = new waves.ApplicationStack(new Chart(app, 'apps'), 'platform');
for (const name of ['dns', 'certs', 'ingress', 'logs', 'metrics']) stack.addComponent(name, { source });`),
      repair: ['900', '300'],
    },
  ],
  *check(repository) {
    for (const { document, manifest, rollingSteps, applications } of expandedSets(repository)) {
      const status =
        rollingSteps.length === 0
          ? 0
          : applications.reduce((total, { name }) => total + BYTES_BESIDE_NAME + 2 * name.length, 0);
      const bytes = status > MOST_BYTES / 8 ? status + JSON.stringify(manifest.value.spec).length : 0;
      if (bytes <= MOST_BYTES) continue;
      const fits = Math.max(0, Math.floor((applications.length * (MOST_BYTES - bytes + status)) / status));
      yield {
        site: at(document, 'spec', 'generators'),
        message: `${document.subject} has ${formatCount(applications.length, 'Application')}, and only about ${fits} fit in etcd`,
      };
    }
  },
};
