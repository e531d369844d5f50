// Turns what a tool printed into one line that can be shown.
import { isSecretAt, maskCredentials } from '../base/credentials';
import { dig, nodesIn } from '../base/data';

/** A shorter value is more likely to be an ordinary word of the message than a credential. */
const SHORTEST_SECRET = 6;

/** The texts in a document or in Helm values that may be credentials. */
export function secretsIn(value: unknown): string[] {
  // The data of a ConfigMap is secret only where its own keys say so.
  const searched = dig(value, 'kind') === 'ConfigMap' ? dig(value, 'data') : value;
  return nodesIn(searched).flatMap(([item, path]) => {
    const isText = typeof item === 'string' || typeof item === 'number';
    const isReference = /^(name|namespace|path|kind|apiVersion|files|envs?)$/.test(
      String(path.findLast((key) => typeof key === 'string')),
    );
    if (!isText || isReference || !isSecretAt(searched, path)) return [];
    // A literal of a generator is `KEY=VALUE`.
    return [String(item), String(item).replace(/^[\w.-]+=/, ''), ...String(item).split('\n')];
  });
}

/** The places at which helm and kustomize quote their input, each with what is kept of it. */
const QUOTED_INPUT: readonly (readonly [RegExp, string])[] = [
  [/(\[patch: )"(?:[^"\\]|\\.)*"/g, '$1***'],
  [/(with config: )`[\s\S]*?\n`/g, '$1***'],
  [/(unknown anchor )'.*?'( referenced)/g, '$1***$2'],
  [/(invalid map key: ).*/g, '$1***'],
  [/(line )\[[\d ]*\]( has invalid utf8 bytes).*/g, '$1***$2'],
];

/** The whole error on one line, without the warnings before it and without `secrets`, which a tool may quote. */
export function failureText(printed: string, secrets: readonly string[]): string {
  let text = printed.slice(Math.max(0, printed.search(/^Error: /m))).replace(/^Error: |^Use --debug flag.*/gm, '');
  // Input that does not parse has no secrets that could be listed.
  for (const [pattern, kept] of QUOTED_INPUT) text = text.replace(pattern, kept);
  const hidden = secrets.map((secret) => secret.trim()).filter((secret) => secret.length >= SHORTEST_SECRET);
  for (const secret of hidden.sort((a, b) => b.length - a.length)) text = text.replaceAll(secret, '***');
  return maskCredentials(text.replace(/\s+/g, ' ').trim());
}
