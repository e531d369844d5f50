// Plays random edits on random repositories. A small model of each controller, which shares no code with waves, says
// which workloads and claims stop running.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { claim, compare, deployment, FINALIZER, KEEP_POLICY, syncOptions } from '../../support/diff';
import { checkProperty } from '../../support/properties';
import { app, chartIn, configMap, documents, OWN, setOf } from '../../support/rendering';
import { needs } from '../../support/requirements';

const NAMES = ['a', 'b', 'c'];
const PROTECTIONS = {
  none: {},
  prune: syncOptions('Prune=false'),
  delete: syncOptions('Delete=false'),
  keep: KEEP_POLICY,
};

const TRAITS = {
  names: fc.subarray(NAMES),
  kind: fc.constantFrom('claim', 'workload'),
  protection: fc.constantFrom('none', 'none', ...Object.keys(PROTECTIONS)),
  tool: fc.constantFrom('directory', 'kustomize', 'helm'),
  prefix: fc.constantFrom('', 'new-'),
  namespace: fc.constantFrom('one', 'two'),
  clusters: fc.subarray(['x', 'y']),
  prunes: fc.constantFrom(true, true, false),
  cascades: fc.constantFrom(true, true, false),
  rootPrunes: fc.constantFrom(true, true, false),
};
const edit = fc.oneof(...Object.entries(TRAITS).map(([trait, values]) => values.map((value) => ({ [trait]: value }))));
const scenario = fc.record({
  owner: fc.constantFrom('children', 'set', 'bundle'),
  start: fc.record({
    ...TRAITS,
    names: fc.subarray(NAMES, { minLength: 1 }),
    clusters: fc.subarray(['x', 'y'], { minLength: 1 }),
  }),
  edits: fc.array(edit, { minLength: 1, maxLength: 3 }),
  render: fc.constantFrom(undefined, undefined, undefined, false),
});

/** With kustomize and helm, a resource that is no longer listed keeps its file or its template. */
function sourceFiles({ names, kind, protection, tool, prefix }) {
  const resourceOf = (name) => {
    const resource = kind === 'claim' ? claim(name) : deployment(name);
    return documents({ ...resource, metadata: { name, ...PROTECTIONS[protection] } });
  };
  const stays = documents(configMap('stays'));
  if (tool === 'helm') {
    const template = `${stays}\n{{- range .Values.names }}\n---\n${resourceOf('{{ $.Values.prefix }}{{ . }}')}\n{{- end }}`;
    return { ...chartIn('db', template), 'db/values.yaml': { names, prefix } };
  }
  const filesFor = (list, start) =>
    Object.fromEntries(list.map((name) => [`db/${name}.yaml`, resourceOf(start + name)]));
  if (tool === 'directory') return { 'db/stays.yaml': stays, ...filesFor(names, prefix) };
  const kustomization = { resources: ['stays', ...names].map((name) => `${name}.yaml`), namePrefix: prefix };
  return { 'db/stays.yaml': stays, ...filesFor(NAMES, ''), 'db/kustomization.yaml': kustomization };
}

function ownerFiles(owner, { namespace, clusters, prunes, cascades, rootPrunes }) {
  const syncPolicy = { automated: { prune: prunes } };
  if (owner === 'bundle') {
    const overrideTargets = [...clusters, 'nowhere'].map((clusterName) => ({ clusterName }));
    const inventory = { clusters: [{ name: 'x' }, { name: 'y' }] };
    const fleet = { name: 'db', defaultNamespace: namespace, keepResources: !cascades, overrideTargets };
    return { 'waves.yaml': 'inventory: clusters.yaml', 'clusters.yaml': inventory, 'db/fleet.yaml': fleet };
  }
  if (owner === 'set') {
    const set = setOf('db', clusters, { repoURL: OWN, path: 'db' });
    Object.assign(set.spec.template.spec, { syncPolicy, destination: { name: '{{cluster}}', namespace } });
    return { 'set.yaml': { ...set, spec: { ...set.spec, syncPolicy: { preserveResourcesOnDeletion: !cascades } } } };
  }
  const childOn = (name) =>
    app(
      `db-${name}`,
      { path: 'db' },
      { syncPolicy, destination: { name, namespace }, metadata: cascades ? FINALIZER : {} },
    );
  return {
    'root.yaml': app('root', { path: 'apps' }, { syncPolicy: { automated: { prune: rootPrunes } } }),
    'apps/all.yaml': [configMap('stays'), ...clusters.map(childOn)],
  };
}

const objectsOf = ({ names, kind, prefix, namespace }) => names.map((name) => `${kind} ${namespace}/${prefix}${name}`);

/** Whether a workload or claim on one cluster is certain to be deleted. */
function losesSomething(owner, old, now, cluster) {
  const isDropped = objectsOf(old).some((object) => !objectsOf(now).includes(object));
  const isTargetGone = !now.clusters.includes(cluster);
  if (owner === 'bundle') {
    const isUninstalled = isTargetGone || old.namespace !== now.namespace;
    return old.protection !== 'keep' && (isUninstalled ? old.cascades : isDropped);
  }
  const isPrunedBy = (policy) => policy.prunes && isDropped && old.protection !== 'prune';
  if (!isTargetGone) return isPrunedBy(now);
  if (owner === 'set' || now.rootPrunes) return old.cascades && !['delete', 'keep'].includes(old.protection);
  // The Application is left running with its old spec, and still follows the branch.
  return (
    old.prunes &&
    old.protection !== 'prune' &&
    objectsOf(old).some((object) => !objectsOf({ ...now, namespace: old.namespace }).includes(object))
  );
}

test('no edit that deletes a workload or a claim passes the gate in silence', needs('helm', 'kustomize'), () => {
  let losses = 0;
  checkProperty(
    scenario,
    ({ owner, start, edits, render }) => {
      const end = Object.assign({}, start, ...edits);
      const [before, after] = [start, end].map((state) => ({ ...sourceFiles(state), ...ownerFiles(owner, state) }));
      const { verdict, unknown, resources } = compare(before, after, { render });
      if (!start.clusters.some((cluster) => losesSomething(owner, start, end, cluster))) {
        // The other direction: where nothing is lost for sure, each loss that is claimed gives a reason or goes with its target.
        const unexplained = resources.filter(({ loss, reason, kind }) => loss && !reason && kind !== 'Application');
        if (owner !== 'children' || start.rootPrunes === end.rootPrunes) expect(unexplained).toEqual([]);
        return;
      }
      losses++;
      // A child that is left running is not rendered from the new files.
      const hasLeftChild =
        owner === 'children' && !end.rootPrunes && start.clusters.some((name) => !end.clusters.includes(name));
      if (render === false || hasLeftChild) expect(/delete/.test(verdict) || unknown.length > 0).toBe(true);
      else expect(verdict).toBe('deletes');
    },
    150,
  );
  expect(losses).toBeGreaterThan(30);
});
