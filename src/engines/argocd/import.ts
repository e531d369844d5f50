import { canonical, defined, unlessEmpty } from '../../base/data';
import { at } from '../../base/position';
import type { Manifest } from '../../kube/manifest';
import type { Importer } from '../../model/importer';
import { APP, type Code, literal, type Program } from '../../model/program';
import { type RolloutStep, type RolloutStrategyProps, readStrategy } from '../../model/strategy';
import { declare, metadataProps, reportFaults } from '../import-objects';
import { APPLICATION, APPLICATION_SET } from './kinds';
import { type ApplicationOptions, lowerApplicationSpec } from './lower/application';
import { lowerSet, type SetContext, type SetOptions } from './lower/set';
import { rootsOf } from './read-roots';
import type { ApplicationManifest, ApplicationSpec } from './types/application';
import type {
  ApplicationSetManifest,
  ApplicationSetSpec,
  ApplicationSetStrategy,
  RollingSyncStep,
} from './types/application-set';

/** The props that give exactly this spec: each default of the construct that would add a field is turned off. */
function optionsOf(spec: ApplicationSpec): ApplicationOptions {
  const { project, destination, syncPolicy } = spec;
  const setsCreateNamespace = syncPolicy?.syncOptions?.some((option) => option.startsWith('CreateNamespace='));
  return defined({
    ...spec,
    project: project === 'default' ? undefined : project,
    autoSync: syncPolicy?.automated ? undefined : false,
    createNamespace: destination.namespace && !setsCreateNamespace ? false : undefined,
  });
}

function importApplication(manifest: Manifest<ApplicationManifest>, chart: Code, program: Program): void {
  const id = program.free(chart.text, manifest.document.name);
  const options = optionsOf(manifest.value.spec);
  declare(
    program.construct('Application', chart, id, { ...metadataProps(manifest, id, 'argocd', program), ...options }),
    manifest,
    lowerApplicationSpec(options),
    program,
  );
}

const MAX_STEP_NAME_LENGTH = 30;

/** A name made from the values that a step selects, if that gives a short one. */
function suggestedStepName({ matchExpressions: [first] = [] }: RollingSyncStep): string | undefined {
  if (!first) return 'rest';
  const name = first.operator === 'In' ? first.values?.join('-') : undefined;
  return name && name.length <= MAX_STEP_NAME_LENGTH ? name : undefined;
}

function selectOf({ matchExpressions = [] }: RollingSyncStep): RolloutStep['select'] {
  const entries = matchExpressions.map(({ key = '', operator, values = [] }) => {
    if (operator !== 'In') return [key, { not: values }];
    return [key, values.length === 1 ? values[0] : values];
  });
  return unlessEmpty(Object.fromEntries(entries));
}

/** The closest props for a `RolloutStrategy`. Lowering them does not always give the same steps again. */
function strategyProps({ rollingSync, deletionOrder }: ApplicationSetStrategy): RolloutStrategyProps {
  const usedNames = new Set<string>();
  const steps = (rollingSync?.steps ?? []).map((step, index): RolloutStep => {
    const suggested = suggestedStepName(step);
    const name = suggested && !usedNames.has(suggested) ? suggested : `step-${index + 1}`;
    usedNames.add(name);
    const limit = step.maxUpdate === 0 ? { manual: true } : { maxUpdate: step.maxUpdate as RolloutStep['maxUpdate'] };
    return defined({ name, select: selectOf(step), ...limit });
  });
  return defined({ steps, deletionOrder: deletionOrder as RolloutStrategyProps['deletionOrder'] });
}

/** The props that give exactly this spec, apart from its strategy. */
function setOptionsOf(spec: ApplicationSetSpec): SetOptions {
  const { template, strategy: _, syncPolicy, goTemplate = false, goTemplateOptions = [], ...rest } = spec;
  const defaultTemplateOptions = goTemplate ? ['missingkey=error'] : [];
  const hasDefaultOptions = canonical(goTemplateOptions) === canonical(defaultTemplateOptions);
  return defined({
    goTemplate: goTemplate ? undefined : false,
    goTemplateOptions: hasDefaultOptions ? undefined : goTemplateOptions,
    ...rest,
    ...syncPolicy,
    template: { metadata: template.metadata },
    ...optionsOf(template.spec),
  });
}

function importSet(manifest: Manifest<ApplicationSetManifest>, chart: Code, program: Program): void {
  const { document, value } = manifest;
  const { strategy } = value.spec;
  const options = setOptionsOf(value.spec);
  let hasFault = false;
  const complain = (): void => {
    hasFault = true;
  };
  const context: SetContext = { name: document.name, site: at(document), groups: [], settings: {}, complain };
  const asWritten = lowerSet(options, { ...context, verbatim: strategy }).spec;

  /** A constant for the strategy: a `RolloutStrategy` if that gives the same spec, or else the strategy as written. */
  const declareStrategy = (written: ApplicationSetStrategy): Code => {
    const props = strategyProps(written);
    const fromProps = lowerSet(options, { ...context, strategy: readStrategy(props, context.site, complain) }).spec;
    const isExact = !hasFault && canonical(fromProps) === canonical(asWritten);
    return program.once([isExact, written], () => {
      const code = isExact
        ? program.construct('RolloutStrategy', APP, program.free('app', `${document.name}-strategy`), props)
        : literal(written);
      return program.constant(document.name, 'Strategy', code);
    });
  };
  const sharedStrategy = strategy && declareStrategy(strategy);

  const id = program.free(chart.text, document.name);
  // The construct needs one of these keys to tell Argo CD's form of a strategy from the props of a `RolloutStrategy`.
  const isRecognized = strategy !== undefined && ('type' in strategy || 'rollingSync' in strategy);
  const construct = program.construct('ApplicationSet', chart, id, {
    ...metadataProps(manifest, id, 'argocd', program),
    strategy: isRecognized ? sharedStrategy : undefined,
    ...options,
  });
  declare(construct, manifest, isRecognized ? asWritten : { ...asWritten, strategy: undefined }, program);
}

export const IMPORTER: Importer = {
  importObject(document, chart, program) {
    if (APPLICATION.has(document)) {
      reportFaults(APPLICATION.read(document), program);
      importApplication(APPLICATION.read(document), chart, program);
      return true;
    }
    if (!APPLICATION_SET.has(document)) return false;
    reportFaults(APPLICATION_SET.read(document), program);
    importSet(APPLICATION_SET.read(document), chart, program);
    return true;
  },
  finish(repository, imported, program) {
    for (const { name } of rootsOf(repository).filter(({ document }) => imported.includes(document)))
      program.differences.push(
        `the root ${name} still syncs its old folder; point it at the output before you delete that`,
      );
  },
};
