import { expand, promote } from 'cdk8s-waves';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { commitNamed, listOf, timeText } from '../support/argo-stand-in';
import { run, waves } from '../support/cli';
import { commit, git } from '../support/git';
import { repoURL } from '../support/manifests';
import { BIN } from '../support/paths';
import {
  APPROVE_QA,
  CLUSTERS,
  chartAt,
  inventoryOf,
  reasonsOf,
  runningSet,
  SetProject,
  STEPS,
} from '../support/releases';

afterEach(() => vi.useRealTimers());

const UNGATED = { dev: {}, prod: { maxUpdate: 2 } };
const WITHOUT_QA = CLUSTERS.filter((name) => name !== 'qa-1');
const messagesOf = (items) => items.map(({ message }) => message);

/** A set whose dev step is healthy on 1.1.0, while prod runs 1.0.0. */
function readyForProd(steps = UNGATED) {
  const project = runningSet(steps, WITHOUT_QA).release('1.1.0');
  project.argo.settle();
  return project;
}

const edited = (project, name, edit) =>
  project.argo.items().map((item) => {
    if (item.metadata.name === name) edit(item);
    return item;
  });

test('a release goes to dev at once, waits at the gate, and then fills the slots of prod in name order', () => {
  const project = runningSet().release('1.1.0');
  expect(project.on('1.1.0')).toEqual(['dev-1', 'dev-2']);
  expect(reasonsOf(project.promote())).toEqual(['updating']);

  project.argo.settle();
  expect(project.promote().waits).toMatchObject([
    { reason: 'gate', step: 'qa', release: '1.1.0', next: 'waves promote web --approve qa' },
  ]);
  expect(project.promote(APPROVE_QA).moves).toEqual([
    {
      name: 'web',
      step: 'qa',
      from: ['1.0.0'],
      to: '1.1.0',
      targets: ['web-qa-1'],
      remaining: 4,
      message: 'web 1.0.0 → 1.1.0 on qa-1; 4 to go',
    },
  ]);

  project.argo.settle();
  expect(messagesOf(project.promote().moves)).toEqual(['web 1.0.0 → 1.1.0 on prod-1 and prod-2; 2 to go']);
  expect(project.promote().moves).toEqual([]);
  project.argo.settle(['web-prod-2']);
  expect(project.promote().moves[0].targets).toEqual(['web-prod-3']);
  expect(project.finish()).toEqual(['web 1.0.0 → 1.1.0 on prod-4; none to go']);
  expect(project.promote()).toMatchObject({ moves: [], waits: [], notes: [], files: [], written: true });
});

test('an edit to the values alone is a release', () => {
  const project = runningSet(UNGATED, WITHOUT_QA).release(chartAt('1.0.0', { replicas: 3 }));
  const valuesOf = (name) => project.argo.apps.get(name).manifest.spec.source.helm?.valuesObject;
  expect([valuesOf('web-dev-1'), valuesOf('web-prod-1')]).toEqual([{ replicas: 3 }, undefined]);
  expect(project.finish()[0]).toMatch(/^web 1\.0\.0-\w{8} → 1\.0\.0-\w{8} on prod-1 and prod-2/);
  expect(valuesOf('web-prod-4')).toEqual({ replicas: 3 });
});

test('an approval is for one release, and without a status it moves nothing', () => {
  const project = runningSet().release('1.1.0');
  project.finish();
  const approval = project.run(promote, APPROVE_QA);
  expect(approval).toMatchObject({ moves: [], notes: ['web 1.1.0 is approved for step "qa".'] });
  expect(reasonsOf(approval)).toEqual(['needs-status']);
  project.release('1.2.0').finish();
  expect(project.on('1.2.0')).toEqual(['dev-1', 'dev-2']);
  expect(project.on('1.1.0')).toHaveLength(5);
  expect(runningSet().promote(APPROVE_QA).notes).toEqual([
    'No release of web waits at step "qa", so nothing was approved.',
  ]);
});

