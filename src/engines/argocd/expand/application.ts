import { type Data, dig, isData, once, type Path, put, withFields } from '../../../base/data';
import { schemaNamed, typed } from '../../../kube/schema';
import type { Dict } from '../../../template/values';
import { APPLICATION, ARGO_API, RESOURCES_FINALIZER } from '../kinds';
import type { ApplicationManifest } from '../types/application';
import type { ApplicationSetManifest, ApplicationTemplate } from '../types/application-set';
import { applyPatch, PATCH_PATH } from './patch';
import { compileTree, withoutOmitted } from './template-tree';
import type { Render, Templater } from './templater';

/** Merges a generator's template with the set's. A field that is empty in the generator's takes the set's value. */
function mergeTemplates(fromGenerator: unknown, fromSet: unknown, key: string): unknown {
  if (isData(fromGenerator) && isData(fromSet) && key !== 'valuesObject') {
    const result: Data = { ...fromSet };
    for (const [name, value] of Object.entries(fromGenerator)) {
      put(result, name, mergeTemplates(value, dig(fromSet, name), name));
    }
    return result;
  }
  const isEmpty = Array.isArray(fromGenerator) ? fromGenerator.length === 0 : !fromGenerator;
  return isEmpty ? (fromSet ?? fromGenerator) : fromGenerator;
}

/** Compiles the template for one generator. `ownTemplate` is the generator's own template, which is at `ownPath`. */
function compileTemplate(
  set: ApplicationSetManifest,
  ownTemplate: ApplicationTemplate | undefined,
  ownPath: Path,
  templater: Templater,
): { render: Render<unknown>; unrendered: () => unknown } {
  const schema = schemaNamed(APPLICATION.schema);
  const merged = ownTemplate ? (mergeTemplates(ownTemplate, set.spec.template, '') as object) : set.spec.template;
  const template = { apiVersion: ARGO_API, kind: 'Application', ...merged };
  const pathInSet = (path: Path): Path => {
    const templatePath = dig(ownTemplate, ...path) ? ownPath : ['spec', 'template'];
    return [...templatePath, ...path];
  };
  // Only a text with a template can fail, so the path of any other text is not looked up.
  const compileText = (text: string, path: Path): Render<string> | undefined =>
    templater.compile(text, text.includes('{{') ? pathInSet(path) : path);
  return {
    render: compileTree(template, schema, [], compileText),
    unrendered: () => withoutEmptyFields(template),
  };
}

function withoutEmptyFields(application: unknown): unknown {
  const schema = schemaNamed(APPLICATION.schema);
  return withoutOmitted(typed(application, schema), schema);
}

function withMetadata(application: ApplicationManifest, fields: ApplicationManifest['metadata']): ApplicationManifest {
  return withFields(application, { metadata: withFields(application.metadata, fields) });
}

const DEFAULT_FINALIZER = { finalizers: [RESOURCES_FINALIZER] };

function withDefaultFinalizer(application: ApplicationManifest): ApplicationManifest {
  return application.metadata.finalizers ? application : withMetadata(application, DEFAULT_FINALIZER);
}

/**
 * Returns a function that makes the Application for a parameter set. The templates are compiled on its first call,
 * because the controller does not notice a broken template while there are no parameter sets.
 */
export function applicationMaker(
  set: ApplicationSetManifest,
  ownTemplate: ApplicationTemplate | undefined,
  ownPath: Path,
  templater: Templater,
): (parameters: Dict) => ApplicationManifest {
  const { templatePatch, syncPolicy } = set.spec;
  const template = once(() => compileTemplate(set, ownTemplate, ownPath, templater));
  const patchTemplate = once(() => templater.compile(templatePatch ?? '', PATCH_PATH));

  const renderApplication = (parameters: Dict): ApplicationManifest => {
    // For an empty parameter set the controller skips rendering, which is also the step that adds the finalizer.
    if (parameters.size === 0) return template().unrendered() as ApplicationManifest;
    const rendered = template().render(parameters) as ApplicationManifest;
    return syncPolicy?.preserveResourcesOnDeletion ? rendered : withDefaultFinalizer(rendered);
  };

  return (parameters) => {
    let application = renderApplication(parameters);
    if (templatePatch !== undefined) {
      const renderPatch = patchTemplate();
      const patch = renderPatch ? renderPatch(parameters) : templatePatch;
      application = withoutEmptyFields(applyPatch({ ...application }, patch)) as ApplicationManifest;
    }
    return withMetadata(application, { namespace: set.metadata.namespace });
  };
}
