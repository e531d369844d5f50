// Kubernetes' strategic merge patch, for the built-in kinds.
import { type Data, dig, isData, put, unique } from '../base/data';

const MERGED_BY_NAME = `containers initContainers ephemeralContainers env volumes imagePullSecrets secrets webhooks
resourceClaims schedulingGates matchConditions`.split(/\s+/);

/** For each list that a patch merges into, the key that identifies an item. A patch replaces any other list. */
const MERGE_KEYS: Readonly<Record<string, string>> = {
  ...Object.fromEntries(MERGED_BY_NAME.map((field) => [field, 'name'])),
  volumeMounts: 'mountPath',
  volumeDevices: 'devicePath',
  hostAliases: 'ip',
  topologySpreadConstraints: 'topologyKey',
  ownerReferences: 'uid',
};

function mergeKeyOf(kind: string, parent: string, field: string): string | undefined {
  if (field !== 'ports') return dig(MERGE_KEYS, field) as string | undefined;
  if (/containers$/i.test(parent)) return 'containerPort';
  return kind === 'Service' ? 'port' : undefined;
}

/** The patch's items keep their order. An item that only the original has stays before those that followed it there. */
function interleave(
  original: readonly unknown[],
  patched: readonly unknown[],
  idOf: (item: unknown) => unknown,
): unknown[] {
  const indexOf = (item: unknown): number => original.findIndex((other) => idOf(other) === idOf(item));
  const untouched = original.filter((item) => !patched.some((other) => idOf(other) === idOf(item)));
  const result: unknown[] = [];
  for (const item of patched) {
    while (untouched.length > 0 && indexOf(untouched[0]) < indexOf(item)) result.push(untouched.shift());
    result.push(item);
  }
  return [...result, ...untouched];
}

function mergeLists(
  kind: string,
  field: string,
  key: string,
  original: readonly unknown[],
  patch: readonly unknown[],
): unknown[] {
  const items = patch.filter((item) => dig(item, '$patch') === undefined);
  if (patch.some((item) => dig(item, '$patch') === 'replace')) return items;
  const idOf = (item: unknown): unknown => dig(item, key);
  const deleted = patch.filter((item) => dig(item, '$patch') === 'delete').map(idOf);
  const kept = original.filter((item) => !deleted.includes(idOf(item)));
  const merged = items.map((item) =>
    mergeValues(
      kind,
      field,
      kept.find((other) => idOf(other) === idOf(item)),
      item,
    ),
  );
  return interleave(kept, merged, idOf);
}

function mergeValues(kind: string, parent: string, original: unknown, patch: unknown): unknown {
  if (!isData(patch)) return patch;
  if (patch.$patch === 'delete') return {};
  const result: Data = isData(original) && patch.$patch !== 'replace' ? { ...original } : {};
  for (const [field, value] of Object.entries(patch)) {
    const existing = dig(result, field);
    const areLists = Array.isArray(existing) && Array.isArray(value);
    const key = mergeKeyOf(kind, parent, field);
    if (field.startsWith('$')) continue;
    if (value === null) delete result[field];
    else if (areLists && key) put(result, field, mergeLists(kind, field, key, existing, value));
    else if (areLists && field === 'finalizers')
      put(
        result,
        field,
        interleave(existing, unique(value), (item) => item),
      );
    else put(result, field, mergeValues(kind, field, existing, value));
  }
  return result;
}

export function strategicMerge(kind: string, original: unknown, patch: unknown): unknown {
  return mergeValues(kind, '', original, patch);
}
