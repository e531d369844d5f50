import { unitGraphOf } from '../../analysis/units';
import { dig } from '../../base/data';
import { below, type Site } from '../../base/position';
import { formatList, quote } from '../../base/text';
import type { Report } from '../../model/finding';
import type { Release, TrackRecord } from '../../model/release-record';
import {
  isUnedited,
  NO_COMPONENT,
  promotedSteps,
  releaseIn,
  releasesInStep,
  stepIn,
  trackIn,
} from '../../model/release-tracks';
import { keepsSources } from '../../model/releasing';
import type { Rule } from '../../model/rule';
import type { DeclaredStep } from '../../model/strategy';
import { newRelease, oldRelease, releasedProject, webEntry } from './release-samples';

/** The steps before `step` that never had a release. After a hotfix, those that have not been seen healthy on it. */
function skippedBy({ reached, passed = [] }: Release, step: DeclaredStep, steps: readonly DeclaredStep[]): string[] {
  const arrival = dig(reached, step.name);
  if (arrival !== undefined && arrival !== 'all-at-once') return [];
  const earlier = steps.slice(0, steps.indexOf(step)).map(({ name }) => name);
  return earlier.filter(
    (name) => !passed.includes(name) && (arrival !== undefined || dig(reached, name) === undefined),
  );
}

function* checkTrack(name: string, track: TrackRecord, steps: readonly DeclaredStep[], site: Site): Iterable<Report> {
  for (const [id, release] of Object.entries(track.releases ?? {})) {
    if (isUnedited(id, release)) continue;
    yield {
      site: below(site, 'releases', id, 'runs'),
      message: `the release ${id} of ${name} was edited, so no step has run what it says now`,
      fix: 'restore it from Git. Edit the source instead, and promote that',
    };
  }
  let hasHotfix = false;
  for (const step of promotedSteps(steps).toReversed()) {
    const record = stepIn(track, step.name);
    for (const id of record ? releasesInStep(record) : []) {
      const release = releaseIn(track, id) as Release;
      const skipped = formatList(skippedBy(release, step, steps).map(quote));
      const isHotfix = dig(release.reached, step.name) !== undefined;
      if (skipped === '' || (isHotfix && hasHotfix)) continue;
      hasHotfix ||= isHotfix;
      const where = below(site, 'steps', step.name, id === record?.release ? 'release' : 'batches');
      if (!isHotfix)
        yield { site: where, message: `step ${quote(step.name)} of ${name} runs ${id}, which ${skipped} never ran` };
      else
        yield {
          site: where,
          severity: 'warning',
          message: `step ${quote(step.name)} of ${name} got ${id} with --all-at-once, before ${skipped} had run it`,
          fix: 'run `waves promote --status FILE`. Once that sees the earlier steps healthy, this warning ends',
        };
    }
  }
}

export const rule: Rule = {
  id: 'release/skips-step',
  severity: 'error',
  summary: 'a step on a release that the steps before it never ran',
  consequence: 'The release reaches that step untried, and past any gate on the way.',
  fix: 'restore releases.yaml from Git, and use `waves promote`. For a hotfix, add --unchecked --all-at-once',
  details:
    'It is a warning if the file records why, as it does after `waves promote --unchecked --all-at-once`. It also finds a release whose source was edited in the file.',
  upstream: 'Argo CD 3.5.1, which syncs whatever source an Application is given',
  examples: () => [
    {
      files: releasedProject(webEntry(newRelease())),
      repair: [`prod: { release: ${newRelease()}`, `prod: { release: ${oldRelease()}`],
    },
  ],
  nearMisses: () => [
    {
      why: 'The earlier steps have had the release, although one of them has since gone back.',
      files: releasedProject(webEntry(newRelease(), 'canary: declared, qa: checked, prod: checked')),
    },
  ],
  *check(repository) {
    for (const unit of unitGraphOf(repository).units.filter(keepsSources)) {
      const { record, at, sources, steps } = unit.releasing;
      for (const component of Object.keys(sources)) {
        const track = trackIn(record, component);
        if (!track || !at) continue;
        const isStack = component !== NO_COMPONENT;
        const reports = checkTrack(
          isStack ? `${unit.name}/${component}` : unit.name,
          track,
          steps,
          isStack ? below(at, 'components', component) : at,
        );
        for (const report of reports) yield { ...report, inputs: [unit.file] };
      }
    }
  },
};
