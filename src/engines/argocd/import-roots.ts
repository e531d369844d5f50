// Imports each root as an `AppOfApps`, with everything that it syncs inside it.

import { canonical, type Data, defined, digList, moveToFront, unlessEmpty } from '../../base/data';
import { isWithin, joinPath, parentPath } from '../../base/tree';
import type { Document } from '../../kube/manifest';
import { Code, isMap } from '../../model/code';
import type { ImportContext } from '../../model/importer';
import { APP, type Construct, type ConstructClass, type Program, type Scope } from '../../model/program';
import { repositoryKey } from '../../repository/git';
import { metadataProps, patchToMatch, reportFaults } from '../import-objects';
import { isSameApplication } from './child-names';
import { APPLICATION_CLASS, optionsOf } from './import-applications';
import { defaultNamespaceIn, projectProp } from './import-projects';
import { hiddenRootObstacle, type RootContents, rootContentsOf } from './import-root-contents';
import { movedSourceText, ownersOf } from './import-synced';
import { declareInWaves, hasNoWave, isApplicationOrSet } from './import-waves';
import { planWorkload } from './import-workloads';
import { APP_PROJECT, APPLICATION, APPLICATION_SET, IN_CLUSTER, RESOURCES_FINALIZER } from './kinds';
import { lowerApplicationSpec } from './lower/application';
import { withRootRetry } from './lower/waves';
import { rootsOf } from './read-roots';
import { rollingStepsOf } from './rolling-sync';
import { ROOT_DEFAULTS, type RootDefault } from './root-defaults';
import type { ApplicationSource, ApplicationSpec } from './types/application';

const ROOT_CLASS: ConstructClass = { ...APPLICATION_CLASS, name: 'AppOfApps', noun: 'Root' };

/** The names that synth uses unchanged as the name of a folder. */
const FOLDER_NAME = /^[\w-][\w.-]*$/;

const specOf = (application: Document): ApplicationSpec => APPLICATION.read(application).value.spec;
const endsWithFinalizer = ({ raw }: Document): boolean =>
  digList(raw, 'metadata', 'finalizers').at(-1) === RESOURCES_FINALIZER;

/** The defaults of `AppOfApps` that would change a root or its children. */
function defaultsToOmit(
  spec: ApplicationSpec,
  objects: readonly Document[],
  { repository }: ImportContext,
): RootDefault[] {
  const sets = objects
    .filter((object) => APPLICATION_SET.has(object))
    .map((set) => APPLICATION_SET.read(set).value.spec);
  const changes: Record<RootDefault, boolean> = {
    retry: withRootRetry(spec, repository.settings) !== spec,
    waveZero: objects.some((object) => isApplicationOrSet(object) && hasNoWave(object)),
    projectWave: objects.some((object) => APP_PROJECT.has(object) && hasNoWave(object)),
    rollingSetWave: sets.some((set) => rollingStepsOf(set).length > 0),
  };
  return ROOT_DEFAULTS.filter((name) => changes[name]);
}

/** Leaves out the finalizer that `deletion: 'cascade'` adds. */
function withoutFinalizer(props: Data): Data {
  return defined({ ...props, finalizers: unlessEmpty(digList(props, 'finalizers').slice(0, -1)) });
}

/** A root that syncs its own manifest would prune itself, and all its children, if its new folder lacked that. */
function addOwnManifest(root: Scope, name: string, program: Program): void {
  program.differences.push(
    `the root ${name} syncs its own manifest, so the output has that twice: once to apply, and once in its folder`,
  );
  const manifest = new Code(`${program.use('ApiObject')}.of(${root.variable.text}).toJson()`);
  const copy = program.create({ name: 'ApiObject', noun: 'Object' }, root, program.freeId(root, 'itself'), manifest);
  copy.comment = 'This root also syncs its own manifest. Without this copy, it would prune itself.';
}

class RootImporter {
  private readonly roots: ReadonlySet<Document>;
  /** The roots that have become an `AppOfApps`, and the objects that are going to be inside one. */
  private readonly placed = new Set<Document>();
  private readonly refused = new Set<Document>();

  constructor(private readonly context: ImportContext) {
    this.roots = new Set(rootsOf(context.repository).map(({ document }) => document));
  }

  importAll(selected: readonly Document[]): void {
    const { repository, program } = this.context;
    const isSelected = new Set(selected);
    const units = rootsOf(repository).filter(({ document }) => isSelected.has(document));
    const nested = new Set(
      units.flatMap(({ document, children }) =>
        children.map((child) => child.document).filter((child) => !isSameApplication(child, document)),
      ),
    );
    // Of two copies of a root, the one that it syncs is the one that runs.
    const ownCopyFirst = moveToFront(units, ({ document, children }) =>
      children.some((child) => child.document === document),
    );
    for (const { document } of moveToFront(ownCopyFirst, (unit) => !nested.has(unit.document)))
      if (!this.context.isTaken(document)) this.importRoot(document, APP, false);

    for (const document of selected.filter((item) => APPLICATION.has(item) && !this.roots.has(item))) {
      const obstacle = hiddenRootObstacle(repository, document);
      if (obstacle) program.notes.push(`${document.name} may be a root, and stays an Application, because ${obstacle}`);
    }
  }

