import { dig } from '../../base/data';
import type { Document } from '../../kube/manifest';
import { hasPlaceholder } from '../../kube/placeholders';
import type { Engine } from '../../model/engine';
import type { Repository } from '../../model/repository';
import type { Rule } from '../../model/rule';
import { ANALYSIS_TEMPLATE, CLUSTER_ANALYSIS_TEMPLATE, ROLLOUT } from './kinds';
import { rolloutsOf } from './read';

/** A placeholder in a hand-written Rollout's strategy or pod labels could change any finding about its steps. */
function doubtAboutRollout(document: Document, _rule: Rule, repository: Repository): 'placeholder' | undefined {
  if (!ROLLOUT.has(document) || repository.outputOf(document.file)) return undefined;
  const spec = dig(document.raw, 'spec');
  const strategyAndLabels = [dig(spec, 'strategy'), dig(spec, 'template', 'metadata', 'labels')];
  return hasPlaceholder(strategyAndLabels, false) ? 'placeholder' : undefined;
}

export const engine: Engine = {
  read: (repository) => ({ units: rolloutsOf(repository), edges: [] }),
  kinds: [ROLLOUT, ANALYSIS_TEMPLATE, CLUSTER_ANALYSIS_TEMPLATE],
  doubtAbout: doubtAboutRollout,

  // Each of these is loaded only by the commands that need it.
  get rules() {
    return require('./rules').RULES;
  },
  get sharedChecks() {
    return require('./rules').SHARED_CHECKS;
  },
  get yamlSource() {
    return require('./source-compiler').SOURCE_COMPILER;
  },
  get importer() {
    return require('./import').IMPORTER;
  },
};