test('a first step with a limit or a gate is promoted like the others', () => {
  const limited = runningSet({ dev: { maxUpdate: 1 }, prod: {} }, WITHOUT_QA).release('1.1.0');
  expect(limited.on('1.1.0')).toEqual([]);
  expect(limited.finish()).toEqual([
    'web 1.0.0 → 1.1.0 on dev-1; 5 to go',
    'web 1.0.0 → 1.1.0 on dev-2; 4 to go',
    'web 1.0.0 → 1.1.0 on prod-1, prod-2, prod-3 and prod-4; none to go',
  ]);
  const gated = runningSet({ dev: { manual: true }, prod: {} }, WITHOUT_QA).release('1.1.0');
  expect(gated.finish()).toEqual([]);
  expect(gated.promote({ names: ['web'], approve: ['dev'] }).moves[0].targets).toHaveLength(2);
});

test('a gate holds even if its step has no targets', () => {
  const project = runningSet(STEPS, WITHOUT_QA).release('1.1.0');
  expect(project.finish()).toEqual([]);
  expect(project.promote(APPROVE_QA).moves.map(({ targets }) => targets)).toEqual([[], ['web-prod-1', 'web-prod-2']]);
});

describe('a target counts only if it runs the release and is healthy on it', () => {
  const failedSync = (item, syncResult) => Object.assign(item.status.operationState, { phase: 'Failed', syncResult });
  const OLD = { source: chartAt('1.0.0'), revision: '1.0.0' };
  const POST_SYNC = { syncPhase: 'PostSync', hookPhase: 'Failed', status: 'Synced' };
  const CASES = {
    'its spec has the old source': [(item) => Object.assign(item.spec, { source: OLD.source }), 'updating'],
    'it was compared with the old source': [
      (item) => Object.assign(item.status.sync.comparedTo, { source: OLD.source }),
      'updating',
    ],
    'it was compared at the old version': [
      (item) => Object.assign(item.status.sync, { revision: '1.0.0' }),
      'updating',
    ],
    'it is OutOfSync': [(item) => Object.assign(item.status.sync, { status: 'OutOfSync' }), 'updating'],
    'it is Suspended': [(item) => Object.assign(item.status.health, { status: 'Suspended' }), 'updating'],
    'it is Degraded': [(item) => Object.assign(item.status.health, { status: 'Degraded' }), 'failed'],
    'an operation is pending': [(item) => Object.assign(item, { operation: { sync: {} } }), 'updating'],
    'a hook is running': [(item) => Object.assign(item.status.operationState, { phase: 'Running' }), 'updating'],
    'its sync has failed': [(item) => failedSync(item, item.status.operationState.syncResult), 'failed'],
    'a PostSync hook of an older release failed': [
      (item) => failedSync(item, { ...OLD, resources: [POST_SYNC] }),
      'failed',
    ],
    'it was last looked at an hour ago': [
      (item) => Object.assign(item.status, { reconciledAt: timeText(Date.now() - 3_600_000) }),
      'stale-status',
    ],
    'it is for another cluster': [
      (item) => Object.assign(item.spec.destination, { server: 'https://other.example.com' }),
      'other-installation',
    ],
  };
  const project = readyForProd();
  const preview = (items, options = {}) => promote({ ...project.saved(items), dryRun: true, ...options });

  test.each(Object.entries(CASES))('not if %s', (_, [edit, reason]) => {
    expect(preview(edited(project, 'web-dev-2', edit))).toMatchObject({
      moves: [],
      waits: [{ reason, targets: ['web-dev-2'] }],
    });
  });

  test('not if it is missing from the status', () => {
    expect(preview(project.argo.items().slice(1))).toMatchObject({
      moves: [],
      waits: [{ reason: 'missing', targets: ['web-dev-1'] }],
    });
  });

  test('also if only an older sync failed, or no sync was needed, or the controller added empty fields', () => {
    const edits = [
      (item) => failedSync(item, OLD),
      (item) => Object.assign(item.status.operationState, { syncResult: OLD }),
      (item) => Object.assign(item.spec.source, { directory: { jsonnet: {} }, path: '' }),
    ];
    for (const edit of edits) expect(preview(edited(project, 'web-dev-2', edit)).moves).toHaveLength(1);
  });

  test('--max-age says how old a status may be', () => {
    const items = edited(project, 'web-dev-2', CASES['it was last looked at an hour ago'][0]);
    expect(preview(items, { maxAge: '2h' }).moves).toHaveLength(1);
  });

  test.each([
    ['empty', () => [], 'empty-status', 'web: the status is empty'],
    [
      'stale',
      (item) => ({ ...item, status: { ...item.status, reconciledAt: '2020-01-01T00:00:00Z' } }),
      'stale-status',
      'the status is stale',
    ],
    [
      'from another namespace',
      (item) => ({ ...item, metadata: { ...item.metadata, namespace: 'other' } }),
      'other-installation',
      'in the namespace other',
    ],
    [
      'about other sets',
      (item) => ({ ...item, metadata: { name: `x${item.metadata.name}` } }),
      'other-installation',
      'none of its Applications',
    ],
  ])('a status that is %s changes nothing, and says why', (_, change, reason, text) => {
    const stored = project.stored();
    const { moves, waits } = project.promote({}, project.argo.items().flatMap(change));
    expect({ moves, waits }).toMatchObject({ moves: [], waits: [{ reason, message: expect.stringContaining(text) }] });
    expect(project.stored()).toEqual(stored);
  });
});

