import { type Data, dig, isData, once, type Path, put, unlessEmpty } from '../../../base/data';
import { schemaNamed, typed } from '../../../kube/schema';
import type { Dict } from '../../../template/values';
import { APPLICATION, ARGO_API, RESOURCES_FINALIZER } from '../kinds';
import type { ApplicationManifest } from '../types/application';
import type { ApplicationSetManifest, ApplicationTemplate } from '../types/application-set';
import { applyPatch, PATCH_PATH } from './patch';
import { compileTree, type Render, type Templater } from './templater';

/** A generator's template is the base, and the set's fills its gaps. */
function filled(base: unknown, fallback: unknown, key: string): unknown {
  if (!isData(base) || !isData(fallback) || key === 'valuesObject')
    return (Array.isArray(base) ? unlessEmpty(base) : base) || (fallback ?? base);
  const result: Data = { ...fallback };
  for (const [name, value] of Object.entries(base)) put(result, name, filled(value, dig(fallback, name), name));
  return result;
}

/** The template of one generator, whose own part stands at `ownPath`, compiled. */
function compileTemplate(
  set: ApplicationSetManifest,
  own: ApplicationTemplate | undefined,
  ownPath: Path,
  templater: Templater,
): { render: Render<unknown>; plain: () => unknown } {
  const schema = schemaNamed(APPLICATION.schema);
  const template = {
    apiVersion: ARGO_API,
    kind: 'Application',
    ...(own ? (filled(own, set.spec.template, '') as object) : set.spec.template),
  };
  const origin = (path: Path): Path => [...(dig(own, ...path) ? ownPath : ['spec', 'template']), ...path];
  return {
    render: compileTree(template, schema, [], (text, path) =>
      templater.text(text, text.includes('{{') ? origin(path) : path),
    ),
    plain: () => withoutEmptyFields(template),
  };
}

function withoutEmptyFields(application: unknown): unknown {
  const schema = schemaNamed(APPLICATION.schema);
  return compileTree(typed(application, schema), schema, [], () => undefined)(new Map());
}

/** Makes the Application of each parameter set. Nothing is compiled until there is one, as the controller would not notice. */
export function applicationMaker(
  set: ApplicationSetManifest,
  own: ApplicationTemplate | undefined,
  ownPath: Path,
  templater: Templater,
): (parameters: Dict) => ApplicationManifest {
  const { templatePatch, syncPolicy } = set.spec;
  const template = once(() => compileTemplate(set, own, ownPath, templater));
  const patch = once(() => templater.text(templatePatch ?? '', PATCH_PATH) ?? ((): string => templatePatch ?? ''));
  const finalizers = syncPolicy?.preserveResourcesOnDeletion ? undefined : [RESOURCES_FINALIZER];
  return (parameters) => {
    // An empty parameter set skips rendering, and so the finalizer too.
    const rendered = (parameters.size > 0 ? template().render(parameters) : template().plain()) as ApplicationManifest;
    let application =
      finalizers && parameters.size > 0 && !rendered.metadata.finalizers
        ? { ...rendered, metadata: { ...rendered.metadata, finalizers } }
        : rendered;
    if (templatePatch !== undefined)
      application = withoutEmptyFields(applyPatch({ ...application }, patch()(parameters))) as ApplicationManifest;
    return { ...application, metadata: { ...application.metadata, namespace: set.metadata.namespace } };
  };
}
