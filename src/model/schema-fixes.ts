// The fixes of `schema/unknown-field` and `schema/invalid` that one fault is enough for. Lowering reports those rules too.
import { nodesIn, type Path, toList } from '../base/data';
import { pathText } from '../base/text';
import type { FieldRoles } from '../kube/manifest';
import { childSchema, type SchemaFault, typed } from '../kube/schema';
import { plainScalar } from '../yaml/plain-scalar';
import { type Proposal, renaming, replacement } from './autofix';
import { intendedField, onlyMatch } from './misspelling';

/** The roles of the metadata of any object. Its annotations are read by whichever controller deploys it. */
const METADATA_ROLES: FieldRoles = {
  orders: /\/sync-wave$/,
  names: /\bmetadata\.(name|generateName|namespace)$/,
  rendersNothing: /^metadata\b/,
  deletes: /\bmetadata\.finalizers=|\/(hook|sync-options)=/,
};

const dotted = (path: Path): string => path.filter((key) => typeof key === 'string').join('.');

/** A field that a fix puts into effect, at its new path. */
export interface NewlyRead {
  readonly path: Path;
  readonly value: unknown;
}

/**
 * What it means that a fix makes the controller read some fields which it has so far ignored. `isRefused` says that the
 * object is refused without this fix, so it gives nothing a name yet.
 */
export function consequencesOf(
  roles: FieldRoles | undefined,
  fields: readonly NewlyRead[],
  isRefused: boolean,
): Pick<Proposal, 'changesRollout' | 'whyUnsafe' | 'changesResources'> {
  const has = (role: keyof FieldRoles, text: string): boolean =>
    [roles, METADATA_ROLES].some((table) => table?.[role]?.test(text));
  const nodes = fields.flatMap(({ path, value }) =>
    nodesIn(value).map(([node, inner]) => ({ name: dotted([...path, ...inner]), node })),
  );
  const deleting = nodes.find(({ name, node }) => typeof node !== 'object' && has('deletes', `${name}=${node}`));
  const naming = isRefused ? undefined : nodes.find(({ name }) => has('names', name));
  // What a refused object would deploy as it is written has never run, so there is nothing to compare with.
  const rendered = isRefused ? [] : nodes.filter(({ name }) => !has('rendersNothing', name));
  const isOnlyVersion = rendered.every(({ name }) => has('versions', name));
  return {
    changesRollout: nodes.some(({ name }) => has('orders', name)),
    whyUnsafe:
      (deleting && `${deleting.name} would then take effect, and it can delete running resources`) ??
      (naming && `${naming.name} would then take effect, and it can rename or move running resources`),
    ...(rendered.length > 0 && { changesResources: isOnlyVersion ? 'version' : 'any' }),
  };
}

type Fault<Kind> = SchemaFault & { readonly kind: Kind };

/** Renames a key that has a single near match, if its value has the type of that field. */
function respell(
  { path, known, map, schema }: Fault<'unknown'>,
  faults: readonly SchemaFault[],
  roles?: FieldRoles,
): Proposal | undefined {
  const key = String(path.at(-1));
  const field = onlyMatch(key, known);
  if (field === undefined || field !== intendedField(key, known, map)) return undefined;
  const value = map[key];
  const fieldSchema = childSchema(schema, field) ?? {};
  // Quotes around a boolean or a number are mended next.
  const unquoted = typeof value === 'string' ? plainScalar(value) : value;
  if (value !== null && [value, unquoted].every((one) => typed(one, fieldSchema) === undefined)) return undefined;
  const newPath = [...path.slice(0, -1), field];
  const isMissing = faults.some((other) => other.kind === 'missing' && other.path.join() === newPath.join());
  return {
    ...renaming(path, field),
    effect: `${pathText(newPath)} now takes effect`,
    ...consequencesOf(roles, [{ path: newPath, value }], isMissing),
  };
}

/** An edit, and the value that the field has after it. */
interface Retyping extends Pick<Proposal, 'summary' | 'edits'> {
  readonly value: unknown;
}

/** The edit that gives a scalar the type which its schema asks for, and keeps what the user typed. */
function retyping({ path, found, schema }: Fault<'type'>): Retyping | undefined {
  if (typeof found === 'object') return undefined;
  const text = String(found);
  const types = toList(schema.type);
  const replacing = (value: string | number | boolean | undefined): Retyping | undefined => {
    const proposal = replacement(path, value);
    return proposal && { ...proposal, value };
  };
  if (schema.enum) return replacing(onlyMatch(text, schema.enum.map(String)));
  if (typeof found !== 'string' && types.join() === 'string')
    return { summary: `put ${pathText(path)} in quotes`, edits: [{ type: 'quote', path }], value: text };
  if (types.includes('boolean') && /^(true|false)$/i.test(text)) return replacing(text.toLowerCase() === 'true');
  if (types.includes('integer') && /^(0|-?[1-9]\d{0,14})$/.test(text)) return replacing(Number(text));
  // Text with a comma or a space may be meant as several items, and a template may stand for a whole list.
  const isOneItem = /^[^\s,{]+$/.test(text) && typed(found, schema.items) !== undefined;
  if (types.includes('array') && isOneItem)
    return { summary: `make ${pathText(path)} a list`, edits: [{ type: 'enlist', path }], value: [found] };
  return undefined;
}

function correctType(fault: Fault<'type'>, roles?: FieldRoles): Proposal | undefined {
  const retyped = retyping(fault);
  if (!retyped) return undefined;
  const { value, ...edit } = retyped;
  const { path } = fault;
  const effect = `${pathText(path)} is no longer refused, and takes effect`;
  return { ...edit, effect, ...consequencesOf(roles, [{ path, value }], true) };
}

/** `faults` are all those of the document. */
export function schemaFix(
  fault: SchemaFault,
  faults: readonly SchemaFault[],
  roles?: FieldRoles,
): Proposal | undefined {
  if (fault.kind === 'unknown') return respell(fault, faults, roles);
  return fault.kind === 'type' ? correctType(fault, roles) : undefined;
}
