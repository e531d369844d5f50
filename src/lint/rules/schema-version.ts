import { isData, type Path } from '../../base/data';
import { at, keyOf, type Site } from '../../base/position';
import { pathText, quote } from '../../base/text';
import { ARGO_CD } from '../../engines/argocd/kinds';
import { brokenSet } from '../../engines/samples';
import { expandedSets } from '../../engines/support';
import type { ControllerInfo } from '../../kube/controller';
import { childSchema, type Schema, schemaNamed } from '../../kube/schema';
import type { Report } from '../../model/finding';
import type { Rule } from '../../model/rule';
import type { Settings } from '../../model/settings';
import { isOlderThan, newerThanModelled, upgradeAdvice, versionSource } from '../../model/versions';
import type { IndexedRepository } from '../../repository/repository';
import { allManifests } from '../manifests';

interface NewField {
  readonly path: Path;
  readonly since: string;
}

/** The fields of `value` that the configured controller lacks, without the fields inside those. */
function tooNewFields(value: unknown, schemaName: string, settings: Settings, controller: ControllerInfo): NewField[] {
  const found: NewField[] = [];
  const visit = (item: unknown, schema: Schema | undefined, path: Path): void => {
    if (schema?.since && isOlderThan(settings, controller, schema.since)) found.push({ path, since: schema.since });
    else if (schema && (isData(item) || Array.isArray(item))) {
      for (const [key, child] of Array.isArray(item) ? item.entries() : Object.entries(item))
        visit(child, childSchema(schema, key), [...path, key]);
    }
  };
  visit(value, schemaNamed(schemaName), []);
  return found;
}

function report(site: Site, field: string, since: string, settings: Settings, controller: ControllerInfo): Report {
  const message = `${field} needs ${controller.title} ${since}, and ${versionSource(settings, controller)}`;
  const fix = `remove the field, or ${upgradeAdvice(controller, since)}`;
  if (!newerThanModelled(settings, controller)) return { site, message, fix };
  return {
    site,
    message,
    fix,
    severity: 'info',
    consequence:
      'waves knows that release only from its previews, which lack the field. A controller without the field drops it.',
  };
}

/** A templatePatch is text, so its fields show only in the Applications. */
function* inTemplatePatches(repository: IndexedRepository): Iterable<Report> {
  const { settings } = repository;
  for (const { document, set, applications } of expandedSets(repository)) {
    const { templatePatch, template } = set.value.spec;
    if (!templatePatch) continue;
    const fieldsOf = (application: unknown): NewField[] => tooNewFields(application, 'application', settings, ARGO_CD);
    const reported = new Set(fieldsOf(template).map(({ path }) => pathText(path)));
    for (const { path, since } of applications.flatMap(({ application }) => fieldsOf(application))) {
      const field = pathText(path);
      if (reported.has(field) || !templatePatch.includes(String(path.at(-1)))) continue;
      reported.add(field);
      const site = keyOf(at(document, 'spec', 'templatePatch'));
      yield { ...report(site, `${field} in the templatePatch`, since, settings, ARGO_CD), about: field };
    }
  }
}

export const rule: Rule = {
  id: 'schema/version',
  severity: 'error',
  summary: 'a field that is newer than the configured controller',
  consequence: 'That controller drops the field without a word, so it has no effect.',
  fix: 'remove the field, or upgrade the controller and `versions` in waves.yaml',
  details:
    'It knows the first release of every field that is newer than Argo CD 3.0, Argo Rollouts 1.7 and Fleet 0.13. It also knows the new fields in the previews of Argo CD 3.6 and Argo Rollouts 1.10, which you can use once `versions` names those releases.',
  upstream: "each controller's source at its release tags",
  examples: () => [
    {
      ...brokenSet('    type: RollingSync\n', '    type: RollingSync\n    deletionOrder: Reverse\n', {
        'waves.yaml': 'versions: { argocd: "3.1" }\n',
      }),
      repair: ['"3.1"', '"3.2"'],
    },
  ],
  *check(repository) {
    const { settings } = repository;
    for (const { document, value, kind } of allManifests(repository)) {
      for (const { path, since } of tooNewFields(value, kind.schema, settings, kind.controller)) {
        const found = report(keyOf(at(document, ...path)), quote(path.at(-1)), since, settings, kind.controller);
        // A stack has this field without the user having written it.
        const isDefault = path.at(-1) === 'deletionOrder' && repository.intentOf(document)?.steps !== undefined;
        yield isDefault
          ? { ...found, fix: `set \`deletionOrder: 'AllAtOnce'\`, or ${upgradeAdvice(ARGO_CD, since)}` }
          : found;
      }
    }
    yield* inTemplatePatches(repository);
  },
};
