// `.argocd-source.yaml` and `.argocd-source-APP.yaml`, which change the options of a source from within its folder.

import { type Data, dig, isData, mergePatch, put } from '../../../base/data';
import { pathText } from '../../../base/text';
import { childPath, entryAt } from '../../../base/tree';
import { conform, type SchemaFault } from '../../../kube/schema';
import { type Checkout, valueIn } from '../../../model/checkout';
import { faultSiteIn, syntaxFaultOf } from '../../../model/fault-sites';
import { stopWith } from '../../../model/rendering';
import { APPLICATION } from '../kinds';
import type { ApplicationManifest } from '../types/application';
import type { WrittenSource } from './source';

/** As a JSON merge patch, except that null removes a key only inside `valuesObject`. */
function merged(base: unknown, patch: Data): Data {
  const result: Data = isData(base) ? { ...base } : {};
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) continue;
    const merge = key === 'valuesObject' ? mergePatch : merged;
    put(result, key, isData(value) ? merge(dig(result, key), value) : value);
  }
  return result;
}

export const isOverrideFile = (name: string): boolean => /^\.argocd-source(-.+)?\.yaml$/.test(name);

/** The options in an override file, and its faults. Their paths start at the top of that file. */
export function readOverride(raw: unknown): { patch: Data; faults: SchemaFault[] } {
  // Go ignores the case of these keys, and Argo CD Image Updater writes `forcestring`.
  const { value, faults } = conform<ApplicationManifest>(
    APPLICATION.schema,
    { spec: { source: raw } },
    { ignoreCase: true },
  );
  return { patch: { ...value.spec.source }, faults: faults.map((fault) => ({ ...fault, path: fault.path.slice(2) })) };
}

function withOverride({ source, siteOf }: WrittenSource, checkout: Checkout, file: string): WrittenSource {
  const { documents, first } = checkout.parse(file);
  const written = first === 'value' ? documents[0]?.raw : undefined;
  if (!isData(written))
    stopWith(
      syntaxFaultOf(checkout, file, siteOf('path')) ?? {
        rule: 'render/failed',
        site: faultSiteIn(checkout, file, siteOf('path')),
        message: `${file} has no options, which Argo CD refuses`,
        fix: 'delete the file, or write `{}` in it',
      },
    );
  const { patch, faults } = readOverride(written);
  const mistyped = faults.find(({ kind }) => kind === 'type')?.path;
  if (mistyped)
    stopWith({
      rule: 'render/failed',
      site: valueIn(checkout, file, ...mistyped) ?? faultSiteIn(checkout, file, siteOf('path')),
      message: `${pathText(mistyped)} in ${file} has the wrong type`,
      fix: 'write it as in the source of an Application, and put numbers in quotes where that needs text',
    });
  const { repoURL, path, chart, targetRevision } = source;
  return {
    source: { ...merged(source, patch), repoURL, path, chart, targetRevision },
    siteOf: (...field) => {
      const isOverridden =
        /^(helm|kustomize|directory|plugin)$/.test(String(field[0])) && dig(patch, ...field.slice(0, 2));
      return (isOverridden ? valueIn(checkout, file, ...field) : undefined) ?? siteOf(...field);
    },
  };
}

/** A source with the override files of its folder applied. */
export function withOverrides(
  written: WrittenSource,
  checkout: Checkout,
  folder: string,
  instance: string,
): WrittenSource {
  return ['.argocd-source.yaml', `.argocd-source-${instance}.yaml`]
    .map((name) => childPath(folder, name))
    .filter((file) => entryAt(checkout.tree, file))
    .reduce((source, file) => withOverride(source, checkout, file), written);
}
