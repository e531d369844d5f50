// Reads what helm or kustomize printed.
import { parseFile } from '../kube/parse-file';
import type { JobResult } from '../model/job';

export function readOutput(output: string): JobResult {
  const { documents, origins = [], broken } = parseFile('', output);
  if (broken.length > 0)
    return {
      unknown: {
        reason: `the rendered output cannot be read: ${broken[0].fault.message}`,
        remedy: 'run the tool yourself to see its output',
      },
    };
  let template: string | undefined;
  const objects = documents.map(({ raw, kind, name }, index) => {
    // Only the first of the CRDs in one file has the comment.
    template = /^# Source: (.*)/m.exec(origins[index].chunk.text)?.[1].trim() ?? template;
    return { raw, kind, name, template };
  });
  return { objects };
}