describe('a failure', () => {
  test('stops the release although a slot is free, and the fix goes to the failed target first', () => {
    const project = readyForProd();
    project.argo.fails = ({ name, running }) => name === 'web-prod-2' && running.revisions[0] === '1.1.0';
    project.finish();
    expect(project.on('1.1.0')).toEqual(['dev-1', 'dev-2', 'prod-1', 'prod-2']);
    expect(project.promote().waits).toMatchObject([
      {
        reason: 'failed',
        targets: ['web-prod-2'],
        causes: [{ message: 'web-prod-2 is Degraded' }],
        next: 'release a fix, or run waves rollback web',
      },
    ]);
    project.release('1.1.1').argo.settle();
    expect(project.promote().moves[0]).toMatchObject({ from: ['1.1.0'], targets: ['web-prod-1', 'web-prod-2'] });
    project.finish();
    expect(project.on('1.1.1')).toEqual(WITHOUT_QA);
  });

  test('in an earlier step stops a release that had passed it, even once that step has moved on', () => {
    const project = readyForProd();
    project.promote();
    project.argo.settle().apps.get('web-dev-1').health = 'Degraded';
    expect(project.promote()).toMatchObject({
      moves: [],
      notes: ['web 1.1.0 has failed in step "dev", which it had passed.'],
    });
    project.release('1.2.0');
    expect(project.promote().moves).toEqual([]);
  });

  test('that is tolerated keeps its slot, and does not hold back the next step', () => {
    const project = runningSet({ dev: { tolerate: 1 }, prod: { maxUpdate: 2, tolerate: 1 } }, WITHOUT_QA).release(
      '1.1.0',
    );
    project.argo.fails = ({ name }) => name.endsWith('-1');
    expect(project.finish().map((message) => /on (.*);/.exec(message)[1])).toEqual([
      'prod-1 and prod-2',
      'prod-3',
      'prod-4',
    ]);
  });
});

test('a step finishes its release while the first step tries a newer one, but not once the source is reverted', () => {
  const [onwards, reverted] = [readyForProd(), readyForProd()];
  for (const project of [onwards, reverted]) project.promote();
  onwards.release('1.2.0').argo.settle();
  expect(messagesOf(onwards.promote().moves)).toEqual(['web 1.0.0 → 1.1.0 on prod-3 and prod-4; none to go']);
  expect(reverted.release('1.0.0').finish()).toEqual(['web 1.1.0 → 1.0.0 on prod-1 and prod-2; none to go']);
});

