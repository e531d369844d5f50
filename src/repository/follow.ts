// Renders the targets that deploy objects of an engine. What they make may have such targets too, so
// `IndexedRepository.settled` repeats this until nothing changes.
import { append, cached, digText, once } from '../base/data';
import { LIMITS } from '../base/limits';
import { type Files, parentPath } from '../base/tree';
import type { Document, RenderedBy } from '../kube/manifest';
import { hasEngineApiVersion, mayHaveStructuralKind } from '../model/engine';
import type { Job, Work } from '../model/job';
import { isComplete, type Renderable, type Rendered, type Rendering } from '../model/rendering';
import { NOT_RUN, type Renderer } from '../render/renderer';
import { Adoption } from './adoption';
import type { Checkouts } from './checkouts';
import type { FileIndex } from './file-index';
import type { Followed } from './followed';
import { standaloneCharts, standaloneKustomizations } from './standalone';

const NESTED_IN_ITSELF: Rendering = {
  resources: [],
  unknown: {
    reason: 'a chart or kustomization keeps making new objects that deploy it again',
    remedy: 'check that its children get values that end the chain',
  },
};

/** How many objects that are inside their own chart or kustomization twice are followed. */
const MOST_NESTED_TWICE = 500;

/** How often the chart or kustomization that made a document is found among those that led to it. */
function selfNestingOf({ renderedBy }: Document): number {
  let count = 0;
  for (let outer: RenderedBy | undefined = renderedBy; outer; outer = outer.parent)
    if (outer.file === renderedBy?.file) count++;
  return count;
}

interface FirstPass extends Pick<Followed, 'withoutTools' | 'deferred'> {
  readonly parents: readonly Rendered[];
  /** What every target gave, even if its tools were not run. */
  readonly all: readonly Rendering[];
}

export class Follower {
  private readonly adoption: Adoption;

  constructor(
    private readonly index: FileIndex,
    private readonly checkouts: Checkouts,
    private readonly renderer: Renderer,
  ) {
    this.adoption = new Adoption(index);
  }

  /** The texts of the files that have the `apiVersion` of an engine. */
  private readonly engineTexts = cached((files: Files): string[] =>
    [...files.values()]
      .map((content) => Buffer.from(content).toString('latin1'))
      .filter((text) => hasEngineApiVersion(this.index.options.engines, text)),
  );

  private readonly hasStructuralKind = cached((files: Files): boolean =>
    this.engineTexts(files).some((text) => mayHaveStructuralKind(this.index.options.engines, text)),
  );

  private readonly isEngineObject = cached((document: Document): boolean =>
    hasEngineApiVersion(this.index.options.engines, digText(document.raw, 'apiVersion') ?? ''),
  );

  private readonly candidates = once((): Renderable[] => {
    const { index, checkouts, renderer } = this;
    const isThorough = renderer.mode === 'required';
    return [
      ...standaloneKustomizations(index, checkouts, isThorough),
      ...(isThorough ? standaloneCharts(index, checkouts) : []),
    ];
  });

  private readonly standaloneResults = new Map<Renderable, Rendering>();

  /** Runs only the tools whose inputs have an engine's `apiVersion`. A target with one such input is then rendered whole. */
  private renderParents(renderables: readonly Renderable[], followedLeaves?: ReadonlySet<string>): FirstPass {
    const nestedTwice = renderables.filter(({ document }) => selfNestingOf(document) > 2);
    const tooDeep = new Set(
      nestedTwice.filter(
        ({ document }) => nestedTwice.length > MOST_NESTED_TWICE || selfNestingOf(document) >= LIMITS.selfNesting,
      ),
    );
    const withEngineInput = new Set<Renderable>();
    const deferred = new Set<Renderable>();
    const withJob = new Set<Renderable>();
    const isWanted = ({ layers }: Job, renderable: Renderable): boolean => {
      withJob.add(renderable);
      if (layers.some((files) => this.engineTexts(files).length > 0)) {
        const isDeferred = followedLeaves?.has(renderable.id) === false && !layers.some(this.hasStructuralKind);
        (isDeferred ? deferred : withEngineInput).add(renderable);
      }
      return withEngineInput.has(renderable);
    };
    const followed = renderables.filter((renderable) => !tooDeep.has(renderable));
    const work = (renderable: Renderable): Work<Rendering> => renderable.render();
    const all = this.renderer.runAll(followed, work, isWanted);
    const hasChildren = cached((resources: readonly Document[]) => resources.some(this.isEngineObject));
    const rendered = followed.map((renderable, position) => ({ renderable, rendering: all[position] }));
    const parents = rendered.filter(
      ({ renderable, rendering: { resources } }) =>
        withEngineInput.has(renderable) || (resources.length > 0 && hasChildren(resources)),
    );
    const partial = parents
      .filter(({ rendering }) => rendering.unknown === NOT_RUN.unknown)
      .map(({ renderable }) => renderable);
    const whole = new Map(
      this.renderer.runAll(partial, work).map((rendering, position) => [partial[position], rendering]),
    );
    const withoutTools = new Map<Renderable, Rendering>();
    for (const { renderable, rendering } of rendered)
      if (!withJob.has(renderable)) withoutTools.set(renderable, rendering);
    return {
      withoutTools,
      deferred: rendered.filter(({ renderable }) => deferred.has(renderable) && !whole.has(renderable)),
      parents: [
        ...parents.map(({ renderable, rendering }) => ({ renderable, rendering: whole.get(renderable) ?? rendering })),
        ...[...tooDeep].map((renderable) => ({ renderable, rendering: NESTED_IN_ITSELF })),
      ],
      all,
    };
  }

