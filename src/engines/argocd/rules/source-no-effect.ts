import type { Rule } from '../../../model/rule';
import { application } from '../../samples';

export const rule: Rule = {
  id: 'source/no-effect',
  severity: 'warning',
  summary: 'a `syncDelay` or `timeout` in the YAML source, which waves cannot carry over',
  consequence: 'A wave waits for as long as its dependencies take.',
  fix: 'remove it; `controller.sync.timeout.seconds` bounds every sync of an installation',
  details: '`syncDelay` is only needless, so it is info.',
  upstream: 'Argo CD pull request 15280, which proposed `dependsOn` and is in no release',
  examples: () => [
    {
      files: {
        'src/apps/all.yaml': `${application('db')}---\n${application('api')}  dependsOn: { timeout: 300, selectors: [{ namePattern: [db] }] }\n`,
        'src/root.yaml': application('root', '', 'dist/apps'),
        'waves.yaml': 'source: src\n',
      },
      repair: ['timeout: 300, ', ''],
    },
  ],
};