test('a soak counts from the latest of the promotion, the sync and the change of health', () => {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.parse('2027-01-05T09:00:00Z') });
  const project = runningSet({ dev: { soak: '10m' }, qa: { soak: '1h' }, prod: {} }).release('1.1.0');
  project.argo.settle();
  expect(messagesOf(project.promote().waits)).toEqual([
    'web 1.1.0: step "dev" soaks until 2027-01-05T09:10:00Z, which is in 10m',
  ]);
  const earlier = project.argo.items();
  vi.advanceTimersByTime(10 * 60_000);
  expect(reasonsOf(project.promote({}, earlier))).toEqual(['soak']);
  expect(project.promote().moves).toHaveLength(1);

  // The release changes no resource in qa, so its status keeps the times of the old one.
  Object.assign(project.argo.settle().apps.get('web-qa-1'), { changedAt: 1e12, finishedAt: 1e12 });
  vi.advanceTimersByTime(59 * 60_000);
  expect(reasonsOf(project.promote())).toEqual(['soak']);
  vi.advanceTimersByTime(60_000);
  expect(project.promote().moves[0].targets).toHaveLength(4);
});

describe('a cluster', () => {
  test.each([
    ['in the inventory', 'clusters.yaml'],
    ['only in the status', 'real.txt'],
  ])('that joins in mid-release, %s, starts on the old release and takes its turn', (_, file) => {
    const project = readyForProd();
    project.promote();
    project.write({ [file]: inventoryOf([...WITHOUT_QA, 'prod-5', 'prod-6']) }).realInventory = file;
    project.argo.pull(file);
    expect(project.on('1.0.0')).toEqual(['prod-3', 'prod-4', 'prod-5', 'prod-6']);
    expect(project.finish()).toEqual([
      'web 1.0.0 → 1.1.0 on prod-3 and prod-4; 2 to go',
      'web 1.0.0 → 1.1.0 on prod-5 and prod-6; none to go',
    ]);
  });

  test('that changes step gets what that step runs, and so never takes a release past a gate', () => {
    const project = runningSet({ dev: {}, qa: { maxUpdate: 1 }, prod: { manual: true } }, [
      ...CLUSTERS,
      'qa-2',
    ]).release('1.1.0');
    project.argo.settle();
    project.promote();
    expect(project.on('1.1.0')).toContain('qa-1');
    project
      .write({ 'clusters.yaml': inventoryOf([...WITHOUT_QA, 'qa-2', ['qa-1', 'prod'], ['lab-1', 'lab']]) })
      .argo.pull();
    expect(project.on('1.1.0')).toEqual(['dev-1', 'dev-2']);
  });

  test('that is missing from the status is not promoted, and keeps a slot', () => {
    const project = readyForProd();
    const { moves, waits } = project.promote(
      {},
      project.argo.items().filter(({ metadata }) => metadata.name !== 'web-prod-1'),
    );
    expect(moves[0].targets).toEqual(['web-prod-2']);
    expect(waits).toMatchObject([{ reason: 'missing', targets: ['web-prod-1'] }]);
  });

  test('can be known from the status alone, but a step that the status lacks is then not taken to be empty', () => {
    const project = readyForProd().write({ 'waves.yaml': 'source: src\n' });
    project.realInventory = 'clusters.yaml';
    const withoutDev = project.argo.items().filter(({ metadata }) => metadata.labels.env !== 'dev');
    expect(project.promote({}, withoutDev)).toMatchObject({
      moves: [],
      waits: [{ reason: 'unknown-targets', step: 'dev' }],
    });
    expect(project.finish()).toHaveLength(2);
  });
});

