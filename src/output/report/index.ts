// Gathers what the report's page shows besides the order.
import type { Facts } from '../../analysis/report/facts';
import type { LintOutcome } from '../../lint/outcome';
import type { Finding } from '../../model/finding';
import type { Unit } from '../../model/unit';
import { originOf } from '../../repository/origin';
import type { IndexedRepository } from '../../repository/repository';
import { tally } from '../findings-text';
import type { StatusReport } from '../status-text';
import { changeFlags, type ReviewSince, removedBy, shownChange } from './change';
import { renderFlags, shownDeployments } from './deployments';
import { FindingPresenter, worstFirst } from './findings';
import { Mentions } from './mentions';
import { shownOrigin } from './places';
import { liveFlags, shownReleases } from './releases';
import { scopeOf } from './scope';

/** The results of the other commands, and how they were asked for. */
export interface Results {
  readonly lint: LintOutcome;
  readonly status: StatusReport;
  /** When the live status was saved, if there is one. */
  readonly savedAt?: number;
  readonly change?: ReviewSince;
  /** The globs of `--only`. */
  readonly only?: readonly string[];
  /** The units on the page. */
  readonly units: readonly Unit[];
  /** About input that has no effect on the result. */
  readonly warnings: readonly string[];
  /** The page itself and the status, from the root of the repository. */
  readonly ownFiles: readonly string[];
}

const keyOf = ({ rule, file, line, column }: Finding): string => [rule, file, line, column].join('\0');

export function factsOf(repository: IndexedRepository, results: Results): Facts {
  const { lint, status, change, units } = results;
  const origin = originOf(repository);
  const deployments = shownDeployments(repository, units, origin);
  const mentions = new Mentions(repository, deployments, new Set(change && removedBy(change.review)));
  const presenter = new FindingPresenter(repository, origin, mentions, change?.baseCommit);
  const brought = new Set(change?.review.findings.map(keyOf));
  const findings = worstFirst(lint.findings).map((finding) => ({
    ...presenter.show(finding),
    isNew: brought.has(keyOf(finding)) || undefined,
  }));
  const shown = change && shownChange(change, (finding) => presenter.show(finding));
  return {
    origin: shownOrigin(origin, results.ownFiles),
    scope: scopeOf(repository, units, deployments, results),
    deployments,
    findings,
    tally: tally(lint.findings),
    rules: presenter.explanations([...findings, ...(shown?.findings ?? [])]),
    coverage: presenter.coverageOf(lint),
    releases: shownReleases(status, results.savedAt),
    change: shown,
    flags: [
      ...liveFlags(status),
      ...renderFlags(deployments),
      ...(change ? changeFlags(change.review, repository) : []),
    ],
  };
}
