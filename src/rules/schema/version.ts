import { isData, type Path } from '../../core/data';
import { at, keyOf } from '../../core/position';
import { childSchema, type Schema, schemaNamed } from '../../core/schema';
import { quote } from '../../core/text';
import { CONTROLLER_NAMES, runs, versionOf } from '../../core/versions';
import { allManifests } from '../manifests';
import type { Rule } from '../rule';
import { brokenSet } from '../samples';

function* datedFields(value: unknown, schema: Schema | undefined, path: Path): Iterable<[Path, string]> {
  if (schema?.since) yield [path, schema.since];
  if (!schema || !(isData(value) || Array.isArray(value))) return;
  for (const [key, item] of Array.isArray(value) ? value.entries() : Object.entries(value))
    yield* datedFields(item, childSchema(schema, key), [...path, key]);
}

export const rule: Rule = {
  id: 'schema/version',
  severity: 'error',
  summary: 'a field that is newer than the configured controller',
  consequence: 'That controller drops the field without a word, so it has no effect.',
  fix: 'remove the field, or upgrade the controller and `versions` in waves.yaml',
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
    for (const { document, value, kind } of allManifests(repository).filter(
      ({ kind }) => settings.versions?.[kind.controller],
    )) {
      const name = CONTROLLER_NAMES[kind.controller];
      for (const [path, since] of datedFields(value, schemaNamed(kind.schema), [])) {
        if (!runs(settings, kind.controller, `<${since}`)) continue;
        yield {
          site: keyOf(at(document, ...path)),
          message: `${quote(path.at(-1))} needs ${name} ${since}, and waves.yaml says that you run ${versionOf(settings, kind.controller)}`,
        };
      }
    }
  },
};