describe('a branch', () => {
  const onBranch = (source = { repoURL, path: 'web', targetRevision: 'main' }, first = commitNamed('first')) => {
    const project = new SetProject({ source, steps: UNGATED }, WITHOUT_QA);
    project.argo.heads.main = first;
    return project.init({ revision: first });
  };

  test('is frozen at the commit that the first step has run, and an older status cannot bring back an older one', () => {
    const project = onBranch();
    const older = project.argo.items();
    project.argo.heads.main = commitNamed('second');
    project.argo.settle(['web-dev-1']);
    expect(messagesOf(project.promote().waits)).toEqual([
      expect.stringContaining('step "dev" is not yet on one commit'),
    ]);
    project.finish();
    expect(project.on(commitNamed('second'))).toHaveLength(4);
    expect(project.on('main')).toHaveLength(2);
    expect(project.promote({}, older)).toMatchObject({ moves: [], files: [] });
  });

  test('is frozen in each of several sources, and a version range too', () => {
    const project = new SetProject(
      { source: [chartAt('1.x'), { repoURL, ref: 'values', targetRevision: 'v2.0.0' }], steps: UNGATED },
      WITHOUT_QA,
    );
    project.argo.heads['1.x'] = '1.4.0';
    project.init({ revision: '1.4.0' }).argo.heads['1.x'] = '1.5.0';
    expect(project.finish()[0]).toContain('1.4.0+v2.0.0 → 1.5.0+v2.0.0');
  });

  test('of this repository gives a release only for a commit that changes what the source reads', () => {
    const project = new SetProject(
      { source: { repoURL, path: 'web', targetRevision: 'main' }, steps: UNGATED },
      WITHOUT_QA,
    );
    project.write({
      'web/kustomization.yaml': 'resources: [../base]\n',
      'base/kustomization.yaml': '{}\n',
      '.gitignore': 'status.txt\n',
    });
    git(commit(project.root), 'remote', 'add', 'origin', repoURL);
    const push = (files) => {
      project.argo.heads.main = git(commit(project.write(files).root), 'rev-parse', 'HEAD').trim();
      return project.finish();
    };
    project.argo.heads.main = git(project.root, 'rev-parse', 'HEAD').trim();
    project.init();
    expect(push({ 'other/readme.md': 'another service' })).toEqual([]);
    expect(push({ 'base/kustomization.yaml': 'namePrefix: a\n' })).toHaveLength(2);
    expect(push({})).toEqual([]);
  });

  test('cannot be promoted without a commit', () => {
    expect(() => onBranch().run(promote, { names: ['web'], unchecked: true })).toThrow(
      /follows "main".* pass --status FILE, or --revision COMMIT/,
    );
  });
});

describe('--unchecked', () => {
  const unchecked = { names: ['web'], unchecked: true };

  test('makes one move, and stops at a gate', () => {
    const project = runningSet().edit({ source: chartAt('1.1.0') });
    expect(project.run(promote, unchecked)).toMatchObject({ moves: [], waits: [{ reason: 'gate' }] });
    expect(project.run(promote, { ...unchecked, ...APPROVE_QA }).moves).toHaveLength(1);
    const { moves, findings } = project.run(promote, unchecked);
    expect(messagesOf(moves)).toEqual(['web 1.0.0 → 1.1.0 on prod-1 and prod-2; 2 to go']);
    expect(findings.filter(({ rule }) => rule.startsWith('release/'))).toEqual([]);
    expect(Object.values(project.record().releases)[1].reached).toEqual({
      dev: 'declared',
      qa: 'unchecked',
      prod: 'unchecked',
    });
  });

  test('with --all-at-once moves every step, and warns until a status has shown the earlier steps healthy', () => {
    const project = runningSet().edit({ source: chartAt('1.0.1') });
    const skips = ({ findings }) => findings.filter(({ rule }) => rule === 'release/skips-step');
    expect(skips(project.run(promote, { ...unchecked, allAtOnce: true }))).toMatchObject([
      { severity: 'warning', file: 'releases.yaml' },
    ]);
    expect(project.on('1.0.1')).toHaveLength(CLUSTERS.length);
    project.argo.settle();
    expect(skips(project.promote())).toEqual([]);
  });
});

