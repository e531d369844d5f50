import { dig } from '../../base/data';
import { at, below } from '../../base/position';
import { application, broken, brokenSet } from '../../engines/samples';
import type { Manifest } from '../../kube/manifest';
import { nameFault, namespaceFault } from '../../kube/names';
import type { SchemaFault } from '../../kube/schema';
import type { KubernetesObject } from '../../kube/types';
import { replacement } from '../../model/autofix';
import type { Report } from '../../model/finding';
import type { Rule } from '../../model/rule';
import { fieldMeantBy, versionedFaultReport } from '../../model/schema-faults';
import { schemaFix } from '../../model/schema-fixes';
import { invalidLabels, invalidText } from '../../model/text-faults';
import { allManifests, kindsOf } from '../../repository/manifests';
import { misspeltKinds } from '../../repository/unusable-documents';
import { explainsMissing, misplacedFields } from '../misplaced-fields';

function* invalidMetadata({ document, value, kind }: Manifest<KubernetesObject>): Iterable<Report> {
  const { name, generateName, namespace, labels } = value.metadata;
  const site = at(document, 'metadata');
  if (!name && !generateName && dig(document.raw, 'metadata'))
    yield { site, message: `this ${document.kind} has no name`, fix: 'add `metadata.name`' };
  const { longestName = 253 } = kind.options;
  yield* invalidText(below(site, 'name'), `${document.kind} name`, name || undefined, (text) =>
    nameFault(text, longestName),
  );
  yield* invalidText(below(site, 'namespace'), 'namespace', namespace || undefined, namespaceFault);
  yield* invalidLabels(below(site, 'labels'), labels);
}

function isMisspellingOf(missing: SchemaFault, other: SchemaFault): boolean {
  return (
    other.kind === 'unknown' &&
    other.path.slice(0, -1).join() === missing.path.slice(0, -1).join() &&
    fieldMeantBy(other) === missing.path.at(-1)
  );
}

export const rule: Rule = {
  id: 'schema/invalid',
  severity: 'error',
  summary: 'a wrong type, an invalid name or a missing field',
  consequence: 'The API server or Fleet rejects the object, so nothing in it is applied.',
  fix: 'correct the value',
  upstream: 'the CRDs of Argo CD 3.5.1, Argo Rollouts 1.9.1 and Fleet 0.16.1',
  examples: () => [
    { ...brokenSet('targetRevision: main', 'targetRevision: 1.10'), repair: ['1.10', '"1.10"'] },
    broken('web.yaml', application('web'), 'name: web', 'name: Web_App'),
  ],
  nearMisses: () => [
    {
      why: 'A revision such as `1.10.0` needs no quotes, because YAML does not read it as a number.',
      files: brokenSet('targetRevision: main', 'targetRevision: 1.10.0').files,
    },
    {
      why: 'The name of an Application may contain dots and hyphens.',
      files: { 'web.yaml': application('web').replace('name: web', 'name: web.eu-1') },
    },
  ],
  autofix: {
    description:
      'It adds or removes quotes, puts a single value in a list, and corrects a misspelt choice, `kind` or `apiVersion`. It does not replace an invalid name, add a missing field, or turn on a field such as `prune`.',
    examples: () => [
      { ...brokenSet('targetRevision: main', 'targetRevision: 1.10'), repair: ['1.10', '"1.10"'] },
      brokenSet('goTemplate: true', 'goTemplate: "true"'),
      brokenSet('values: [prod]', 'values: prod'),
      broken('web.yaml', application('web'), 'kind: Application', 'kind: application'),
    ],
  },
  *check(repository) {
    for (const manifest of allManifests(repository)) {
      const { document, faults, kind } = manifest;
      const misplaced = misplacedFields(manifest, repository.settings);
      // A field that is misspelt or misplaced, or that a patch will add, only seems to be missing.
      const isMissing = (fault: SchemaFault): boolean =>
        fault.kind === 'missing' &&
        !faults.some((other) => isMisspellingOf(fault, other)) &&
        !misplaced.some((group) => explainsMissing(group, fault)) &&
        !repository.isUnfinished(document);
      for (const fault of faults.filter((one) => one.kind === 'type' || isMissing(one))) {
        const report = versionedFaultReport(document, fault, repository.settings, kind.controller);
        // A version of the controller that waves does not know may have the choice.
        yield {
          ...report,
          autofix: report.severity === 'info' ? undefined : schemaFix(fault, faults, kind.options.fieldRoles),
        };
      }
    }
    for (const { document, field, meant } of misspeltKinds(repository)) {
      yield {
        site: at(document, field),
        message: `the ${field} of ${document.name} is misspelt, so no such kind exists`,
        fix: `write ${meant}`,
        autofix: replacement([field], meant, {
          effect: `${document.name} can now be applied`,
        }),
      };
    }
    for (const kind of kindsOf(repository))
      for (const manifest of repository.objects(kind)) yield* invalidMetadata(manifest);
  },
};
