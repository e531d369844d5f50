// Matches the resources of one target before a change with those after it, and finds their edits.
import { cached, digText, groupBy, isData, remember } from '../../../base/data';
import type { Document } from '../../../kube/manifest';
import { groupKindOf, type ScopeTest } from '../../../kube/scope';
import type { Deployer } from '../../../model/deployer';
import type { Rendering } from '../../../model/rendering';
import type { ValueEdit } from '../../../model/resource-change';
import { namespaceOf } from '../../resources/identity';
import { RESOURCE, valueEdits } from '../edits';
import type { Volatility } from './volatile';

/** A resource in the namespace that it ends up in. */
export interface Placed {
  readonly document: Document;
  readonly namespace: string;
  readonly identity: string;
}

/** A resource that only one side has, or that is edited. */
export interface Difference {
  readonly before?: Placed;
  readonly after?: Placed;
  /** It is without the hash or the random part, if the two sides have different names. */
  readonly name: string;
  readonly edits: readonly ValueEdit[];
  readonly derivedEdits: readonly ValueEdit[];
  /** The edits that are there only because a value differs at each rendering. */
  readonly volatileEdits: readonly ValueEdit[];
  /** It is gone only from the default namespace, and nothing shows that its kind has a namespace at all. */
  readonly mayBeSameObject?: boolean;
}

/** The ten characters that kustomize adds to a generated name, or a hash that a chart adds. */
const HASH_SUFFIX = /-([2456789bcdfghkmt]{10}|(?=[a-f]*\d)[0-9a-f]{7,64})$/;
const CHECKSUM_KEY = /checksum|hash|sha\d|digest/i;

function isChecksum({ path, before, after }: ValueEdit): boolean {
  const isMetadata = path.at(-2) === 'annotations' || path.at(-2) === 'labels';
  const areHashes = [before, after].every((value) => typeof value === 'string' && /^[0-9a-f]{7,128}$/.test(value));
  return isMetadata && areHashes && CHECKSUM_KEY.test(String(path.at(-1)));
}

/** An object without what its controller ignores, and without its name and namespace, which are matched before. */
const comparedPart = cached(({ raw }: Document): unknown => {
  if (!isData(raw)) return raw;
  const { status, metadata, ...rest } = raw;
  const { name, namespace, ...others } = isData(metadata) ? metadata : {};
  return Object.keys(others).length > 0 ? { metadata: others, ...rest } : rest;
});

/** An empty map or list in `metadata` is the same as none. */
function isEmptyMetadata({ path, before, after }: ValueEdit): boolean {
  return path[0] === 'metadata' && [before, after].every((value) => value === undefined || typeof value === 'object');
}

/** Targets often share their documents, so each pair is compared only once. */
export const editsOfPair = cached((before: Document) =>
  cached((after: Document): ValueEdit[] =>
    before.raw === after.raw
      ? []
      : valueEdits(comparedPart(before), comparedPart(after), RESOURCE).filter((edit) => !isEmptyMetadata(edit)),
  ),
);

/** For a custom kind whose CRD is not at hand, such as ClusterIssuer. */
function looksClusterWide({ kind, namespace }: Document): boolean {
  return /^Cluster[A-Z]/.test(kind) && !namespace;
}

const NO_EDITS = { edits: [], derivedEdits: [], volatileEdits: [] };
const NO_RESOURCES: Rendering = { resources: [] };

export class ContentsComparer {
  private readonly known = cached((_before: object) => cached((_after: object) => new Map<string, Difference[]>()));

  constructor(
    private readonly scopes: ScopeTest,
    private readonly volatility: Volatility,
  ) {}

  private placedIn(rendering: Rendering, deployer: Deployer): Placed[] {
    const applied = rendering.resources.filter((document) => deployer.applies(document));
    return applied.map((document) => {
      const namespace = namespaceOf(document, rendering, (object) => this.scopes(object) ?? looksClusterWide(document));
      return { document, namespace, identity: `${groupKindOf(document)}/${namespace}/${document.name}` };
    });
  }

