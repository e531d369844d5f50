import { keyOf } from '../../../base/position';
import type { Rule } from '../../../model/rule';
import { brokenSet } from '../../samples';
import { generatedValues } from '../generated-fields';
import { SYNC_WAVE } from '../kinds';
import { setsOf } from '../read-sets';
import { setFiles } from './samples';

export const rule: Rule = {
  id: 'wave/in-template',
  severity: 'warning',
  summary: "a sync wave on an ApplicationSet's template",
  consequence:
    "Sync waves order only the resources within one Application's sync. The set's controller never reads the annotation, and creates all its Applications at once.",
  fix: 'remove it; to order the Applications of a set, label them and use RollingSync steps',
  upstream: 'Argo CD 3.5.1, applicationset/, which never reads the annotation',
  placeholders: 'irrelevant',
  examples: () => [brokenSet('      labels: {', `      annotations: { ${SYNC_WAVE}: "2" }\n      labels: {`)],
  nearMisses: () => [
    {
      why: 'The annotation is on the set itself, where it tells a root when to apply the set.',
      files: setFiles({ from: 'spec:\n', to: `  annotations: { ${SYNC_WAVE}: "2" }\nspec:\n` }),
    },
  ],
  *check(repository) {
    for (const set of setsOf(repository)) {
      const [wave] = generatedValues(set, 'metadata', 'annotations', SYNC_WAVE);
      if (wave)
        yield {
          site: keyOf(wave.site),
          message: `the sync wave in the template of ${set.document.subject} has no effect on the order`,
        };
    }
  },
};