  /** What the root syncs, unless an `AppOfApps` would lose or change some of it. */
  private contentsOf(root: Document): RootContents {
    const { repository, program, isTaken } = this.context;
    const contents = rootContentsOf(repository, root);
    if (contents.obstacle !== undefined) return contents;
    const url = specOf(root).source?.repoURL ?? '';
    if (repositoryKey(url) !== repositoryKey(program.repoURL ?? url))
      return { obstacle: 'its source is in another repository than the output' };
    if (!FOLDER_NAME.test(root.name) || program.folders.has(root.name.toLowerCase()))
      return { obstacle: 'the output cannot have a folder with its name' };
    const names = new Set<string>();
    for (const object of contents.objects.filter((item) => item !== root)) {
      const { subject, file, name } = object;
      if (isSameApplication(object, root)) return { obstacle: `it syncs another manifest with its name, in ${file}` };
      if (isTaken(object) || this.placed.has(object))
        return { obstacle: `it syncs ${subject}, which the app already has in another place` };
      if (!name || !object.kind) return { obstacle: `${file} has an object with no name or no apiVersion` };
      // Synth names the file of an Application after the Application alone.
      if (APPLICATION.has(object) && names.has(name)) return { obstacle: `it syncs two Applications named ${name}` };
      if (APPLICATION.has(object)) names.add(name);
    }
    return contents;
  }

  /** Declares an `AppOfApps`, or says why it cannot. */
  private importRoot(document: Document, scope: Scope, parentCascades: boolean): Construct | undefined {
    if (this.refused.has(document)) return undefined;
    const { context } = this;
    const { program } = context;
    const contents = this.contentsOf(document);
    if (contents.obstacle !== undefined) {
      this.refused.add(document);
      program.differences.push(
        `the root ${document.name} stays an Application, because ${contents.obstacle}. It still syncs its old folder, so keep that`,
      );
      return undefined;
    }
    const others = contents.objects.filter((object) => object !== document);
    const objects = moveToFront(others, (object) => APP_PROJECT.has(object));
    for (const object of objects) this.placed.add(object);
    context.markImported(document, scope === APP ? `${document.name}.k8s.yaml` : undefined);
    program.repointed.add(document);
    program.folders.add(document.name.toLowerCase());

    const cascades = [document, ...objects.filter((object) => APPLICATION.has(object))].every(endsWithFinalizer);
    const omitted = defaultsToOmit(specOf(document), objects, context);
    const deletion = cascades ? 'cascade' : 'orphan';
    const root = this.declareRoot(document, scope, {
      deletion: cascades === parentCascades ? undefined : deletion,
      omitDefaults: unlessEmpty(omitted),
    });
    if (cascades && isMap(root.props)) root.props = withoutFinalizer(root.props);

    const inside = program.scopeOf(root, document.namespace ?? '');
    const declare = (object: Document): Construct => {
      const nested = this.roots.has(object) ? this.importRoot(object, inside, cascades) : undefined;
      if (nested) return nested;
      planWorkload(object, context);
      const child = context.importObject(object, inside);
      if (cascades && APPLICATION.has(object) && isMap(child.props)) child.props = withoutFinalizer(child.props);
      return child;
    };
    declareInWaves(
      objects,
      { rootName: document.name, writesWaveZero: !omitted.includes('waveZero'), declare },
      context,
    );
    if (objects.length < contents.objects.length) addOwnManifest(inside, document.name, program);
    program.notes.push(
      `synth also writes ${program.outputPath}/_argocd, with the health check that makes sync waves wait. Nothing applies it for you`,
    );
    return root;
  }

  /** Declares the root itself, with its new folder as its source. */
  private declareRoot(document: Document, scope: Scope, ownProps: Data): Construct {
    const { program, repository, fileToApply } = this.context;
    const manifest = APPLICATION.read(document);
    reportFaults(manifest, program);
    const { spec } = manifest.value;
    const oldSource = spec.source as ApplicationSource;
    const { repoURL, path: oldPath = '', targetRevision } = oldSource;
    const revision = targetRevision ?? 'HEAD';
    program.repoURL ??= repoURL;
    const path = joinPath(program.outputPath, document.name);
    // Whatever syncs its old manifest would undo that of the output.
    const file = ownersOf(repository, document).length === 0 ? fileToApply(document) : undefined;
    if (path !== joinPath(oldPath))
      program.differences.push(`the root ${document.name} ${movedSourceText(oldSource, path, file)}`);
    const appFolder = parentPath(program.outputPath);
    if (spec.source?.directory?.recurse ? isWithin(appFolder, joinPath(oldPath)) : appFolder === joinPath(oldPath))
      program.notes.push(
        `the old folder of ${document.name} also has the files of this project, such as package.json. Argo CD fails on those until you apply the new root`,
      );

    const { source, sources, destination, createNamespace, ...options } = optionsOf(spec);
    const defaultDestination = defined({ namespace: document.namespace, server: IN_CLUSTER });
    const id = program.freeId(scope, document.name);
    const root = program.create(
      ROOT_CLASS,
      scope,
      id,
      defined({
        ...metadataProps(manifest, id, defaultNamespaceIn(scope), program),
        ...options,
        project: projectProp(options.project, program),
        targetRevision: revision === (program.branch ?? 'HEAD') ? undefined : revision,
        destination: canonical(destination) === canonical(defaultDestination) ? undefined : destination,
        ...ownProps,
      }),
    );
    const lowered = lowerApplicationSpec({
      ...options,
      createNamespace: false,
      source: { repoURL: program.repoURL, path, targetRevision: revision },
      destination: defined({ namespace: document.namespace, ...destination }),
    });
    const wanted = {
      ...spec,
      source: defined({ repoURL, path, targetRevision: revision }),
      sources: undefined,
    };
    return patchToMatch(root, { ...manifest, value: { ...manifest.value, spec: wanted } }, lowered, program);
  }
}

export function importRoots(selected: readonly Document[], context: ImportContext): void {
  new RootImporter(context).importAll(selected);
}
