import type { Rule } from '../../model/rule';
import { oldRelease, releasedProject, webEntry } from './release-samples';

const entry = (): string => webEntry(oldRelease());

export const rule: Rule = {
  id: 'release/unused',
  severity: 'warning',
  summary: 'an entry of releases.yaml that no unit uses',
  consequence: 'If a unit of that name gets releases again, its later steps go back to these old ones.',
  fix: 'run `waves promote --init`, which drops the entry. If the unit was renamed or lost `releases` by mistake, undo that',
  details: 'Only synth runs this rule.',
  upstream: 'Argo CD 3.5.1, which syncs whatever source an Application is given',
  examples: () => [{ files: releasedProject(entry(), ''), repair: ["'web', {\n", "'web', {\n  releases,\n"] }],
  nearMisses: () => [{ why: 'The set has `releases`, so it uses its entry.', files: releasedProject(entry()) }],
};
