import { unitGraphOf } from '../../analysis/units';
import { isReleased } from '../../model/releasing';
import type { Rule } from '../../model/rule';
import { oldRelease, releasedProject, webEntry } from './release-samples';

const entry = (): string => webEntry(oldRelease());

export const rule: Rule = {
  id: 'release/uninitialized',
  severity: 'error',
  summary: 'a unit with releases, or one of its steps or components, that releases.yaml lacks',
  consequence: 'Nothing says what its later steps should run, and a guess could update them all at once.',
  fix: 'run `waves promote NAME --init`, and commit releases.yaml',
  details: 'In synth no setting turns it off. `waves lint` reports it if the output is committed and the file is not.',
  upstream: 'Argo CD 3.5.1, which syncs whatever source an Application is given',
  examples: () => [
    {
      files: releasedProject(entry().replace('      prod: {', '      production: {')),
      repair: ['production: {', 'prod: {'],
    },
  ],
  nearMisses: () => [
    { why: 'The first step runs the source as declared, so it needs no entry.', files: releasedProject(entry()) },
  ],
  *check(repository) {
    // In synth, lowering has reported it.
    if (repository.synth) return;
    for (const { releasing, at, name } of unitGraphOf(repository).units.filter(isReleased)) {
      if (!releasing.isInitialized())
        yield { site: at, message: `${releasing.file} does not have every step of ${name}`, inputs: [releasing.file] };
    }
  },
};
