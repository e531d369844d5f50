import { ApiObject, type ApiObjectMetadata, type App, Chart, JsonPatch, resolve } from 'cdk8s';
import type { Construct, IConstruct } from 'constructs';
import { cachedLast, type Data, isData, mapValues, type Path } from '../../src/base/data';
import { at, positionOf, type Source } from '../../src/base/position';
import { messageOf, pathText, quote } from '../../src/base/text';
import { toFindings } from '../../src/lint/findings';
import type { Problem } from '../../src/model/finding';
import type { Intent } from '../../src/model/intent';
import { ordered } from '../../src/yaml/ordered';
import type { Declaration } from './declaration';
import { isCompiling, Pass, Role } from './pass';
import { isPlainObject } from './props';
import { FailedSynth } from './synth-errors';
import { explainTypeErrors } from './type-mistakes';

/** An object as it will be written. */
export interface Rendered {
  readonly value: Data;
  readonly intent?: Intent;
  /** The call that declared a field, if that is not the construct's own constructor call. */
  readonly originOf?: (path: Path) => Source | undefined;
}

export interface ManifestOptions {
  readonly declaration: Declaration;
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: ApiObjectMetadata;
  readonly render: (pass: Pass, object: ManifestObject) => Rendered;
  /** In a folder, its file is `NAME.yaml` and not `KIND.NAMESPACE.NAME.yaml`. */
  readonly hasShortFileName?: boolean;
  /** It runs on a target cluster, so two Charts for different clusters may each have one with the same name. */
  readonly isWorkload?: boolean;
}

export const MANIFEST = new Role<ManifestObject>('manifest');

/** The number of resolvers that cdk8s registers itself. They change nothing in plain data. */
const STOCK_RESOLVERS = 3;

const METADATA_EDITS = ['add', 'addAnnotation', 'addFinalizers', 'addLabel', 'addOwnerReference'] as const;

/** The constructs whose `tryRemoveChild` already discards the current pass. */
const watchedScopes = new WeakSet<IConstruct>();

function isPlainData(value: unknown): boolean {
  if (Array.isArray(value)) return value.every(isPlainData);
  if (isData(value)) return isPlainObject(value) && Object.values(value).every(isPlainData);
  if (typeof value === 'number') return Number.isFinite(value);
  return typeof value !== 'function' && typeof value !== 'bigint';
}

/** Puts null in place of each value that is not plain data, and calls `onReplace` with its path. */
function replaceNonData(value: unknown, path: Path, onReplace: (path: Path) => void): unknown {
  if (Array.isArray(value)) return value.map((item, index) => replaceNonData(item, [...path, index], onReplace));
  if (isData(value) && isPlainObject(value)) {
    return mapValues(value, (item, key) => replaceNonData(item, [...path, key], onReplace));
  }
  if (isPlainData(value)) return value;
  onReplace(path);
  return null;
}

/** Throws the first problem that made lowering leave something out. */
function throwIfFatal(problems: readonly Problem[]): void {
  const fatal = problems.find(({ isFatal }) => isFatal);
  if (!fatal) return;
  const message = [fatal.message, fatal.fix].filter(Boolean).join('; ');
  throw new FailedSynth(message, toFindings(problems, {}), positionOf(fatal.site));
}

export function requireChart(scope: IConstruct, declaration: Declaration): Chart {
  const chart = scope.node.scopes.findLast((item) => Chart.isChart(item));
  if (chart) return chart;
  throw declaration.error(
    "must be inside a Chart or an AppOfApps; pass one as its scope, such as `new Chart(app, 'apps')`",
  );
}

/** The ApiObject of a waves construct. Its content is lowered at synth, when the whole app is known. */
export class ManifestObject extends ApiObject {
  readonly declaration: Declaration;
  private readonly operations: JsonPatch[] = [];

  constructor(
    scope: Construct,
    id: string,
    readonly options: ManifestOptions,
  ) {
    super(scope, id, { apiVersion: options.apiVersion, kind: options.kind, metadata: options.metadata });
    this.declaration = options.declaration;
    MANIFEST.set(this, this);
    for (const method of METADATA_EDITS) Pass.invalidateOn(this, this.metadata, method);
    for (const outer of scope.node.scopes) {
      if (watchedScopes.has(outer)) continue;
      watchedScopes.add(outer);
      Pass.invalidateOn(outer, outer.node, 'tryRemoveChild');
    }
    Pass.invalidate(this);
  }

  override addJsonPatch(...operations: JsonPatch[]): void {
    this.operations.push(...operations);
    Pass.invalidate(this);
  }

  /** Lowers the object again at each call, because a lazy value may have changed. */
  override toJson(): Data {
    const pass = Pass.of(this);
    const { value } = explainTypeErrors(pass, () => this.options.render(pass, this));
    if (!isCompiling(pass.app)) throwIfFatal(pass.problems);
    return ordered(value);
  }

  /** Lowers the object once in each pass. */
  readonly rendered = cachedLast((pass: Pass): Rendered => this.options.render(pass, this));

  /** The metadata, with what the user added through `metadata`. An empty namespace is left out. */
  finalMetadata(): Data & { labels?: Record<string, string>; annotations?: Record<string, string> } {
    const metadata = this.metadata.toJson();
    if (!metadata.namespace) delete metadata.namespace;
    return metadata;
  }

  /** The whole Kubernetes object for a spec, resolved and patched. */
  manifest(pass: Pass, spec: object, metadata: object = this.finalMetadata()): Data {
    return this.resolveAndPatch(pass, { apiVersion: this.apiVersion, kind: this.kind, metadata, spec });
  }

  /** Resolves lazy values and applies the user's patches. Unlike cdk8s it keeps nulls, which unset a Helm default. */
  resolveAndPatch(pass: Pass, body: object): Data {
    const resolved = ordered(this.resolveTokens(pass, body));
    if (this.operations.length === 0) return resolved;
    return ordered(this.operations.reduce((value, operation) => this.applyPatch(pass, value, operation), resolved));
  }

  /** Resolves lazy values, and reports whatever else is not plain data. */
  resolveTokens(pass: Pass, body: object): Data {
    const hasCustomResolvers = ((pass.app as App).resolvers?.length ?? 0) > STOCK_RESOLVERS;
    if (isPlainData(body) && !hasCustomResolvers) return body as Data;
    const reportNonData = (path: Path): void =>
      pass.report({
        rule: 'synth/invalid',
        site: at(this.declaration),
        message: `${pathText(path)} of ${this.declaration.subject} is a construct, a class instance, a function or NaN, which cannot be written as YAML`,
        fix: 'check the name of that option, or make the value plain data',
      });
    return replaceNonData(resolve([], body, this), [], reportNonData) as Data;
  }

  private applyPatch(pass: Pass, value: Data, operation: JsonPatch): Data {
    try {
      return JsonPatch.apply(value, operation);
    } catch (error) {
      const { op, path } = (operation as unknown as { _toJson(): Data })._toJson();
      const [reason] = messageOf(error).split('\n');
      pass.report({
        rule: 'synth/invalid',
        site: at(this.declaration),
        message: `the patch "${op}" at ${quote(path)} does not apply to ${this.declaration.subject}: ${reason}`,
        fix: 'correct its path; `toJson()` on the object shows what is there',
      });
      return value;
    }
  }
}
