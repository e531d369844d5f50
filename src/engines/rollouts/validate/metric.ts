import { stringsIn } from '../../../base/data';
import { parseDuration } from '../../../base/duration';
import { quote } from '../../../base/text';
import type { IntOrString } from '../../../kube/types';
import type { Metric } from '../types/analysis';
import type { Refusal } from './refusal';
import { hasGap, intValue } from './values';

type MetricFault = Pick<Refusal, 'message' | 'fix'>;

const TAG = /\{\{(.{0,300}?)\}\}/g;

/** The text inside each `{{ }}` of a metric. */
export function tagsOf(metric: Metric): string[] {
  return [...stringsIn(metric)].flatMap(([text]) => Array.from(text.matchAll(TAG), ([, tag]) => tag.trim()));
}

function unclosedTag(metric: Metric): string | undefined {
  for (const [text] of stringsIn(metric)) {
    const [tag] = /\{\{ *args\.[\w.-]*/.exec(text.slice(text.lastIndexOf('}}') + 1)) ?? [];
    if (tag) return tag;
  }
  return undefined;
}

/** The metric with the arguments that `textOf` knows filled in. */
export function withArguments(metric: Metric, textOf: (name: string) => string | undefined): Metric {
  const text = JSON.stringify(metric).replace(TAG, (whole, tag: string) => {
    const value = tag.trim().startsWith('args.') ? textOf(tag.trim().slice('args.'.length)) : undefined;
    return value === undefined ? whole : JSON.stringify(value).slice(1, -1);
  });
  return JSON.parse(text);
}

/** NaN, which fails every comparison, if the number is not known yet. */
const numberOf = (value: IntOrString | undefined): number => (hasGap(value) ? Number.NaN : intValue(value));

/** Whether a metric is measured again and again, without an end. */
export function isEndless({ interval, count }: Metric): boolean {
  return Boolean(interval) && numberOf(count) === 0;
}

function* limitFaults(metric: Metric): Iterable<MetricFault> {
  const count = numberOf(metric.count);
  const failures = numberOf(metric.failureLimit);
  const successes = numberOf(metric.consecutiveSuccessLimit);
  const inconclusive = numberOf(metric.inconclusiveLimit);
  for (const key of ['consecutiveSuccessLimit', 'inconclusiveLimit', 'consecutiveErrorLimit'] as const)
    if (numberOf(metric[key]) < 0) yield { message: `has a negative ${key}`, fix: 'write 0 or more' };
  if (failures < -1)
    yield { message: `has a failureLimit of ${failures}`, fix: 'write 0 or more, or -1 to switch it off' };
  if (failures === -1 && successes === 0)
    yield {
      message: 'switches off its failureLimit, and has no consecutiveSuccessLimit',
      fix: 'set one of the two limits',
    };
  if (!(count > 0)) return;
  const tooFew = (limit: string): MetricFault => ({
    message: `has a count of ${count}, below its ${limit}`,
    fix: 'raise the count, or lower the limit',
  });
  if (count < failures) yield tooFew(`failureLimit of ${failures}`);
  if (count < successes) yield tooFew(`consecutiveSuccessLimit of ${successes}`);
  if (count < failures + successes)
    yield tooFew(`failureLimit and consecutiveSuccessLimit together, which are ${failures + successes}`);
  if (count < inconclusive) yield tooFew(`inconclusiveLimit of ${inconclusive}`);
}

/** The first thing that the controller refuses in a metric. Values that arguments have yet to fill in are left alone. */
export function metricFault(metric: Metric): MetricFault | undefined {
  const { plugin = {}, ...builtIn } = metric.provider;
  const providers = Object.keys(builtIn).length + Object.keys(plugin).length;
  if (providers !== 1) return { message: `has ${providers} providers`, fix: 'give it exactly one' };
  const unclosed = unclosedTag(metric);
  if (unclosed) return { message: `does not close ${quote(unclosed)}`, fix: 'end it with }}' };
  const badDuration = [metric.interval, metric.initialDelay].find(
    (text) => text && !hasGap(text) && parseDuration(text) === undefined,
  );
  if (badDuration)
    return { message: `has ${quote(badDuration)}, which is not a duration`, fix: 'write a number with s, m or h' };
  const count = numberOf(metric.count);
  if (count > 1 && !metric.interval)
    return { message: `has a count of ${count} and no interval`, fix: 'add an `interval`' };
  const [fault] = limitFaults(metric);
  return fault;
}