  private renderStandalone(
    parents: readonly Rendered[],
    deferred: readonly Rendered[],
    deployedPaths: ReadonlySet<string>,
  ): Rendered[] {
    const builds = [...parents.filter(({ rendering }) => isComplete(rendering)), ...deferred];
    const built = new Set(builds.flatMap(({ rendering }) => rendering.transformed ?? []));
    const wanted = this.candidates().filter(
      ({ id }) => !built.has(id) && !(id.endsWith('Chart.yaml') && deployedPaths.has(parentPath(id))),
    );
    const missing = wanted.filter((renderable) => !this.standaloneResults.has(renderable));
    const results = this.renderer.runAll(missing, (renderable) => renderable.render());
    for (const [position, renderable] of missing.entries()) this.standaloneResults.set(renderable, results[position]);
    return wanted.map((renderable) => ({ renderable, rendering: this.standaloneResults.get(renderable) as Rendering }));
  }

  /** The written documents, without those that are only ever deployed in another form. */
  private writtenDocuments(renderings: readonly Rendering[]): readonly Document[] {
    const filesOf = (list: readonly Rendering[]): Set<string> =>
      new Set(list.flatMap(({ transformed = [] }) => transformed));
    const replaced = filesOf(renderings.filter(isComplete));
    if (replaced.size === 0) return this.index.documents();
    // Where a build fails or is unknown, its inputs are all that there is to check.
    const stillNeeded = filesOf(renderings.filter((rendering) => !isComplete(rendering)));
    const deployed = new Set(renderings.flatMap(({ resources }) => resources));
    const isReplaced = (document: Document): boolean =>
      replaced.has(document.file) && !stillNeeded.has(document.file) && !this.index.roles().isPatch(document);
    return this.index.documents().filter((document) => deployed.has(document) || !isReplaced(document));
  }

  follow(renderables: readonly Renderable[], followedLeaves?: ReadonlySet<string>): Followed {
    const rendered = this.renderParents(renderables, followedLeaves);
    const { deferred } = rendered;
    const deployedPaths = new Set<string>();
    for (const { inputs } of rendered.all) if (inputs) for (const input of inputs) deployedPaths.add(input);
    const adopt = (item: Rendered): Rendered => ({ ...item, rendering: this.adoption.adopt(item) });
    const parents = rendered.parents.map(adopt);
    const standalone = this.renderStandalone(parents, deferred, deployedPaths).map(adopt);
    const renderings = [...parents, ...standalone].map(({ rendering }) => rendering);

    const printedIn = new Map<Document, Rendering[]>();
    for (const rendering of renderings) {
      const isFromTool = (document: Document): boolean =>
        document.renderedBy !== undefined || (this.index.isWritten(document) && Boolean(rendering.tops?.length));
      for (const document of rendering.resources.filter(isFromTool)) append(printedIn, document, rendering);
    }
    const added = [...printedIn.keys()].filter(({ renderedBy }) => renderedBy);
    return {
      parents: new Map(parents.map(({ renderable, rendering }) => [renderable, rendering])),
      withoutTools: rendered.withoutTools,
      deferred,
      standalone,
      deployedPaths,
      documents: [...this.writtenDocuments([...renderings, ...deferred.map(({ rendering }) => rendering)]), ...added],
      printedIn,
    };
  }
}
