import { ApiObject, type ApiObjectMetadata, type App, Chart, JsonPatch, resolve } from 'cdk8s';
import type { Construct, IConstruct } from 'constructs';
import { cached, type Data, isData, mapValues, type Path } from '../../src/base/data';
import { InputError } from '../../src/base/errors';
import { at, positionOf, type Source } from '../../src/base/position';
import { messageOf, pathText, quote } from '../../src/base/text';
import type { Intent } from '../../src/model/intent';
import { ordered } from '../../src/yaml/write';
import { type Declaration, refuse } from './declaration';
import { isCompiling, Pass, Role } from './pass';
import { isPlainObject } from './snapshot';

/** An object as it will be written. */
export interface Rendered {
  readonly value: Data;
  readonly intent?: Intent;
  /** The call that declared a field, where that is not the construct's own. */
  readonly originOf?: (path: Path) => Source | undefined;
}

export interface ManifestOptions {
  readonly declaration: Declaration;
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: ApiObjectMetadata;
  readonly render: (pass: Pass, object: ManifestObject) => Rendered;
}

export const MANIFEST = new Role<ManifestObject>('manifest');

/** cdk8s registers this many resolvers itself, and they act only on values that `isPlain` refuses. */
const STOCK_RESOLVERS = 3;

const METADATA_EDITS = ['add', 'addAnnotation', 'addFinalizers', 'addLabel', 'addOwnerReference'] as const;

/** The constructs whose `tryRemoveChild` counts as a change to the app. */
const watchedScopes = new WeakSet<IConstruct>();

function isPlain(value: unknown): boolean {
  if (Array.isArray(value)) return value.every(isPlain);
  if (isData(value)) return isPlainObject(value) && Object.values(value).every(isPlain);
  return typeof value === 'number' ? Number.isFinite(value) : typeof value !== 'function' && typeof value !== 'bigint';
}

/** Puts null in place of what is not plain data, and lists those places. */
function withoutStrays(value: unknown, path: Path, strays: Path[]): unknown {
  if (Array.isArray(value)) return value.map((item, index) => withoutStrays(item, [...path, index], strays));
  if (isData(value) && isPlainObject(value))
    return mapValues(value, (item, key) => withoutStrays(item, [...path, key], strays));
  if (isPlain(value)) return value;
  strays.push(path);
  return null;
}

export function requireChart(scope: IConstruct, declaration: Declaration): Chart {
  const chart = scope.node.scopes.findLast((item) => Chart.isChart(item));
  return (
    chart ??
    refuse(
      declaration,
      "must be inside a Chart or an AppOfApps; pass one as its scope, such as `new Chart(app, 'apps')`",
    )
  );
}

/** The ApiObject of one of our constructs. Its content is lowered at synth, when the whole app is known. */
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
    for (const outer of scope.node.scopes.filter((other) => !watchedScopes.has(other))) {
      watchedScopes.add(outer);
      Pass.invalidateOn(outer, outer.node, 'tryRemoveChild');
    }
    Pass.invalidate(this);
  }

  override addJsonPatch(...operations: JsonPatch[]): void {
    this.operations.push(...operations);
    Pass.invalidate(this);
  }

  /** Lowers the object afresh, since a lazy value may have changed. */
  override toJson(): Data {
    const pass = Pass.of(this);
    const { value } = this.options.render(pass, this);
    const fatal = isCompiling(pass.app) ? undefined : pass.problems.find(({ isFatal }) => isFatal);
    if (fatal) throw new InputError([fatal.message, fatal.fix].filter(Boolean).join('; '), positionOf(fatal.site));
    return ordered(value);
  }

  readonly rendered = cached((pass: Pass): Rendered => this.options.render(pass, this));

  /** With what was added through `metadata`. */
  finalMetadata(): Data & { labels?: Record<string, string>; annotations?: Record<string, string> } {
    const { namespace, ...rest } = this.metadata.toJson();
    return namespace ? { ...rest, namespace } : rest;
  }

  /** The whole object, resolved and patched. */
  manifest(pass: Pass, spec: object, metadata: object = this.finalMetadata()): Data {
    return this.finish(pass, { apiVersion: this.apiVersion, kind: this.kind, metadata, spec });
  }

  /** Resolves lazy values and applies the user's patches. Unlike cdk8s it keeps nulls, which unset a Helm default. */
  finish(pass: Pass, body: object): Data {
    const invalid = (message: string, fix: string): void =>
      pass.complain({ rule: 'synth/invalid', site: at(this.declaration), message, fix });
    const { subject } = this.declaration;
    const needsResolving = !isPlain(body) || ((pass.app as App).resolvers?.length ?? 0) > STOCK_RESOLVERS;
    const resolved = needsResolving ? resolve([], body, this) : body;
    const strays: Path[] = [];
    let value: Data = ordered(needsResolving ? (withoutStrays(resolved, [], strays) as Data) : resolved);
    for (const path of strays)
      invalid(
        `${pathText(path)} of ${subject} is a construct, a class instance, a function or NaN, which YAML cannot hold`,
        'check the name of that option, or make the value plain data',
      );
    for (const operation of this.operations) {
      try {
        value = JsonPatch.apply(value, operation);
      } catch (error) {
        const { op, path } = (operation as unknown as { _toJson(): Data })._toJson();
        invalid(
          `the patch "${op}" at ${quote(path)} does not apply to ${subject}: ${messageOf(error).split('\n')[0]}`,
          'correct its path; `toJson()` on the object shows what is there',
        );
      }
    }
    return this.operations.length > 0 ? ordered(value) : value;
  }
}
