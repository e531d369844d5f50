import { dig, unique } from '../../../base/data';
import { at, below, type Site } from '../../../base/position';
import { nearest, quote } from '../../../base/text';
import type { Document } from '../../../kube/manifest';
import { type Proposal, removal, replacement } from '../../../model/autofix';
import type { Report } from '../../../model/finding';
import { onlyMatch } from '../../../model/misspelling';
import type { Rule } from '../../../model/rule';
import { brokenSet } from '../../samples';
import { generatedValues } from '../generated-fields';
import { APPLICATION } from '../kinds';
import { setsOf } from '../read-sets';
import { setFiles } from './samples';

const BOOLEAN_OPTIONS = [
  'ApplyOutOfSyncOnly',
  'ClientSideApplyMigration',
  'CreateNamespace',
  'FailOnSharedResource',
  'PruneLast',
  'Replace',
  'RespectIgnoreDifferences',
  'ServerSideApply',
  'SkipDryRunOnMissingResource',
  'Validate',
];
const OPTIONS = [
  ...BOOLEAN_OPTIONS.flatMap((name) => [`${name}=true`, `${name}=false`]),
  ...['Prune', 'Delete'].flatMap((name) => ['true', 'false', 'confirm'].map((value) => `${name}=${value}`)),
  ...['background', 'foreground', 'orphan'].map((value) => `PrunePropagationPolicy=${value}`),
];

/** Where to put the settings that are often mistaken for sync options. The keys are in lower case. */
const ADVICE_BY_SETTING = new Map([
  ['retry', 'retries are set in `syncPolicy.retry`'],
  ['preserveresourcesondeletion', "it is a field of the ApplicationSet's own `syncPolicy`"],
  ['force', 'it works only on a resource, in the annotation argocd.argoproj.io/sync-options'],
  ['selfheal', 'it is a field of `syncPolicy.automated`'],
  ['allowempty', 'it is a field of `syncPolicy.automated`'],
  ['serversidediff', 'it belongs in the annotation argocd.argoproj.io/compare-options'],
]);

/** Undefined where the rule's own fix applies. */
function fixFor(option: string): string | undefined {
  const [name] = option.split('=');
  const advice = ADVICE_BY_SETTING.get(name.toLowerCase());
  if (advice) return `remove it; ${advice}`;
  const similarOption = nearest(option, OPTIONS);
  return similarOption ? `write ${similarOption}` : undefined;
}

const nameOf = (option: string): string => option.split('=')[0];

/** The option that was meant, if its name and its value each have a single near match. */
function optionMeantBy(option: string): string | undefined {
  const [writtenName, writtenValue = 'true', ...rest] = option.split('=').map((part) => part.trim());
  const name = onlyMatch(writtenName, unique(OPTIONS.map(nameOf)));
  const values = OPTIONS.filter((known) => nameOf(known) === name).map((known) => known.split('=')[1]);
  const value = onlyMatch(writtenValue, values);
  return value === undefined || rest.length > 0 ? undefined : `${name}=${value}`;
}

function autofixFor(option: string, options: readonly string[], { source, path }: Site): Proposal | undefined {
  const { raw } = source as Document;
  // A template may have made the option from other text.
  if (dig(raw, ...path) !== option) return undefined;
  if (option.toLowerCase() === 'retry=true' && dig(raw, ...path.slice(0, -2), 'retry'))
    return { summary: `remove ${quote(option)}, since \`retry\` is set`, edits: [removal(raw, path)] };
  const meant = optionMeantBy(option);
  const isSetElsewhere = options.some(
    (other) => other !== option && nameOf(optionMeantBy(other) ?? '') === nameOf(meant ?? ''),
  );
  return replacement(path, isSetElsewhere ? undefined : meant, {
    effect: `each sync now uses ${meant}`,
    changesRollout: /^(PruneLast|ApplyOutOfSyncOnly)=true$|=confirm$/.test(meant ?? ''),
    whyUnsafe: meant === 'Replace=true' ? 'Replace=true can delete resources and create them again' : undefined,
  });
}

function* unknownOptions(options: readonly string[] = [], siteOf: (index: number) => Site): Iterable<Report> {
  for (const [index, option] of options.entries()) {
    if (option === '' || OPTIONS.includes(option) || option.includes('{{')) continue;
    yield {
      site: siteOf(index),
      message: `${quote(option)} is not a sync option${option.startsWith('Force=') ? ' of an Application' : ''}`,
      fix: fixFor(option),
      autofix: autofixFor(option, options, siteOf(index)),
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
  nearMisses: () => [
    {
      why: 'Not every option is true or false: `Prune=confirm` and `PrunePropagationPolicy=orphan` are valid.',
      files: setFiles({
        from: '        automated:',
        to: '        syncOptions: [Prune=confirm, PrunePropagationPolicy=orphan]\n        automated:',
      }),
    },
  ],
  autofix: {
    description:
      'It corrects an option whose name and value each have a single near match, and adds a missing `=true`, unless the result is `Replace=true`. It removes `Retry=true` if `syncPolicy.retry` is set.',
    examples: () => [
      ...rule.examples(),
      {
        ...brokenSet(
          '        automated:',
          '        syncOptions: [Retry=true, PruneLast=true]\n        retry: { limit: 5 }\n        automated:',
        ),
        repair: ['Retry=true, ', ''],
      },
    ],
  },
  *check(repository) {
    for (const { document, value } of repository.objects(APPLICATION))
      yield* unknownOptions(value.spec.syncPolicy?.syncOptions, (index) =>
        at(document, 'spec', 'syncPolicy', 'syncOptions', index),
      );
    for (const set of setsOf(repository)) {
      for (const { value, site } of generatedValues(set, 'spec', 'syncPolicy', 'syncOptions')) {
        const isInPatch = site.path.at(-1) === 'templatePatch';
        yield* unknownOptions(value as string[], (index) => (isInPatch ? site : below(site, index)));
      }
    }
  },
};
