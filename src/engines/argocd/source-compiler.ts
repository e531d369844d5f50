import type { SourceCompiler } from '../../model/source-editor';
import { healthCheckFiles } from './health-check';
import { lowerArgoSource } from './lower/source';

export const SOURCE_COMPILER: SourceCompiler = {
  addedFields: ['dependsOn', 'releases'],
  lower: lowerArgoSource,
  supportFiles(intents) {
    const hasDependencies = intents.some(({ dependsOn, dependsOnSelectors }) => dependsOn ?? dependsOnSelectors);
    return hasDependencies ? healthCheckFiles() : [];
  },
};
