import { Chart } from 'cdk8s';
import { Application, ApplicationStack, AppOfApps } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { source } from '../support/manifests';
import { first, set, steps, synthWithInventory, text } from '../support/staged-rollouts';

describe('the blast radius', () => {
  const line = (root) => /blast radius: .*/.exec(text(root, 'plan'))[0];

  test.each([
    ['main', 'follow one branch'],
    ['v1.2.0', 'share one pinned revision'],
  ])('of steps on %s has the race in its own line', (targetRevision, cause) => {
    const root = synthWithInventory(set({ source: { ...source, targetRevision } }));
    expect(line(root)).toContain(
      'reaches 1 of 10 Applications in order, and up to 3 in a race, which also passes gates',
    );
    expect(line(root)).toContain(cause);
    expect(first(root, 'plan').blastRadius).toEqual({ update: 1, inRace: 3, firstInstall: 1, total: 10 });
  });

  test.each([
    [{ dev: 'v1.3.0', qa: 'v1.2.0', prod: 'v1.1.0' }],
    [{ dev: 'v1.1.0', qa: 'v1.1.0', prod: 'v1.1.0' }],
    [{ dev: 'main', qa: 'v1.1.0', prod: 'v1.1.0' }],
  ])('of steps pinned to %j shows them, and does not advise pinning', (revisions) => {
    const root = synthWithInventory(set({ revisions }));
    expect(line(root)).not.toContain('race');
    expect(text(root, 'plan')).toContain(`web-dev-1, at ${revisions.dev}`);
    expect(text(root, 'plan')).not.toContain('give each step its own revision');
  });

  test('has the race where two steps still follow one branch', () =>
    expect(line(synthWithInventory(set({ revisions: { dev: 'main', qa: 'v1.1.0', prod: 'main' } })))).toContain(
      'in a race',
    ));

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
    const plan = first(synthWithInventory(set({ revisions: { dev, qa: 'v0.1.0', prod } })), 'plan');
    expect(plan.race?.cause).toBe(races ? 'branch' : undefined);
    expect(plan.steps.map(({ revisions }) => revisions)).toEqual([[dev], ['v0.1.0'], [prod]]);
    expect(plan.assumptions.join().includes('v1 is a tag')).toBe(dev === 'v1');
  });

  test('does not say that a race passes a gate which comes after it', () => {
    const last = [steps[0], { name: 'qa', select: { env: 'qa' } }, { name: 'prod', manual: true }];
    const said = text(synthWithInventory(set({ strategy: { steps: last } })), 'plan');
    expect(said).toContain('up to 2 in a race. The steps');
    expect(said).not.toContain('past a gate');
  });

  test('of a stack has no race where its targetRevision chooses a pin for each stage', () => {
    const targetRevision = '{{ if eq .metadata.labels.env "dev" }}1.3.0{{ else }}1.2.0{{ end }}';
    const root = synthWithInventory((app) => {
      const stack = new ApplicationStack(new Chart(app, 'apps'), 'web', {
        strategy: { steps: [steps[0], { name: 'rest' }] },
      });
      stack.addComponent('a', { source: { ...source, targetRevision } });
    });
    const plan = first(root, 'plan');
    expect(plan.steps.flatMap(({ revisions }) => revisions)).toEqual(['1.3.0', '1.2.0']);
    expect(plan.race).toBeUndefined();
  });

  test('of a root says what its children follow', () => {
    const root = synthWithInventory((app) => {
      const parent = new AppOfApps(app, 'root');
      new Application(parent, 'api', { source, dependsOn: [new Application(parent, 'db', { source })] });
    });
    expect(line(root)).toContain('1 of 2 children through their manifests, and up to 2 through the branches');
  });
});

test('an edit to values alone is late, and not lost for good', () => {
  expect(text(synthWithInventory(set({})), 'plan')).toContain('is not synced until the next edit or revision');
});
