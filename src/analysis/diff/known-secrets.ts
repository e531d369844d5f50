// A chart may put a value into a Secret and also somewhere else, under a key that does not look secret.
import { defined, dig, isData, once, remember, unique } from '../../base/data';
import type { Document } from '../../kube/manifest';
import { type FieldEdit, HIDDEN_VALUE } from '../../model/change';

/** A shorter value, such as "1" or "yes", would hide fields that have nothing to do with it. */
const SHORTEST = 4;
/** A text of this length is also looked for inside longer ones. */
const SHORTEST_PART = 8;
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

/** Returns a function that hides the values of an edit if the data of one of the Secrets among `resources` has them. */
export function secretHider(resources: () => readonly Document[]): <T extends FieldEdit>(edit: T) => T {
  // The printed values are JSON, so the secrets are written in the same way.
  const secrets = once(() =>
    unique(resources().flatMap((resource) => (resource.kind === 'Secret' ? valuesOf(resource) : [])))
      .map((text) => JSON.stringify(text.trim()).slice(1, -1))
      .filter(({ length }) => length >= SHORTEST),
  );
  const matches = (text: string, secret: string): boolean =>
    text === secret ||
    (secret.length >= SHORTEST_PART && text.includes(secret.slice(0, LONGEST_PART))) ||
    (text.length >= SHORTEST_PART && secret.includes(text));
  const answers = new Map<string, boolean>();
  const isSecret = (printed = ''): boolean =>
    remember(answers, printed, () =>
      secrets().some((secret) => matches(printed.replace(/^"|"$|\.\.\.$/g, ''), secret)),
    );
  // The old value of a credential is one too, even if no Secret has it any more.
  return (edit) =>
    isSecret(edit.before) || isSecret(edit.after)
      ? defined({ ...edit, before: edit.before && HIDDEN_VALUE, after: edit.after && HIDDEN_VALUE })
      : edit;
}
