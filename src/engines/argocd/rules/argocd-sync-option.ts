import { at, below, type Site } from '../../../base/position';
import { nearest, quote } from '../../../base/text';
import type { Report } from '../../../model/finding';
import type { Rule } from '../../../model/rule';
import { brokenSet } from '../../samples';
import { generatedValues } from '../generated-fields';
import { APPLICATION } from '../kinds';
import { setsOf } from '../read-sets';

const SWITCHES =
  'ApplyOutOfSyncOnly ClientSideApplyMigration CreateNamespace FailOnSharedResource PruneLast Replace RespectIgnoreDifferences ServerSideApply SkipDryRunOnMissingResource Validate';
const OPTIONS = [
  ...SWITCHES.split(' ').flatMap((name) => [`${name}=true`, `${name}=false`]),
  ...['Prune', 'Delete'].flatMap((name) => ['true', 'false', 'confirm'].map((value) => `${name}=${value}`)),
  ...['background', 'foreground', 'orphan'].map((value) => `PrunePropagationPolicy=${value}`),
];

/** Settings that are often mistaken for sync options, by lower-case name. */
const ELSEWHERE = new Map([
  ['retry', 'retries are set in `syncPolicy.retry`'],
  ['preserveresourcesondeletion', "it is a field of the ApplicationSet's own `syncPolicy`"],
  ['force', 'it counts only on a resource, in the annotation argocd.argoproj.io/sync-options'],
  ['selfheal', 'it is a field of `syncPolicy.automated`'],
  ['allowempty', 'it is a field of `syncPolicy.automated`'],
  ['serversidediff', 'it belongs in the annotation argocd.argoproj.io/compare-options'],
]);

function* judge(options: readonly string[] = [], siteOf: (index: number) => Site): Iterable<Report> {
  for (const [index, option] of options.entries()) {
    if (option === '' || OPTIONS.includes(option) || option.includes('{{')) continue;
    const home = ELSEWHERE.get(option.split('=')[0].toLowerCase());
    const near = nearest(option, OPTIONS);
    yield {
      site: siteOf(index),
      message: `${quote(option)} is not a sync option${option.startsWith('Force=') ? ' of an Application' : ''}`,
      fix: home ? `remove it; ${home}` : near ? `write ${near}` : undefined,
    };
  }
}

export const rule: Rule = {
  id: 'argocd/sync-option',
  severity: 'warning',
  summary: 'a sync option that does not exist',
  consequence: 'Argo CD ignores it.',
  fix: 'remove it, or correct its spelling',
  upstream: 'Argo CD 3.5.1, controller/sync.go and gitops-engine/pkg/sync/common/types.go',
  examples: () => [
    {
      ...brokenSet('        automated:', '        syncOptions: [CreateNamespaces=true]\n        automated:'),
      repair: ['CreateNamespaces', 'CreateNamespace'],
    },
  ],
  *check(repository) {
    for (const { document, value } of repository.objects(APPLICATION))
      yield* judge(value.spec.syncPolicy?.syncOptions, (index) =>
        at(document, 'spec', 'syncPolicy', 'syncOptions', index),
      );
    for (const set of setsOf(repository)) {
      for (const { value, site } of generatedValues(set, 'spec', 'syncPolicy', 'syncOptions')) {
        const isInPatch = site.path.at(-1) === 'templatePatch';
        yield* judge(value as string[], (index) => (isInPatch ? site : below(site, index)));
      }
    }
  },
};
