import type { ExampleFiles, Rule } from '../../../model/rule';
import { application } from '../../samples';

/** A YAML source in which `api` depends on `db`. `fields` are added to its `dependsOn`. */
function sourceWith(fields: string): ExampleFiles {
  return {
    'src/apps/all.yaml': `${application('db')}---\n${application('api')}  dependsOn: { ${fields}, selectors: [{ namePattern: [db] }] }\n`,
    'src/root.yaml': application('root', '', 'dist/apps'),
    'waves.yaml': 'source: src\n',
  };
}

export const rule: Rule = {
  id: 'source/no-effect',
  severity: 'warning',
  summary: 'a `syncDelay` or `timeout` in the YAML source, which waves cannot compile',
  consequence: 'A sync wave waits for its dependencies, with no time limit.',
  fix: 'remove it; `controller.sync.timeout.seconds` sets one time limit for every sync of an installation',
  details: 'For `syncDelay` the finding is info, because sync waves already provide this delay.',
  upstream: 'Argo CD pull request 15280, which proposed `dependsOn` and is not in any release',
  examples: () => [{ files: sourceWith('timeout: 300'), repair: ['timeout: 300, ', ''] }],
  nearMisses: () => [
    {
      why: 'A `syncDelay` or `timeout` of 0 asks for nothing, so nothing is lost.',
      files: sourceWith('syncDelay: 0, timeout: 0'),
    },
  ],
};
