import { cronFault, NEVER_COMES } from '../../../base/cron';
import { toList } from '../../../base/data';
import { at, below, type Site } from '../../../base/position';
import { didYouMean, quote } from '../../../base/text';
import { isTimeZone } from '../../../base/time-zone';
import { replacement, rolloutEffect } from '../../../model/autofix';
import type { Report } from '../../../model/finding';
import { onlyMatch } from '../../../model/misspelling';
import type { ExampleFiles, Rule } from '../../../model/rule';
import { APP_PROJECT } from '../kinds';
import type { SyncWindow } from '../types/project';
import { project } from './samples';
import { clusterFaultOf } from './window-clusters';

const KINDS = ['allow', 'deny'];
const GO_DURATION = /^[-+]?(0|((\d+\.?\d*|\.\d+)(ns|us|µs|μs|ms|s|m|h))+)$/;
const BLOCKS_SYNCS =
  'Argo CD cannot tell whether the window is open, and refuses to sync the Applications that it applies to.';

function* faultsOf(window: SyncWindow, site: Site, name: string): Iterable<Report> {
  const { kind = '', schedule = '', duration = '', timeZone, applications, namespaces, clusters } = window;
  const neverOpens =
    kind === 'allow'
      ? 'The window never opens, so it never allows a sync.'
      : 'The window never opens, so it blocks nothing.';
  const report = (field: string, problem: string, fix: string, consequence: string): Report => ({
    site: below(site, field),
    message: `${name} ${problem}`,
    fix,
    consequence,
  });
  if (!KINDS.includes(kind)) {
    const meant = onlyMatch(kind, KINDS);
    const effect = `the window now blocks syncs while it is ${meant === 'deny' ? 'open' : 'closed'}`;
    yield {
      ...report(
        'kind',
        `has the kind ${quote(kind)}, which is not valid`,
        `${didYouMean(kind, KINDS)}write allow or deny`,
        'The window neither allows nor blocks anything.',
      ),
      autofix: replacement([...site.path, 'kind'], meant, rolloutEffect(effect)),
    };
  }
  const fault = cronFault(schedule);
  if (fault)
    yield report(
      'schedule',
      `has the schedule ${quote(schedule)}, which ${fault}`,
      'write a cron line such as "0 22 * * 1-5"',
      fault === NEVER_COMES ? neverOpens : BLOCKS_SYNCS,
    );
  if (!GO_DURATION.test(duration))
    yield report(
      'duration',
      `has the duration ${quote(duration)}, which is not valid`,
      'write it in hours, minutes and seconds, such as 48h or 1h30m',
      BLOCKS_SYNCS,
    );
  else if (duration.startsWith('-') || !/[1-9]/.test(duration))
    yield report('duration', `lasts ${duration}`, 'give it a longer duration', neverOpens);
  if (timeZone && !isTimeZone(timeZone))
    yield report(
      'timeZone',
      `has the time zone ${quote(timeZone)}, which does not exist`,
      'write a name such as Europe/Berlin',
      'Argo CD uses UTC instead, so the window opens at another time.',
    );
  if (![applications, namespaces, clusters].some((list) => list?.length))
    yield report(
      'applications',
      'applies to no Application',
      'add `applications`, `namespaces` or `clusters`',
      'The window neither allows nor blocks anything.',
    );
}

const withWindow = (schedule: string, kind = 'deny'): ExampleFiles => ({
  'project.yaml': project(
    `  syncWindows:\n    - { kind: ${kind}, schedule: "${schedule}", duration: 48h, applications: ["*"] }\n`,
  ),
});

export const rule: Rule = {
  id: 'argocd/sync-window',
  severity: 'warning',
  summary: 'a sync window that is invalid, never opens, or misses the clusters that it names',
  consequence: 'The window does not allow or block syncs when you expect it to.',
  fix: 'correct the window',
  details:
    '`plan` and `simulate` do not take sync windows into account. With a live status, `why` and `status` name a window that blocks a sync.',
  upstream:
    'Argo CD 3.5.1, `SyncWindow.Validate`, `SyncWindows.Active` and `SyncWindows.Matches` in pkg/apis/application/v1alpha1/types.go',
  needsFinalForm: true,
  onlyWarnsInSynth: true,
  yieldsTo: ['schema/invalid', 'schema/unknown-field'],
  examples: () => [{ files: withWindow('0 0 * * 7'), repair: ['* * 7', '* * 0'] }],
  nearMisses: () => [
    { why: 'The 29th of February comes only in leap years, but it comes.', files: withWindow('0 0 29 feb *') },
  ],
  autofix: {
    description: 'It corrects a misspelt `kind`.',
    examples: () => [{ files: withWindow('0 0 * * 6', 'Deny'), repair: ['Deny', 'deny'] }],
  },
  *check(repository) {
    for (const { document, value } of repository.objects(APP_PROJECT)) {
      for (const [index, window] of (value.spec?.syncWindows ?? []).entries()) {
        const site = at(document, 'spec', 'syncWindows', index);
        const name = `sync window ${index + 1} of ${document.subject}`;
        yield* faultsOf(window, site, name);
        yield* toList(clusterFaultOf(repository, document, window, { site, name }));
      }
    }
  },
};
