import { expect, test } from 'vitest';
import { switchedOffIn } from '../../src/repository/switched-off';

const find = (...lines: string[]) => switchedOffIn('apps/kustomization.yaml', lines.join('\r\n'));

test.each(['# - web.yaml', '  ## - "web.yaml" # later', '  - # web.yaml'])('finds the entry %j', (line) => {
  expect(find('resources:', line)).toEqual({ inputs: ['apps/web.yaml'], patches: [] });
});

test('an entry belongs to the key above it, even if that key is commented out', () => {
  expect(find('# patches:', '#   - path: size.yaml', 'resources:', '# - ../base')).toEqual({
    inputs: ['base'],
    patches: ['apps/size.yaml'],
  });
});

test('ignores active entries and ordinary comments', () => {
  expect(find('resources:', '- web.yaml # the shop', '# - add the database later')).toEqual({
    inputs: [],
    patches: [],
  });
});
