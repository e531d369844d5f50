import { defined } from '../../../base/data';
import type { Site } from '../../../base/position';
import { didYouMean, formatList, quote } from '../../../base/text';
import { type Files, joinPath } from '../../../base/tree';
import { selectorOf } from '../../../kube/selector';
import type { PendingGate } from '../../../model/intent';
import type { Strategy } from '../../../model/strategy';
import { bundleDigest, floatingContent } from '../digest';
import { optionSetsOf } from '../references';
import { type BundleSurroundings, releaseFiles } from '../release';
import type { FleetYaml } from '../types';
import { lowerPartitions, partitionSteps, pendingGate, type StrategyContext } from './strategy';

export interface BundleContext extends StrategyContext, BundleSurroundings {
  readonly site: Site;
  readonly strategy?: Strategy;
  readonly approved?: Readonly<Record<string, string>>;
  /** Whether `scope` is narrower than the GitRepo's targets. */
  readonly narrowed: boolean;
  /** Everything in the bundle's folder but fleet.yaml. */
  readonly files: Files;
  /** That of the GitRepo, which replaces the bundle's namespace. */
  readonly targetNamespace?: string;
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

/** Reports what could change in a gated bundle while its approval stays valid. */
function checkGatedContent(bundle: FleetYaml, release: Files, { site, files, complain }: BundleContext): void {
  const gated = `${site.source.subject} has a manual step, but`;
  const floating = floatingContent(bundle, release);
  if (floating) {
    complain({
      rule: 'strategy/unsupported',
      site,
      message: `${gated} deploys ${floating}`,
      consequence:
        'That content can change while the digest stays the same, so a new release would pass an old approval.',
      fix: 'pin an exact version or commit, or copy the content into the bundle',
    });
  }
  if (optionSetsOf(bundle).some(({ helm }) => helm?.valuesFrom?.length)) {
    complain({
      rule: 'strategy/unsupported',
      severity: 'warning',
      site,
      message: `${gated} reads Helm values from each cluster with valuesFrom`,
      consequence:
        'Those values are not in Git, so the digest does not cover them, and a change to them needs no approval.',
      fix: "move the values that need approval into `helm.values`. If the rest are only credentials, give the bundle `suppress: { 'strategy/unsupported': 'the reason' }`",
    });
  }
  const outside = [...release.keys()].filter((path) => !files.has(path));
  if (outside.length > 0) {
    complain({
      rule: 'strategy/unsupported',
      severity: 'info',
      site,
      message: `${gated} Fleet also reads ${formatList(outside, 3)}, which synth does not write`,
      consequence:
        'The gate closes only when synth runs, so an edit that is committed without it passes an old approval.',
      fix: 'run `waves synth --check` in CI, or bring the files into the bundle with `directory` or `files`',
    });
  }
}

/** The final fleet.yaml, and the gate that holds it, if one does. */
export function lowerBundle(options: FleetYaml, context: BundleContext): { bundle: FleetYaml; gate?: PendingGate } {
  const { strategy, files, finish } = context;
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
  const release = releaseFiles(open, files, context);
  checkGatedContent(open, release, context);
  const gate = pendingGate(steps, context.approved, bundleDigest(open, release, context.targetNamespace));
  return { bundle: gate ? build(gate) : open, gate };
}
