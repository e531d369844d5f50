import { stringsIn } from '../../../base/data';
import { parseDuration } from '../../../base/duration';
import { quote } from '../../../base/text';
import type { IntOrString } from '../../../kube/types';
import type { Metric } from '../types/analysis';
import type { Refusal } from './refusal';
import { hasPlaceholder, intValue } from './values';

type MetricFault = Pick<Refusal, 'message' | 'fix'>;

const TAG = /\{\{(.{0,300}?)\}\}/g;

/** The text inside each `{{ }}` of a metric. */
export function tagsOf(metric: Metric): string[] {
  const tags: string[] = [];
  for (const [text] of stringsIn(metric)) {
    for (const match of text.matchAll(TAG)) tags.push(match[1].trim());
  }
  return tags;
}

function unclosedTag(metric: Metric): string | undefined {
  for (const [text] of stringsIn(metric)) {
    const afterLastTag = text.slice(text.lastIndexOf('}}') + 1);
    const match = /\{\{ *args\.[\w.-]*/.exec(afterLastTag);
    if (match) return match[0];
  }
  return undefined;
}

/** Replaces each `{{args.NAME}}` in a metric for which `argumentValue` returns a value. */
export function substituteArguments(metric: Metric, argumentValue: (name: string) => string | undefined): Metric {
  const text = JSON.stringify(metric).replace(TAG, (whole, tag: string) => {
    const reference = tag.trim();
    if (!reference.startsWith('args.')) return whole;
    const value = argumentValue(reference.slice('args.'.length));
    return value === undefined ? whole : JSON.stringify(value).slice(1, -1);
  });
  return JSON.parse(text);
}

/** Returns NaN for a placeholder, so that every comparison with it is false. */
const numberOf = (value: IntOrString | undefined): number => (hasPlaceholder(value) ? Number.NaN : intValue(value));

/** Whether a metric is measured repeatedly and never ends. */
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
  if (Number.isNaN(count) || count <= 0) return;
  const countBelow = (limit: string): MetricFault => ({
    message: `has a count of ${count}, below its ${limit}`,
    fix: 'raise the count, or lower the limit',
  });
  if (count < failures) yield countBelow(`failureLimit of ${failures}`);
  if (count < successes) yield countBelow(`consecutiveSuccessLimit of ${successes}`);
  if (count < failures + successes)
    yield countBelow(`failureLimit and consecutiveSuccessLimit together, which are ${failures + successes}`);
  if (count < inconclusive) yield countBelow(`inconclusiveLimit of ${inconclusive}`);
}

/** The first error that the controller finds in a metric. Values that contain a placeholder are not checked. */
export function metricFault(metric: Metric): MetricFault | undefined {
  const { plugin = {}, ...builtIn } = metric.provider;
  const providers = Object.keys(builtIn).length + Object.keys(plugin).length;
  if (providers !== 1) return { message: `has ${providers} providers`, fix: 'give it exactly one' };
  const unclosed = unclosedTag(metric);
  if (unclosed) return { message: `does not close ${quote(unclosed)}`, fix: 'end it with }}' };
  const badDuration = [metric.interval, metric.initialDelay].find(
    (text) => text && !hasPlaceholder(text) && parseDuration(text) === undefined,
  );
  if (badDuration)
    return { message: `has ${quote(badDuration)}, which is not a duration`, fix: 'write a number with s, m or h' };
  const count = numberOf(metric.count);
  if (count > 1 && !metric.interval)
    return { message: `has a count of ${count} and no interval`, fix: 'add an `interval`' };
  const [fault] = limitFaults(metric);
  return fault;
}
