import { Chart } from 'cdk8s';
import { Application, ApplicationStack, AppOfApps } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { source } from '../support/manifests';
import { firstRollout, stagedSet, steps, synthWithInventory, textOutput } from '../support/staged-rollouts';

describe('the blast radius', () => {
  const blastRadiusLine = (root) => /blast radius: .*/.exec(textOutput(root, 'plan'))[0];

  test.each([
    ['main', 'follow one branch'],
    ['v1.2.0', 'share one pinned revision'],
  ])('of steps on %s includes the race and its cause', (targetRevision, cause) => {
    const root = synthWithInventory(stagedSet({ source: { ...source, targetRevision } }));
    expect(blastRadiusLine(root)).toContain(
      'reaches 1 of 10 Applications in order, and up to 3 in a race, which can also pass gates',
    );
    expect(blastRadiusLine(root)).toContain(cause);
    expect(firstRollout(root, 'plan').blastRadius).toEqual({ update: 1, inRace: 3, firstInstall: 1, total: 10 });
  });

  test.each([
    [{ dev: 'v1.3.0', qa: 'v1.2.0', prod: 'v1.1.0' }],
    [{ dev: 'v1.1.0', qa: 'v1.1.0', prod: 'v1.1.0' }],
    [{ dev: 'main', qa: 'v1.1.0', prod: 'v1.1.0' }],
  ])('of steps pinned to %j shows the revisions, and does not advise pinning', (revisions) => {
    const root = synthWithInventory(stagedSet({ revisions }));
    expect(blastRadiusLine(root)).not.toContain('race');
    expect(textOutput(root, 'plan')).toContain(`web-dev-1, at ${revisions.dev}`);
    expect(textOutput(root, 'plan')).not.toContain('give each step its own revision');
  });

  test('includes a race when two steps follow one branch', () =>
    expect(
      blastRadiusLine(synthWithInventory(stagedSet({ revisions: { dev: 'main', qa: 'v1.1.0', prod: 'main' } }))),
    ).toContain('in a race'));

  test.each([
    ['HEAD', 'main', true],
    ['refs/heads/live', 'live', true],
    ['release-1.2', 'release-1.2', true],
    ['1.*', '>=1.2.0', true],
    ['2.*', '1.2.*', false],
    ['next', 'main', false],
    ['v2', 'v1', false],
    ['v1', 'v1', false],
  ])('of dev at %s and prod at %s has a race: %s', (dev, prod, races) => {
    const plan = firstRollout(synthWithInventory(stagedSet({ revisions: { dev, qa: 'v0.1.0', prod } })), 'plan');
    expect(plan.race?.cause).toBe(races ? 'branch' : undefined);
    expect(plan.steps.map(({ revisions }) => revisions)).toEqual([[dev], ['v0.1.0'], [prod]]);
    expect(plan.assumptions.join().includes('v1 is a tag')).toBe(dev === 'v1');
  });

  test('does not say that a race passes a gate which comes after it', () => {
    const last = [steps[0], { name: 'qa', select: { env: 'qa' } }, { name: 'prod', manual: true }];
    const plan = textOutput(synthWithInventory(stagedSet({ strategy: { steps: last } })), 'plan');
    expect(plan).toContain('up to 2 in a race. The steps');
    expect(plan).not.toContain('past a gate');
  });

  test('of a stack has no race when its targetRevision chooses a pinned revision for each step', () => {
    const targetRevision = '{{ if eq .metadata.labels.env "dev" }}1.3.0{{ else }}1.2.0{{ end }}';
    const root = synthWithInventory((app) => {
      const stack = new ApplicationStack(new Chart(app, 'apps'), 'web', {
        strategy: { steps: [steps[0], { name: 'rest' }] },
      });
      stack.addComponent('a', { source: { ...source, targetRevision } });
    });
    const plan = firstRollout(root, 'plan');
    expect(plan.steps.flatMap(({ revisions }) => revisions)).toEqual(['1.3.0', '1.2.0']);
    expect(plan.race).toBeUndefined();
  });

  test('of a root also counts the branches that its children follow', () => {
    const root = synthWithInventory((app) => {
      const parent = new AppOfApps(app, 'root');
      new Application(parent, 'api', { source, dependsOn: [new Application(parent, 'db', { source })] });
    });
    expect(blastRadiusLine(root)).toContain(
      '1 of 2 children if it edits their manifests. It reaches up to 2 if it is a commit to a branch',
    );
  });
});

test('plan says that an edit to values alone is synced only with the next edit or revision', () => {
  expect(textOutput(synthWithInventory(stagedSet({})), 'plan')).toContain(
    'is not synced until the next edit or revision',
  );
});
