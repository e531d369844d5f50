// Lowers `releases` on a set of the YAML source, and the fields that the source adds to its steps.

import { defined, digList, isData } from '../../../base/data';
import { at, type Site } from '../../../base/position';
import { quote } from '../../../base/text';
import type { Document } from '../../../kube/manifest';
import { identity } from '../../../model/intent';
import { reportNoSteps } from '../../../model/release-problems';
import type { Repository } from '../../../model/repository';
import type { SourceEditor } from '../../../model/source-editor';
import { type RolloutStep, readStrategy, type Strategy } from '../../../model/strategy';
import type { SourceApplicationSet, SourceStep, SourceStrategySpec } from '../types/yaml-source';
import { checkWithoutReleases, checkWithReleases } from './release-advice';
import { isFreeOf, lowerReleasedSet } from './releases';
import { readWithSchema } from './source-reading';

const ADDED_STEP_FIELDS = ['name', 'manual', 'soak', 'tolerate'];

/** A set's strategy with steps, and where that is written. */
export interface WrittenStrategy {
  readonly value: SourceStrategySpec;
  readonly site: Site;
}

function writtenSteps({ value }: WrittenStrategy): SourceStep[] {
  return digList(value, 'rollingSync', 'steps').map((step) => (isData(step) ? step : {}));
}

function usesAddedFields(written: WrittenStrategy): boolean {
  return writtenSteps(written).some((step) => ADDED_STEP_FIELDS.some((field) => field in step));
}

function toStrategy(written: WrittenStrategy, { complain }: SourceEditor): Strategy | undefined {
  const steps = writtenSteps(written).map(({ matchExpressions, name, maxUpdate, ...rest }, index) =>
    defined({
      ...rest,
      name: name ?? String(index + 1),
      select: matchExpressions && { matchExpressions },
      maxUpdate: maxUpdate === '0%' ? 0 : maxUpdate,
    }),
  );
  const deletionOrder = /^reverse$/i.test(written.value.deletionOrder ?? '') ? 'Reverse' : undefined;
  const site = { ...written.site, path: [...written.site.path, 'rollingSync'] };
  return readStrategy({ steps: steps as RolloutStep[], deletionOrder }, site, complain);
}

/** For a set without releases: the strategy with only Argo CD's own fields. It is the same object if it had no others. */
export function lowerAddedStepFields(
  set: Document,
  written: WrittenStrategy,
  editor: SourceEditor,
): SourceStrategySpec {
  if (!usesAddedFields(written)) return written.value;
  const strategy = toStrategy(written, editor);
  if (strategy) checkWithoutReleases(strategy, { name: set.name, site: at(set), complain: editor.complain });
  const steps = writtenSteps(written).map(({ name, manual, soak, tolerate, ...step }) =>
    manual ? { ...step, maxUpdate: 0 } : step,
  );
  if (strategy) editor.declare(set, { steps: strategy.steps });
  return { ...written.value, rollingSync: { steps } };
}

function labelObstacles({ steps }: Strategy, labels: object): [string, string][] {
  return steps.flatMap(({ name, requirements }) =>
    requirements.flatMap(({ key, values }): [string, string][] => {
      if (!values?.length)
        return [[`a test of whether ${quote(key)} exists, in step ${quote(name)}`, 'use In or NotIn']];
      if (Object.hasOwn(labels, key)) return [];
      return [
        [
          `a step that tests the label ${quote(key)}, which its template does not set`,
          'add it to `template.metadata.labels`',
        ],
      ];
    }),
  );
}

/** Moves the source of a set from its template into a patch that picks each Application's release. */
export function lowerSourceReleases(
  repository: Repository,
  set: Document,
  written: WrittenStrategy | undefined,
  editor: SourceEditor,
): void {
  const { complain, edit } = editor;
  const site = at(set, 'spec', 'releases');
  const { value, isValid } = readWithSchema<SourceApplicationSet>('source-applicationset', set, 'releases', editor);
  edit(set, { path: ['spec', 'releases'] });
  edit(set, { path: ['spec', 'strategy'] });
  const { releases: _, ...spec } = value.spec;
  if (!isValid || !value.spec.releases) return;
  const releases = editor.openReleases(value.spec.releases.file, identity(set.kind, set.namespace, set.name), site);
  const context = { name: set.name, site, settings: repository.settings, complain, releases };
  if (!written) reportNoSteps(context);
  const strategy = written && toStrategy(written, editor);
  if (!strategy || !isFreeOf(labelObstacles(strategy, spec.template.metadata?.labels ?? {}), context)) return;
  checkWithReleases(strategy, context);
  // What the schema would drop from the source must reach its check, so that is taken as it is written.
  const { source, sources } = (set.raw as SourceApplicationSet).spec.template?.spec ?? {};
  const template = { ...spec.template, spec: { ...spec.template.spec, source, sources } };
  const lowered = lowerReleasedSet({ ...spec, template }, strategy.steps, context);
  if (!lowered) return;

  const applicationPath = ['spec', 'template', 'spec'];
  edit(set, { path: [...applicationPath, source ? 'source' : 'sources'] });
  for (const key of ['automated', 'retry'] as const)
    edit(set, { path: [...applicationPath, 'syncPolicy', key], value: lowered.spec.template.spec.syncPolicy?.[key] });
  edit(set, { path: ['spec', 'templatePatch'], value: lowered.spec.templatePatch });
  editor.declare(set, { steps: strategy.steps, releases: lowered.releases });
}
