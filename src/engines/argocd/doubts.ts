import { dig } from '../../base/data';
import type { Document } from '../../kube/manifest';
import { hasPlaceholder } from '../../kube/placeholders';
import type { Repository } from '../../model/repository';
import type { Rule } from '../../model/rule';
import { APPLICATION_SET } from './kinds';
import { leavesOf } from './parameters';

/** Whether the findings on a set's Applications depend on a placeholder, or on clusters that may not be its own. */
export function doubtAboutSet(
  document: Document,
  rule: Rule,
  repository: Repository,
): 'placeholder' | 'guess' | undefined {
  if (!APPLICATION_SET.has(document)) return undefined;
  const spec = dig(document.raw, 'spec');
  const inputs = [dig(spec, 'generators'), dig(spec, 'template', 'metadata', 'labels')];
  const hasUnfilledInput = rule.placeholders !== 'expected' && hasPlaceholder(inputs, false);
  const isHandWritten = !repository.outputOf(document.file);
  if (isHandWritten && (hasUnfilledInput || hasPlaceholder(dig(spec, 'strategy'), true))) return 'placeholder';
  // Cluster Secrets that happen to be in the repository may be another installation's, so they prove nothing.
  // A label that the template never sets is missing on any cluster.
  const { generators } = APPLICATION_SET.read(document).value.spec;
  const usesClusters = leavesOf(generators).some(({ clusters }) => clusters);
  const isGuess = usesClusters && rule.id !== 'appset/step-label' && repository.inventoryFor(document.file)?.partial;
  return isGuess ? 'guess' : undefined;
}
