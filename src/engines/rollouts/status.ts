// Why a Rollout does not go on, from what `kubectl get rollouts,analysisruns` printed.

import { dig, digList, digText } from '../../base/data';
import { quote, shellWord } from '../../base/text';
import type { Document } from '../../kube/manifest';
import { sharesNamespace } from '../../model/inventory';
import { conditionOf, isOwnedBy, liveObjects, liveObjectsNamed, quoteMessage, timeAt } from '../../model/live';
import type { Cause, CauseReader, Live } from '../../model/status';
import { ROLLOUT } from './kinds';

const ANALYSIS_RUN = { group: ROLLOUT.group, name: 'AnalysisRun' };
const isBad = (value: unknown): boolean => /^(Failed|Error|Inconclusive)$/.test(digText(value, 'phase') ?? '');

function command(verb: string, { name, namespace }: Document): string {
  return `kubectl argo rollouts ${verb} ${shellWord(name)}${namespace ? ` -n ${shellWord(namespace)}` : ''}`;
}

/** The failed analyses of the version that the Rollout is trying to reach. */
function analysisCauses(rollout: Document, live: Live): Cause[] {
  const hash = digText(rollout.raw, 'status', 'currentPodHash');
  const isOwn = (run: Document): boolean =>
    sharesNamespace(run.namespace, rollout.namespace) &&
    isOwnedBy(run, ROLLOUT.name, rollout.name) &&
    (digText(run.raw, 'metadata', 'labels', 'rollouts-pod-template-hash') ?? hash) === hash;
  const runs = liveObjects(live, ANALYSIS_RUN).filter((run) => isBad(dig(run.raw, 'status')) && isOwn(run));
  return runs.map(({ name, namespace, raw }) => {
    const metric = digList(raw, 'status', 'metricResults').find(isBad);
    const measurement = digList(metric, 'measurements').findLast(isBad);
    const result = digText(measurement, 'message') ?? digText(measurement, 'value');
    const measured = result ? `; the metric ${quote(digText(metric, 'name'))} gave ${quoteMessage(result)}` : '';
    return {
      subject: `the analysis ${name}`,
      message: `ended as ${digText(raw, 'status', 'phase')}: ${quoteMessage(digText(raw, 'status', 'message'))}${measured}`,
      since: timeAt(measurement, 'finishedAt') ?? timeAt(raw, 'status', 'startedAt'),
      next: `kubectl describe analysisrun ${shellWord(name)}${namespace ? ` -n ${shellWord(namespace)}` : ''}`,
    };
  });
}

function nextCommand(rollout: Document): string {
  const status = dig(rollout.raw, 'status');
  if (dig(status, 'abort'))
    return `revert the release, or once the cause is gone, ${command('retry rollout', rollout)}`;
  return command(digText(status, 'phase') === 'Paused' ? 'promote' : 'get rollout', rollout);
}

function rolloutCauses(rollout: Document, live: Live): Cause[] {
  const status = dig(rollout.raw, 'status');
  const phase = digText(status, 'phase');
  if (phase === undefined || phase === 'Healthy') return [];
  const message = digText(status, 'message');
  const progress = conditionOf(rollout.raw, 'Progressing', 'False') ?? conditionOf(rollout.raw, 'Progressing', 'True');
  const own = {
    subject: rollout.name,
    message: message ? `is ${phase}: ${quoteMessage(message)}` : `is ${phase}`,
    since:
      timeAt(status, 'abortedAt') ??
      timeAt(status, 'pauseConditions', 0, 'startTime') ??
      timeAt(progress, 'lastUpdateTime'),
    isTransient: phase === 'Progressing',
    next: nextCommand(rollout),
  };
  return [own, ...analysisCauses(rollout, live)];
}

export function readRolloutCauses(live: Live): CauseReader {
  return ({ name, namespace }) => {
    const rollout = liveObjectsNamed(live, ROLLOUT, name).find((one) => sharesNamespace(one.namespace, namespace));
    return rollout && rolloutCauses(rollout, live);
  };
}
