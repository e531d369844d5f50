// A chart may put a value into a Secret and also somewhere else, under a key that does not look secret.
import { defined, dig, groupBy, isData, once, unique } from '../../base/data';
import type { Document } from '../../kube/manifest';
import { type FieldEdit, HIDDEN_VALUE } from '../../model/change';

/** A shorter value, such as "1" or "yes", would hide fields that have nothing to do with it. */
const SHORTEST = 4;
/** A text of this length is also looked for inside longer ones. */
const SHORTEST_PART = 6;
/** A printed value may be cut off, so only the start of a long secret is looked for. */
const LONGEST_PART = 24;

function valuesOf({ raw }: Document): string[] {
  const textsIn = (field: string): string[] => {
    const data = dig(raw, field);
    return isData(data) ? Object.values(data).map(String) : [];
  };
  const encoded = textsIn('data');
  return [...textsIn('stringData'), ...encoded, ...encoded.map((text) => Buffer.from(text, 'base64').toString())];
}

/** The data of some Secrets, indexed. The texts are written as in JSON, because the printed values are. */
class SecretTexts {
  private readonly whole: ReadonlySet<string>;
  private readonly byStart: ReadonlyMap<string, readonly string[]>;
  /** The words of longer data, such as the password in a connection string. */
  private readonly words: ReadonlySet<string>;

  constructor(secrets: readonly Document[]) {
    const values = unique(secrets.flatMap(valuesOf).map((text) => text.trim())).filter(
      (text) => text.length >= SHORTEST && !/^(true|false)$/i.test(text),
    );
    const asJson = (text: string): string => JSON.stringify(text).slice(1, -1);
    this.whole = new Set(values.map(asJson));
    const starts = unique(
      [...this.whole].filter(({ length }) => length >= SHORTEST_PART).map((text) => text.slice(0, LONGEST_PART)),
    );
    this.byStart = groupBy(starts, (text) => text.slice(0, SHORTEST_PART));
    const words = values.flatMap((text) =>
      [/[\s"',;]+/, /[\s"',;=]+/, /[\s"',;=:@/&?]+/].flatMap((between) => text.split(between)),
    );
    this.words = new Set(words.filter(({ length }) => length >= SHORTEST_PART).map(asJson));
  }

  /** Whether a text is the data of a Secret, or contains it. */
  areIn(text: string): boolean {
    if (this.whole.has(text)) return true;
    for (let start = 0; start + SHORTEST_PART <= text.length; start++) {
      const candidates = this.byStart.get(text.slice(start, start + SHORTEST_PART));
      if (candidates?.some((secret) => text.startsWith(secret, start))) return true;
    }
    return false;
  }

  haveWord(text: string): boolean {
    return this.words.has(text);
  }
}

type Values = Pick<FieldEdit, 'before' | 'after'>;

/** Hides the values of an edit if the data of one of the Secrets among `resources` has them. */
export class SecretHider {
  private readonly secrets: () => SecretTexts;

  constructor(resources: () => readonly Document[]) {
    this.secrets = once(() => new SecretTexts(resources().filter(({ kind }) => kind === 'Secret')));
  }

  /** The old value of a credential is one too, even if no Secret has it any more. */
  private hiddenIf<T extends Values>(edit: T, isSecret: (text: string) => boolean): T {
    if (![edit.before, edit.after].some((text) => text !== undefined && isSecret(text.replace(/^"|"$/g, ''))))
      return edit;
    return defined({ ...edit, before: edit.before && HIDDEN_VALUE, after: edit.after && HIDDEN_VALUE });
  }

  readonly field = <T extends Values>(edit: T): T =>
    this.hiddenIf(edit, (text) => this.secrets().areIn(text) || this.secrets().haveWord(text));

  /** A version that a configuration file in a Secret only mentions is still shown. */
  readonly version = <T extends Values>(edit: T): T => this.hiddenIf(edit, (text) => this.secrets().areIn(text));
}
