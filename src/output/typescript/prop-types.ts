// The TypeScript type of each place in the props of a construct.

import { reachable } from '../../base/connected';
import { cached, dig, toList, unique } from '../../base/data';
import { childSchema, type Schema } from '../../kube/schema';
import { isMap } from '../../model/code';
import type { ConstructClass } from '../../model/program';
import { oneLine } from './print';

/** A type as it is written, and the name that must be imported for it. */
export interface TypeText {
  readonly text: string;
  readonly imported?: string;
}

const FREE_MAP = 'Record<string, unknown>';
const SCALARS = ['string', 'number', 'boolean'];

function listOf({ text, imported }: TypeText): TypeText {
  return { text: text.includes(' | ') ? `(${text})[]` : `${text}[]`, imported };
}

/** The type of values that no schema describes. */
function inferredType(values: readonly unknown[]): TypeText {
  if (values.every(isMap)) return { text: FREE_MAP };
  if (values.every(Array.isArray)) return listOf(inferredType(values.flat()));
  const types = unique(values.map((value) => typeof value));
  return { text: types.every((type) => SCALARS.includes(type)) ? types.join(' | ') : 'unknown' };
}

const hasEnum = cached((top: Schema): boolean => {
  const reached = reachable([top], ({ properties = {}, items }) => [...Object.values(properties), ...toList(items)]);
  return [...reached].some((schema) => schema.enum);
});

/** A place in the props of a construct. */
export class PropType {
  private constructor(
    private readonly owner: ConstructClass,
    private readonly schema: Schema | undefined,
    private readonly above?: { readonly type: PropType; readonly key: string | number },
  ) {}

  /** The whole props. */
  static readonly of = cached(
    (owner: ConstructClass): PropType =>
      new PropType(owner, { type: 'object', properties: owner.props, additionalProperties: owner.otherProps }),
  );

  /** The place of a map's entry, or of a list's item. */
  at(key: string | number): PropType {
    return new PropType(this.owner, childSchema(this.schema, key), { type: this, key });
  }

  /** A prop that the class has no schema for. It may take constructs, so its value is never taken apart. */
  get isOpaque(): boolean {
    const parent = this.above?.type;
    return parent !== undefined && !parent.above && !this.schema;
  }

  get isItem(): boolean {
    return typeof this.above?.key === 'number';
  }

  /** A map with any keys, whose entries must not be `undefined`. */
  get isDictionary(): boolean {
    return dig(this.schema, 'additionalProperties', 'type') !== undefined;
  }

  /** Any value may go here, as in Helm values. */
  get isFreeForm(): boolean {
    return !this.isOpaque && !this.isDictionary && !this.schema?.properties && !this.schema?.items;
  }

  /** Whether only some texts are allowed here, or somewhere below. */
  get hasChoices(): boolean {
    return this.schema !== undefined && hasEnum(this.schema);
  }

  /** The type for a variable that takes each of `values` to this place. */
  textFor(values: readonly unknown[]): TypeText {
    const inferred = inferredType(values);
    if (this.isOpaque) return SCALARS.includes(inferred.text) ? inferred : this.indexedText();
    return this.schema?.type ? this.declaredText(this.schema) : inferred;
  }

  private declaredText(schema: Schema): TypeText {
    if (!this.above) return { text: `${this.owner.name}Props`, imported: `${this.owner.name}Props` };
    if (schema.enum) return { text: schema.enum.map(oneLine).join(' | ') };
    if (schema.type === 'array') {
      const item = this.at(0);
      const type = item.schema?.type ? item.declaredText(item.schema) : { text: 'unknown' };
      return type.text.endsWith('[number]') ? this.indexedText() : listOf(type);
    }
    if (schema.type !== 'object') return { text: toList(schema.type).join(' | ').replace('integer', 'number') };
    if (!schema.properties) {
      const values = this.at('');
      if (!values.schema?.type) return { text: FREE_MAP };
      return values.schema.type === 'string' ? { text: 'Record<string, string>' } : this.indexedText();
    }
    const types = Object.entries(this.owner.types ?? {});
    const [name] = types.find(([, type]) => type?.properties === schema.properties) ?? [];
    return name ? { text: name, imported: name } : this.indexedText();
  }

  /** Such as `HelmSource['parameters']`, for a type that has no exported name. */
  private indexedText(): TypeText {
    const { type: parent, key } = this.above ?? { type: this, key: '' };
    if (typeof key === 'number') {
      const list = parent.indexedText();
      return { ...list, text: `${list.text}[number]` };
    }
    const map = parent.declaredText(parent.schema ?? {});
    const index = parent.isDictionary ? 'string' : oneLine(key);
    return { ...map, text: this.isOpaque ? `${map.text}[${index}]` : `Required<${map.text}>[${index}]` };
  }
}
