import type { SourceCompiler } from '../../model/source-editor';
import { lowerRolloutSource } from './lower';

export const SOURCE_COMPILER: SourceCompiler = {
  addedFields: ['progressThreshold'],
  lower: (_repository, documents, editor) => lowerRolloutSource(documents, editor),
};
