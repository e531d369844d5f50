// What lowering reports about the releases of a unit, on any engine.

import { below, type Site } from '../base/position';
import { quote, shellWord } from '../base/text';
import type { Complain } from './finding';
import type { ReleaseContext } from './releasing';
import type { Strategy } from './strategy';

interface Context {
  readonly name: string;
  readonly site: Site;
  readonly complain: Complain;
}

/** `missing` is the step or component that the file lacks, if it has the unit. */
export function reportUninitialized(releases: ReleaseContext, context: Context, missing?: string): void {
  if (releases.isDescribing) return;
  const { name, site, complain } = context;
  const { subject } = site.source;
  complain({
    rule: 'release/uninitialized',
    site,
    message: `${releases.fileName} has no entry for ${missing ? `${missing} of ${subject}` : subject}`,
    fix: `run \`waves promote ${shellWord(name)} --init\`, which records what each step runs today and changes no target`,
    isFatal: true,
  });
}

export function reportNoSteps({ site, complain }: Omit<Context, 'name'>): void {
  complain({
    rule: 'synth/invalid',
    site,
    message: `${site.source.subject} has releases, but no steps to promote them through`,
    fix: 'give it a strategy with `steps`, or remove `releases`',
    isFatal: true,
  });
}

/** No controller can wait for a time, so only `waves promote` keeps a `soak`. */
export function checkSoak(strategy: Strategy, hasReleases: boolean, { site, complain }: Omit<Context, 'name'>): void {
  const index = strategy.steps.findIndex(({ soak }) => soak);
  if (index >= 0 && !hasReleases) {
    complain({
      rule: 'strategy/unsupported',
      site: below(strategy.site, 'steps', index),
      message: `step ${quote(strategy.steps[index].name)} has a soak, which ${site.source.subject} cannot keep without releases`,
      consequence: 'The next step would start as soon as this one is healthy.',
      fix: 'give it `releases`, or remove `soak`',
    });
  }
  const last = strategy.steps.at(-1);
  if (last?.soak && hasReleases) {
    complain({
      rule: 'strategy/unsupported',
      severity: 'warning',
      site: below(strategy.site, 'steps', strategy.steps.length - 1),
      message: `the soak of step ${quote(last.name)} has no effect, because no step comes after it`,
      consequence: 'A soak only delays the next step.',
      fix: 'remove it, or move it to the step before',
    });
  }
}
