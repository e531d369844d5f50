import { expect, test } from 'vitest';
import { releaseFiles } from '../../../src/engines/fleet/release';

const filesOf = (files: Record<string, string> = {}) => new Map(Object.entries(files));
const chartThatNeeds = (folder: string) => `dependencies: [{ repository: "file://${folder}" }]`;

test('a release includes outside values files, and local charts even if they need each other', () => {
  const outside = {
    '../values.yaml': { '': 'a: 1' },
    '../db': { 'Chart.yaml': chartThatNeeds('../common') },
    '../common': { 'Chart.yaml': chartThatNeeds('../db') },
  };
  const files = releaseFiles(
    { helm: { valuesFiles: ['../values.yaml'] } },
    filesOf({ 'Chart.yaml': chartThatNeeds('../db') }),
    {
      read: (path) => filesOf(outside[path]),
      foreign: () => filesOf({ 'extra.yaml': '' }),
    },
  );
  expect([...files.keys()].sort()).toEqual([
    '../common/Chart.yaml',
    '../db/Chart.yaml',
    '../values.yaml',
    'Chart.yaml',
    'extra.yaml',
  ]);
});
