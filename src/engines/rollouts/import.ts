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
  const [type, props] = blueGreen ? ['BlueGreenStrategy', blueGreen] : ['CanaryStrategy', canary ?? {}];
  const strategy = program.once([type, props], () =>
    program.constant(
      document.name,
      'Strategy',
      program.construct(type, APP, program.free('app', `${document.name}-strategy`), props),
    ),
  );
  const id = program.free(chart.text, document.name);
  const lowered = defined({
    ...spec,
    selector: selectorFor(spec),
    strategy: blueGreen ? { blueGreen } : { canary: props },
  });
  declare(
    program.construct('Rollout', chart, id, { ...metadataProps(manifest, id, undefined, program), strategy, ...spec }),
    manifest,
    lowered,
    program,
  );
}

export const IMPORTER: Importer = {
  importObject(document, chart, program) {
    if (!ROLLOUT.has(document)) return false;
    reportFaults(ROLLOUT.read(document), program);
    importRollout(ROLLOUT.read(document), chart, program);
    return true;
  },
};
