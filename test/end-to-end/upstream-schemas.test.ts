import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { load } from 'js-yaml';
import { gt } from 'semver';
import { describe, expect, test } from 'vitest';
import { PACKAGE_ROOT } from '../support/paths';
import { needs, UPSTREAM } from '../support/requirements';

const resolveRef = (node, root) =>
  node.$ref ? resolveRef((root.definitions ?? root.$defs)[node.$ref.split('/').pop()], root) : node;
const typeOf = (node) =>
  node['x-kubernetes-int-or-string'] || node.oneOf || node.anyOf
    ? 'integer,string'
    : [node.type ?? 'any'].flat().join();

/** Our schemas also have the fields of releases that are newer than upstream's files. */
const UPSTREAM_VERSIONS = { argocd: '3.5.1', rollouts: '1.9.1', fleet: '0.16.1' };

/** Where the two schemas differ in fields, types, required fields or enums. */
function differences(ownSchema, upstreamSchema, compareRequired, version) {
  const found = [];
  const visit = (left, right, path) => {
    const [a, b] = [resolveRef(left, ownSchema), resolveRef(right, upstreamSchema)];
    // A CRD cannot be recursive, so it leaves a nested matrix or merge open. We leave pod templates open.
    if (
      (typeOf(b) === 'any' && /\.(matrix|merge)$/.test(path)) ||
      (/^\.spec\.template\.spec$|\.provider\.job\.spec$/.test(path) && !a.properties?.destination)
    )
      return;
    if (typeOf(a) !== typeOf(b)) found.push(`${path}: ${typeOf(a)}, not ${typeOf(b)}`);
    if (String(a.enum) !== String(b.enum)) found.push(`${path}: enum`);
    if (/^\.(metadata|status|operation)$/.test(path)) return;
    if (compareRequired && path && String([...(a.required ?? [])].sort()) !== String([...(b.required ?? [])].sort()))
      found.push(`${path}: required`);
    for (const key of new Set(Object.keys({ ...a.properties, ...b.properties }))) {
      const since = a.properties?.[key]?.since;
      if (since && gt(since, version)) {
        if (b.properties?.[key]) found.push(`${path}.${key}: older than ${since}`);
      } else if (a.properties?.[key] && b.properties?.[key])
        visit(a.properties[key], b.properties[key], `${path}.${key}`);
      else if (`${path}.${key}` !== '.status')
        found.push(`${path}.${key}: only in ${a.properties?.[key] ? 'ours' : 'theirs'}`);
    }
    if (a.items && b.items) visit(a.items, b.items, `${path}[]`);
    if (b.additionalProperties?.type) visit(a.additionalProperties, b.additionalProperties, `${path}.*`);
  };
  visit(ownSchema, upstreamSchema, '');
  return found;
}

describe("the schemas have upstream's fields and types", needs(UPSTREAM), () => {
  test.each([
    ['application', 'argocd/application-crd.yaml'],
    ['applicationset', 'argocd/applicationset-crd.yaml'],
    ['appproject', 'argocd/appproject-crd.yaml'],
    ['rollout', 'rollouts/rollout-crd.yaml'],
    ['analysistemplate', 'rollouts/analysis-template-crd.yaml'],
    ['gitrepo', 'fleet/gitrepo.crd.yaml'],
    ['clustergroup', 'fleet/clustergroup.crd.yaml'],
    ['fleet', 'fleet/fleet.yaml.json'],
  ])('for %s', (name, file) => {
    const ownSchema = JSON.parse(readFileSync(join(PACKAGE_ROOT, `schemas/${name}.schema.json`), 'utf8'));
    const upstreamSchema = load(readFileSync(join(UPSTREAM.path, file), 'utf8'));
    // Fleet's editor schema requires more than Fleet does.
    const schema = upstreamSchema.spec?.versions[0].schema.openAPIV3Schema ?? upstreamSchema;
    expect(differences(ownSchema, schema, Boolean(upstreamSchema.spec), UPSTREAM_VERSIONS[file.split('/')[0]])).toEqual(
      [],
    );
  });
});
