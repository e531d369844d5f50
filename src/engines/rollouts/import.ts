import { defined } from '../../base/data';
import type { Manifest } from '../../kube/manifest';
import type { Importer } from '../../model/importer';
import { APP, type Code, type Program } from '../../model/program';
import { declare, metadataProps, reportFaults } from '../import-objects';
import { ROLLOUT } from './kinds';
import { selectorFor } from './lower';
import type { RolloutManifest } from './types/rollout';

function importRollout(manifest: Manifest<RolloutManifest>, chart: Code, program: Program): void {
  const { document, value } = manifest;
  const { strategy: { canary, blueGreen } = {}, ...spec } = value.spec;
  const strategyClass = blueGreen ? 'BlueGreenStrategy' : 'CanaryStrategy';
  const strategyProps = blueGreen ?? canary ?? {};
  const declareStrategy = (): Code => {
    const strategyId = program.free('app', `${document.name}-strategy`);
    return program.constant(
      document.name,
      'Strategy',
      program.construct(strategyClass, APP, strategyId, strategyProps),
    );
  };
  // Rollouts with equal strategies share one variable.
  const strategy = program.once([strategyClass, strategyProps], declareStrategy);
  const id = program.free(chart.text, document.name);
  const lowered = defined({
    ...spec,
    selector: selectorFor(spec),
    strategy: blueGreen ? { blueGreen } : { canary: strategyProps },
  });
  const props = { ...metadataProps(manifest, id, undefined, program), strategy, ...spec };
  declare(program.construct('Rollout', chart, id, props), manifest, lowered, program);
}

export const IMPORTER: Importer = {
  importObject(document, chart, program) {
    if (!ROLLOUT.has(document)) return false;
    const manifest = ROLLOUT.read(document);
    reportFaults(manifest, program);
    importRollout(manifest, chart, program);
    return true;
  },
};
