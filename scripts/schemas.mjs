// Derives schemas/*.schema.json from the TypeScript types, so that the two cannot disagree.
import { createGenerator } from 'ts-json-schema-generator';

const TYPES = {
  application: 'ApplicationManifest',
  applicationset: 'ApplicationSetManifest',
  rollout: 'RolloutManifest',
  analysistemplate: 'AnalysisTemplateManifest',
  fleet: 'FleetYaml',
  gitrepo: 'GitRepoManifest',
  clustergroup: 'ClusterGroupManifest',
  rolloutstrategy: 'SourceStrategy',
  'source-application': 'SourceApplication',
  'source-applicationset': 'SourceApplicationSet',
  'source-rollout': 'SourceRollout',
  inventory: 'InventoryFile',
  waves: 'SettingsFile',
  state: 'State',
  baseline: 'Baseline',
};

const plain = (key, value) => (key === 'type' && value === 'integerOrString' ? ['integer', 'string'] : value);

export function schemaFiles() {
  const generator = createGenerator({
    path: 'src/{kube,model,engines,repository}/**/*.ts',
    skipTypeCheck: true,
    topRef: false,
    extraTags: ['since'],
  });
  return Object.entries(TYPES).map(([name, type]) => [
    `schemas/${name}.schema.json`,
    `${JSON.stringify(generator.createSchema(type), plain, 2)}\n`,
  ]);
}
