// Says why kustomize failed, and where.
import { digList, digText, stringsIn } from '../../base/data';
import { at, type Site, siteAt } from '../../base/position';
import { baseName } from '../../base/tree';
import { isKustomization } from '../../kube/kustomize';
import type { Document } from '../../kube/manifest';
import { parseFile } from '../../kube/parse-file';
import { lineIn } from '../../model/checkout';
import { faultSiteIn } from '../../model/fault-sites';
import type { Unknown } from '../../model/finding';
import { COPY } from '../../model/job';
import type { Rendering } from '../../model/rendering';
import { failureText, secretsIn } from '../failure-text';
import { type Copy, FIRST_CHECKOUT, type Place } from './copy';
import { findText, inputDocuments } from './locate';

/** The input that an error names last. Kustomize names the way to it first, from the outermost kustomization. */
function lastMentioned(copy: Copy, failure: string): Place | undefined {
  const positionOf = (input: Place): number => {
    const folder = `${copy.pathOf(input).replace(/\/[^/]*$/, '')}'`;
    const name = baseName(input.path);
    if (isKustomization(input.path)) return failure.lastIndexOf(folder);
    return Math.max(...[`/${name}'`, `/${name}"`, `/${name}:`, `/${name}\n`].map((text) => failure.lastIndexOf(text)));
  };
  const mentioned = copy.inputs.map((input) => ({ input, position: positionOf(input) }));
  // Of several files with one name, the innermost is listed last.
  return mentioned
    .filter(({ position }) => position >= 0)
    .sort((a, b) => a.position - b.position)
    .at(-1)?.input;
}

/** The patch that has no object to apply to, or the object that is there twice. */
function objectMentioned(documents: readonly Document[], failure: string): Site | undefined {
  const [, kind, name] =
    /(?:no matches for Id|registered id:|patch target for) (\w+)\.[^/\s]*\/(\S+)\.[^.\s;]+/.exec(failure) ?? [];
  const found = documents.find((document) => document.kind === kind && document.name === name);
  if (found) return at(found, 'metadata', 'name');
  // A JSON patch fails at a path, and an inline patch has the name of its object.
  const text = name ?? /(?:missing (?:path|key): |at path )"?(\/[^\s":]+)/.exec(failure)?.[1];
  const position = text === undefined ? undefined : findText(documents, text);
  return position && siteAt(position);
}

function siteOfFailure(copy: Copy, failure: string, top: Place): Site {
  const documents = inputDocuments(copy);
  const mentioned = lastMentioned(copy, failure);
  const { checkout, path } = mentioned ?? top;
  const unknownField = /unknown field "([^"]+)"/.exec(failure)?.[1];
  const { documents: own, broken } = checkout.parse(path);
  if (broken.length > 0) return faultSiteIn(checkout, path, copy.site, broken[0].fault.line, broken[0].fault.column);
  if (unknownField && own[0] && checkout.folder !== undefined) return { ...at(own[0], unknownField), part: 'key' };
  // If kustomize names no file, the cause may also be an option that the target passes.
  const inFile = mentioned ? faultSiteIn(checkout, path, copy.site) : lineIn(checkout, path);
  return objectMentioned(documents, failure) ?? inFile ?? copy.site;
}

/** Kustomize quotes whole patches and objects. */
function secretsOf({ inputs }: Copy): string[] {
  return inputs.flatMap(({ checkout, path }) => {
    const documents = checkout.parse(path).documents.map(({ raw }) => raw);
    const inline = isKustomization(path) ? [...stringsIn(documents)].filter(([text]) => text.includes('\n')) : [];
    const patches = inline.flatMap(([text]) => parseFile(path, text).documents.map(({ raw }) => raw));
    const operations = [...documents, ...patches].flatMap((patch) => digList(patch));
    const secretOperations = operations.filter((operation) =>
      /^\/(data|stringData)\b/.test(digText(operation, 'path') ?? ''),
    );
    const variables = /(^|[./])env(\.|$)/.test(baseName(path)) ? (checkout.tree.read(path) ?? '').split('\n') : [];
    return [...documents, ...patches, { secret: [secretOperations, variables] }].flatMap(secretsIn);
  });
}

const NEEDS_CLUSTER: Unknown = {
  reason: 'a chart in `helmCharts` fails here, but it depends on what the cluster supports',
  remedy: 'set `kubeVersion` and `apiVersions` in its entry',
};

/** `top` is the outermost kustomization. */
export function kustomizeFailure(copy: Copy, failure: string, top: Place): Pick<Rendering, 'faults' | 'unknown'> {
  const asksForApi =
    /requires kubeVersion|\bCRDs?\b|\bAPIs?\b|\w\.\w+\/v\d/.test(failure) &&
    /execution error|requires kubeVersion/.test(failure);
  if (copy.charts.length > 0 && asksForApi) return { unknown: NEEDS_CLUSTER };
  const prefix = top.checkout.folder ? `${top.checkout.folder}/` : '';
  // After an error, `kustomize edit` prints its whole help.
  const named = failure
    .replace(/^Usage:\n.*/ms, '')
    .replaceAll(`${COPY}/${FIRST_CHECKOUT}/`, () => prefix)
    .replaceAll(`${COPY}/`, '');
  const text = failureText(named, secretsOf(copy));
  return {
    faults: [
      {
        rule: 'render/failed',
        site: siteOfFailure(copy, failure, top),
        isFromTool: true,
        message: `kustomize fails: ${text}`,
        // What comes before the last part is the way from the overlay to the cause.
        cause: text.split(': ').at(-1),
      },
    ],
  };
}