  /** The part of a name that stays when the resource gets another hash or random name. */
  private stemOf({ document }: Placed): string | undefined {
    const { group, kind, name } = document;
    if (this.volatility.hasRandomName(document)) return name.replace(/[^-.]*$/, '*');
    const isGenerated = group === '' && (kind === 'ConfigMap' || kind === 'Secret') && HASH_SUFFIX.test(name);
    return isGenerated ? name.replace(HASH_SUFFIX, '') : undefined;
  }

  private match(old: readonly Placed[], now: readonly Placed[]): Pick<Difference, 'before' | 'after' | 'name'>[] {
    const unmatched = new Set(old);
    const partners = new Map<Placed, Placed>();
    const byStem = (placed: Placed): string | undefined => {
      const stem = this.stemOf(placed);
      return stem && `${groupKindOf(placed.document)}/${placed.namespace}/${stem}`;
    };
    for (const keyOf of [({ identity }: Placed) => identity, byStem]) {
      const candidates = groupBy(unmatched, keyOf);
      for (const after of now.filter((placed) => !partners.has(placed))) {
        const key = keyOf(after);
        const before = key === undefined ? undefined : candidates.get(key)?.shift();
        if (!before) continue;
        unmatched.delete(before);
        partners.set(after, before);
      }
    }
    // A resource that a target has twice is still there as long as one copy is.
    const remaining = new Set(now.map(({ identity }) => identity));
    const isGone = ({ identity, document }: Placed): boolean =>
      !remaining.has(identity) || !digText(document.raw, 'metadata', 'name');
    return [
      ...now.map((after) => {
        const before = partners.get(after);
        const isRenamed = before !== undefined && before.identity !== after.identity;
        return { before, after, name: (isRenamed && this.stemOf(after)) || after.document.name };
      }),
      ...[...unmatched].filter(isGone).map((before) => ({ before, name: before.document.name })),
    ];
  }

  private differences(old: Rendering, now: Rendering, deployer: Deployer): Difference[] {
    const matches = this.match(this.placedIn(old, deployer), this.placedIn(now, deployer));
    const newNames = new Map<unknown, string>(
      matches.flatMap(({ before, after }) =>
        before && after && before.identity !== after.identity ? [[before.document.name, after.document.name]] : [],
      ),
    );
    const isDerived = (edit: ValueEdit): boolean =>
      (newNames.has(edit.before) && newNames.get(edit.before) === edit.after) || isChecksum(edit);
    const unplaced = new Set(
      now.resources.flatMap((document) => (document.namespace ? [] : `${groupKindOf(document)}/${document.name}`)),
    );
    const mayRemain = (document: Document): boolean =>
      this.scopes(document) === undefined &&
      !document.namespace &&
      unplaced.has(`${groupKindOf(document)}/${document.name}`);
    return matches.flatMap((match): Difference[] => {
      const { before, after } = match;
      if (!before || !after) return [{ ...match, ...NO_EDITS, mayBeSameObject: before && mayRemain(before.document) }];
      const all = editsOfPair(before.document)(after.document);
      const hasNewHash = before.identity !== after.identity && !this.volatility.hasRandomName(after.document);
      if (all.length === 0 && !hasNewHash) return [];
      const byCause = groupBy(all, (edit) => {
        if (this.volatility.explains(edit, before.document, after.document)) return 'volatile';
        return isDerived(edit) ? 'derived' : 'own';
      });
      const rename = { path: ['metadata', 'name'], before: before.document.name, after: after.document.name };
      const derivedEdits = [...(hasNewHash ? [rename] : []), ...(byCause.get('derived') ?? [])];
      return [
        { ...match, edits: byCause.get('own') ?? [], derivedEdits, volatileEdits: byCause.get('volatile') ?? [] },
      ];
    });
  }

  /** A side that is absent has no resources. */
  compare(deployer: Deployer, old = NO_RESOURCES, now = NO_RESOURCES): readonly Difference[] {
    const namespaces = [old, now].flatMap(({ defaultNamespace, forcedNamespace }) => [
      defaultNamespace,
      forcedNamespace,
    ]);
    const known = this.known(old.resources)(now.resources);
    return remember(known, JSON.stringify(namespaces), () => this.differences(old, now, deployer));
  }
}
