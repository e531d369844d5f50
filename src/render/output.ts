// Reads what helm or kustomize printed.
import { cached } from '../base/data';
import { positionOf, type Site } from '../base/position';
import { Document } from '../kube/manifest';
import { parseFile } from '../kube/parse-file';
import type { JobResult } from '../model/job';
import { stopAsUnknown } from '../model/rendering';

/** An object in the output of a tool. */
export interface Printed extends Pick<Document, 'raw' | 'kind' | 'name'> {
  /** What the comment above it calls its template. */
  readonly template?: string;
}

export const objectsIn = cached(({ output = '' }: JobResult): Printed[] => {
  const { documents, origins = [], broken } = parseFile('', output);
  if (broken.length > 0)
    stopAsUnknown({
      reason: `the rendered output cannot be read: ${broken[0].fault.message}`,
      remedy: 'run the tool yourself to see its output',
    });
  let template: string | undefined;
  return documents.map(({ raw, kind, name }, index) => {
    // Only the first of the CRDs in one file has the comment.
    template = /^# Source: (.*)/m.exec(origins[index].chunk.text)?.[1].trim() ?? template;
    return { raw, kind, name, template };
  });
});

/** An object that is written outside this repository. Every position in it is `site`, which leads to it. */
export function documentAt(site: Site, raw: unknown): Document {
  return new Document(site.source.file, raw, () => positionOf(site));
}
