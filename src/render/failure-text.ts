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

/** The whole error on one line, without the warnings before it and without `secrets`, which a tool may quote. */
export function failureText(printed: string, secrets: readonly string[]): string {
  let text = printed.slice(Math.max(0, printed.search(/^Error: /m))).replace(/^Error: |^Use --debug flag.*/gm, '');
  const hidden = secrets.map((secret) => secret.trim()).filter((secret) => secret.length >= SHORTEST_SECRET);
  for (const secret of hidden.sort((a, b) => b.length - a.length)) text = text.replaceAll(secret, '***');
  return maskCredentials(text.replace(/\s+/g, ' ').trim());
}
