import { defined } from '../core/data';
import type { PendingGate } from '../core/declared';
import type { Site } from '../core/position';
import { selectorOf } from '../core/selector';
import type { Strategy } from '../core/strategy';
import { didYouMean, quote } from '../core/text';
import { type Files, joinPath } from '../core/tree';
import { bundleDigest, floatingContent } from './digest';
import { lowerPartitions, partitionSteps, pendingGate, type StrategyContext } from './lower-strategy';
import type { FleetYaml } from './types';

export interface BundleContext extends StrategyContext {
  readonly site: Site;
  readonly strategy?: Strategy;
  readonly approved?: Readonly<Record<string, string>>;
  /** Whether `scope` is narrower than the GitRepo's targets. */
  readonly narrowed: boolean;
  /** Everything in the bundle's folder but fleet.yaml. */
  readonly files: Files;
  /** Applies the user's patches. */
  readonly finish: (bundle: FleetYaml) => FleetYaml;
}

function checkContent(bundle: FleetYaml, { site, files, complain }: BundleContext): void {
  const { subject } = site.source;
  const dir = bundle.kustomize?.dir;
  const remote = Boolean(bundle.helm?.repo || bundle.helm?.chart);
  if (
    dir !== undefined &&
    !remote &&
    ![...files.keys()].some((file) => file.startsWith(joinPath(dir, 'kustomization.')))
  ) {
    const fix = 'bring its folder into the bundle with `directory`, or write it inline as `kustomization`';
    complain({
      rule: 'synth/invalid',
      site,
      message: `${subject} has no kustomization in ${quote(dir)}`,
      consequence: "Fleet sees only the files in the bundle's own folder.",
      fix,
    });
  }
}

function checkOptions(options: FleetYaml, { site, strategy, approved = {}, narrowed, complain }: BundleContext): void {
  const invalid = (message: string, fix: string): void =>
    complain({ rule: 'synth/invalid', site, message: `${site.source.subject} ${message}`, fix });
  const direct = Object.keys(defined({ ...options.rolloutStrategy, maxNew: undefined }));
  if (strategy && direct.length > 0)
    invalid(
      `has both a strategy and rolloutStrategy.${direct[0]}`,
      "keep one: Fleet's own settings would undo what the strategy promises",
    );
  if (narrowed && options.overrideTargets) invalid('has both clusters and overrideTargets', 'keep one');
  const gates = strategy?.steps.filter((step) => step.manual).map((step) => step.name) ?? [];
  for (const name of Object.keys(approved).filter((key) => !gates.includes(key))) {
    invalid(
      `approves ${quote(name)}, which is no manual step of its strategy`,
      `${didYouMean(name, gates)}Name a manual step, or remove the approval`,
    );
  }
}

/** The final fleet.yaml, and the gate that holds it, if one does. */
export function lowerBundle(options: FleetYaml, context: BundleContext): { bundle: FleetYaml; gate?: PendingGate } {
  const { site, strategy, files, finish, complain } = context;
  checkOptions(options, context);
  const steps = strategy ? partitionSteps(strategy, context) : [];
  const build = (gate?: PendingGate): FleetYaml => {
    const lowered = lowerPartitions(steps, gate);
    return finish({
      ...(context.narrowed && { overrideTargets: [{ clusterSelector: selectorOf(context.scope) }] }),
      ...options,
      ...lowered,
      ...(lowered.rolloutStrategy && { rolloutStrategy: { ...options.rolloutStrategy, ...lowered.rolloutStrategy } }),
    });
  };
  const open = build();
  checkContent(open, context);
  if (!steps.some(({ step }) => step.manual)) return { bundle: open };
  const floating = floatingContent(open, files);
  if (floating) {
    complain({
      rule: 'strategy/unsupported',
      site,
      message: `${site.source.subject} has a manual step, but deploys ${floating}`,
      consequence:
        'That content can change while the digest stays the same, so a new release would pass an old approval.',
      fix: 'pin an exact version or commit, or copy the content into the bundle',
    });
  }
  const gate = pendingGate(steps, context.approved, bundleDigest(open, files));
  return { bundle: gate ? build(gate) : open, gate };
}
