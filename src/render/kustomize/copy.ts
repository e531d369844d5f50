// The copy that kustomize runs in. Kustomize gets no path that a user wrote: each is replaced by the path of a file
// that was put in the copy for it. So it can load nothing else, whatever a kustomization names.
import { posix } from 'node:path';
import { remember } from '../../base/data';
import type { Site } from '../../base/position';
import { childPath, type Files } from '../../base/tree';
import { type Checkout, type Fetched, ownPath, type Remote } from '../../model/checkout';
import { type Chart, copyOfChart } from '../helm/chart';

/** How the controller runs kustomize. */
export interface BuildSettings {
  readonly fetched: Fetched;
  /** Whether a kustomization may name a file that is not in or below its own folder. */
  readonly readsAnyFile: boolean;
  /** Why `helmCharts` fail, if they do. */
  readonly helmRefusal?: { readonly message: string; readonly fix: string };
  /** What to do about a file above its kustomization. */
  readonly adviceForFileAbove?: string;
  /** What the top of the checkout is called, such as "the repository". */
  readonly boundary: string;
}

/** A path of a checkout. */
export interface Place {
  readonly checkout: Checkout;
  readonly path: string;
}

/** The folder of the copy that has the first checkout. */
export const FIRST_CHECKOUT = 'files-0';
export const CHARTS_FOLDER = 'charts';

export class Copy {
  /** The files that are copied as they are. */
  private readonly copied = new Map<string, Uint8Array>();
  /** Kustomizations and configurations with their paths replaced. They come last, so no other file can replace one. */
  private readonly written = new Map<string, string>();
  private readonly folders = new Map<Checkout, string>();
  readonly charts: Chart[] = [];
  /** Every file that is read. A kustomization's own files come before those of its bases. */
  readonly inputs: Place[] = [];
  /** The folders whose kustomizations are in the copy. */
  readonly entered = new Set<string>();
  readonly assumptions = new Set<string>();
  /** What it needs, and the cache lacks. The rest is still read, to find all that must be fetched. */
  readonly missingRemotes: Remote[] = [];

  /** `site` is the place in this repository that asks for the build. */
  constructor(
    readonly settings: BuildSettings,
    readonly site: Site,
  ) {}

  pathOf({ checkout, path }: Place): string {
    const folder = remember(this.folders, checkout, () => `files-${this.folders.size}`);
    return path === '' ? folder : childPath(folder, path);
  }

  /** How a kustomization in the folder `from` names a path of the copy. With `./`, it cannot be read as a URL. */
  entryFor(from: Place, path: string): string {
    return `./${posix.relative(this.pathOf(from), path)}`;
  }

  fetch(remote: Remote): Checkout | undefined {
    const checkout = this.settings.fetched(remote);
    if (!checkout) this.missingRemotes.push(remote);
    return checkout;
  }

  /** Copies a file that exists, and returns its path in the copy. */
  addFile(file: Place): string {
    const path = this.pathOf(file);
    if (this.copied.has(path)) return path;
    this.copied.set(path, file.checkout.tree.bytes(file.path) ?? new Uint8Array());
    this.inputs.push(file);
    return path;
  }

  /** Writes documents as JSON, which leaves kustomize no other way to read them. */
  write(path: string, ...documents: unknown[]): void {
    this.written.set(path, documents.map((document) => JSON.stringify(document)).join('\n---\n'));
  }

  /** Adds a file with a new name to a folder, and returns its path in the copy. */
  addText(folder: Place, text: string): string {
    const path = childPath(this.pathOf(folder), `.waves-${this.written.size}.yaml`);
    this.written.set(path, text);
    return path;
  }

  /** Returns the name of the chart's folder within `CHARTS_FOLDER`. */
  addChart(chart: Chart): string {
    return `chart-${this.charts.push(chart) - 1}`;
  }

  layers(): Files[] {
    const charts = this.charts.map((chart, index) => copyOfChart(chart, `${CHARTS_FOLDER}/chart-${index}`));
    return [...charts, this.copied, this.written];
  }

  /** The inputs that are in this repository. */
  ownInputs(): string[] {
    return this.inputs.flatMap(({ checkout, path }) => ownPath(checkout, path) ?? []);
  }
}
