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
import type { ApplicationSetManifest, ApplicationSetStrategy } from './types/application-set';

/** Turns off each default that would add to the spec. */
function optionsOf(spec: ApplicationSpec): ApplicationOptions {
  const { project, destination, syncPolicy } = spec;
  const creates = syncPolicy?.syncOptions?.some((option) => option.startsWith('CreateNamespace='));
  return defined({
    ...spec,
    project: project === 'default' ? undefined : project,
    autoSync: syncPolicy?.automated ? undefined : false,
    createNamespace: destination.namespace && !creates ? false : undefined,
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

/** The nearest thing in our own terms, which lowering may or may not turn back into the same steps. */
function strategyProps({ rollingSync, deletionOrder }: ApplicationSetStrategy): RolloutStrategyProps {
  const names = new Set<string>();
  const steps = (rollingSync?.steps ?? []).map(({ matchExpressions = [], maxUpdate }, index): RolloutStep => {
    const [first] = matchExpressions;
    const natural = (first ? first.operator === 'In' && first.values?.join('-') : 'rest') || '';
    const name = natural === '' || natural.length > 30 || names.has(natural) ? `step-${index + 1}` : natural;
    names.add(name);
    const tests = matchExpressions.map(({ key = '', operator, values = [] }) => [
      key,
      operator === 'In' ? (values.length === 1 ? values[0] : values) : { not: values },
    ]);
    return defined({
      name,
      select: unlessEmpty(Object.fromEntries(tests)),
      ...(maxUpdate === 0 ? { manual: true } : { maxUpdate: maxUpdate as RolloutStep['maxUpdate'] }),
    });
  });
  return defined({ steps, deletionOrder: deletionOrder as RolloutStrategyProps['deletionOrder'] });
}

function importSet(manifest: Manifest<ApplicationSetManifest>, chart: Code, program: Program): void {
  const { document, value } = manifest;
  const { template, strategy, syncPolicy, goTemplate = false, goTemplateOptions = [], ...rest } = value.spec;
  const usual = goTemplate ? ['missingkey=error'] : [];
  const options: SetOptions = defined({
    goTemplate: goTemplate ? undefined : false,
    goTemplateOptions: canonical(goTemplateOptions) === canonical(usual) ? undefined : goTemplateOptions,
    ...rest,
    ...syncPolicy,
    template: { metadata: template.metadata },
    ...optionsOf(template.spec),
  });
  let sound = true;
  const complain = (): void => {
    sound = false;
  };
  const context: SetContext = { name: document.name, site: at(document), groups: [], settings: {}, complain };
  const verbatim = lowerSet(options, { ...context, verbatim: strategy }).spec;
  const props = strategy && strategyProps(strategy);
  const native = props && lowerSet(options, { ...context, strategy: readStrategy(props, context.site, complain) }).spec;
  const isExact = sound && canonical(native) === canonical(verbatim);
  const shared =
    strategy &&
    program.once([isExact, strategy], () =>
      program.constant(
        document.name,
        'Strategy',
        isExact
          ? program.construct('RolloutStrategy', APP, program.free('app', `${document.name}-strategy`), props)
          : literal(strategy),
      ),
    );
  const id = program.free(chart.text, document.name);
  // Without either of these keys, the construct would take it for a strategy in our own terms.
  const isRecognized = strategy !== undefined && ('type' in strategy || 'rollingSync' in strategy);
  const construct = program.construct('ApplicationSet', chart, id, {
    ...metadataProps(manifest, id, 'argocd', program),
    strategy: isRecognized ? shared : undefined,
    ...options,
  });
  declare(construct, manifest, isRecognized ? verbatim : { ...verbatim, strategy: undefined }, program);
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
