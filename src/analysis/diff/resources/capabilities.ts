// A chart may make a resource only if the cluster serves some API, and offline Helm knows only the built-in ones.
import { cached, unique } from '../../../base/data';
import type { Files } from '../../../base/tree';
import type { Job, JobResult, Work } from '../../../model/job';
import type { Renderable, Rendering } from '../../../model/rendering';
import type { Sides } from '../../../repository/sides';
import { planOf } from './inputs';
import type { TargetPair, TargetSide } from './targets';

/** A question about an API whose group has a domain other than that of Kubernetes itself. */
const QUESTION =
  /APIVersions\.Has +"((?![\w.-]*\bk8s\.io\/)[\w-]+(?:\.[\w-]+)+\/[\w/]+|(?:gateway|snapshot|autoscaling)\.[\w.]*k8s\.io\/[\w/]+)"/g;

const questionsIn = cached((files: Files): string[] =>
  [...files.values()].flatMap((content) =>
    [...Buffer.from(content).toString('latin1').matchAll(QUESTION)].map(([, api]) => api),
  ),
);

/** The APIs that the charts of a target ask about. If the target names those of its cluster, there is no doubt. */
function questionsOf(side: TargetSide | undefined): string[] {
  const isOpen = ({ tools, commands }: Job): boolean =>
    tools[0] === 'helm' && !commands[0].some((flag) => flag.startsWith('--api-versions='));
  return (planOf(side)?.jobs ?? []).filter(isOpen).flatMap(({ layers }) => layers.flatMap(questionsIn));
}

/** The same targets, on a cluster that serves `apis`. */
function serving(renderable: Renderable, apis: readonly string[]): Renderable {
  const flags = apis.map((api) => `--api-versions=${api}`);
  function* render(): Work<Rendering> {
    const work = renderable.render();
    let step = work.next({});
    while (!step.done) {
      const job = step.value;
      const result: JobResult = yield job.tools[0] === 'helm'
        ? { ...job, commands: [[...job.commands[0], ...flags]] }
        : job;
      step = work.next(result);
    }
    return step.value;
  }
  const { id, unit, subject, document, targets } = renderable;
  return { id, unit, subject, document, targets, render };
}

export interface Variant {
  readonly apis: readonly string[];
  readonly old: Rendering;
  readonly now: Rendering;
}

/** For each target whose charts ask about APIs: its two renderings if the cluster serves all of those. */
export function renderWithAllApis(targets: readonly TargetPair[], { after }: Sides): Map<TargetPair, Variant> {
  const asking = targets.flatMap((target) => {
    const apis = unique([target.before, target.after].flatMap(questionsOf)).sort();
    const renderables = [target.before, target.after].flatMap((side) => side?.renderable ?? []);
    return apis.length > 0 && renderables.length === 2 ? { target, apis, renderables } : [];
  });
  const results = after.runAll(
    asking.flatMap(({ apis, renderables }) => renderables.map((renderable) => serving(renderable, apis))),
  );
  return new Map(
    asking.map(({ target, apis }, index) => [target, { apis, old: results[2 * index], now: results[2 * index + 1] }]),
  );
}