describe('the command', () => {
  test('reads stdin, exits 0 whether it moves or waits, and writes the text of a pull request', () => {
    const project = readyForProd();
    const piped = (input, ...args) =>
      run(project.root, process.execPath, [BIN, 'promote', '--status', '-', ...args], { input });
    const input = listOf(project.argo.items());
    expect(piped(input, '--dry-run').stdout).toBe(
      'moves: web 1.0.0 → 1.1.0 on prod-1 and prod-2; 2 to go\nThis is a dry run, so releases.yaml was not changed.\n',
    );
    expect(piped(input, '--format', 'markdown')).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/^web 1.0.0 → 1.1.0 on prod-1 and prod-2; 2 to go\n\n### Moves\n/),
    });
    const again = piped('', '--format', 'json');
    expect(again.status).toBe(0);
    expect(JSON.parse(again.stdout)).toMatchObject({ version: 1, moves: [], waits: [{ reason: 'empty-status' }] });
  });

  const project = readyForProd();

  test.each([
    [{}, 'promote needs the live state'],
    [{ unchecked: true }, 'need the name of a unit'],
    [{ names: ['web'], allAtOnce: true }, 'also needs --unchecked'],
    [{ names: ['web'], init: true, unchecked: true }, '--init moves nothing'],
    [{ names: ['wbe'], unchecked: true }, 'did you mean "web"?'],
    [{ names: ['web/db'], unchecked: true }, 'web has no component "db"'],
    [{ names: ['web'], approve: ['prod'] }, '"prod" is not a gate of web'],
    [{ status: 'clusters.yaml' }, 'contains no Kubernetes objects'],
    [{ status: 'absent.json' }, 'cannot read absent.json'],
    [{ status: 'clusters.yaml', maxAge: '2 days' }, 'is not a duration'],
    [{ names: ['web'], unchecked: true, revision: 'main' }, 'is not a commit or a version'],
    [{ name: 'web' }, 'did you mean "names"?'],
  ])('refuses %j', (options, message) => {
    expect(() => promote({ cwd: project.root, ...options })).toThrow(message);
  });

  test('leaves releases.yaml and the output as they were if synth fails, or if the output cannot be replaced', () => {
    const broken = readyForProd().edit({ application: { projct: 'x' } });
    const { status, stdout } = waves(broken.root, 'promote', '--status', broken.saved().status);
    expect({ status, end: stdout.trim().split('\n').at(-1) }).toEqual({ status: 1, end: 'No release was changed.' });
    const stored = broken.stored();
    expect(() => broken.promote()).toThrow('projct');
    expect(broken.stored()).toEqual(stored);
    expect(broken.record().steps.prod.batches).toBeUndefined();

    const blocked = readyForProd().write({ 'src/notes.txt': 'new', 'dist/notes.txt': "the user's own" });
    const before = blocked.stored();
    expect(() => blocked.promote()).toThrow('would overwrite');
    expect(blocked.stored()).toEqual(before);
  });
});

test('releases.yaml keeps the templates of a source, and nothing that a cluster fills in', () => {
  const source = chartAt('1.0.0', { token: '{{ index .metadata.annotations "token" }}' });
  const project = new SetProject({ source, steps: UNGATED }, []);
  const clusters = JSON.parse(inventoryOf(WITHOUT_QA)).clusters.map((cluster) => ({
    ...cluster,
    annotations: { token: 'hunter2' },
  }));
  project
    .write({ 'clusters.yaml': JSON.stringify({ clusters }) })
    .init()
    .release({ ...source, targetRevision: '1.1.0' })
    .finish();
  expect(JSON.stringify(expand({ cwd: project.root }))).toContain('hunter2');
  expect(JSON.stringify(project.stored())).not.toContain('hunter2');
});
