import { defined, sorted, unique, unlessEmpty } from '../../base/data';
import { levelsOf } from '../../base/graph';
import { baseName } from '../../base/tree';
import type { Importer } from '../../model/importer';
import { APP, Code, literal, type Program } from '../../model/program';
import type { Repository } from '../../model/repository';
import { addPatched, metadataPatches, metadataProps, reportFaults } from '../import-objects';
import { type Bundle, scanBundles } from './bundles';
import { type Dependency, dependenciesOf } from './dependencies';
import { pathFromApp, relocateValuesFiles, reportBrokenPaths, reportExtraFiles } from './import-paths';
import { isFleetYaml } from './kinds';
import type { BundleReference } from './types';

/** Declares a FleetRepo, and returns its variable. Bundles that no GitRepo covers get a new one. */
function importGitRepo(gitRepo: Bundle['gitRepo'], program: Program): Code {
  const id = program.free('app', gitRepo?.document.name ?? 'imported');
  if (!gitRepo) {
    program.differences.push(
      `GitRepo ${id} is new: no GitRepo in this repository covers its bundles, so it targets every cluster. Give it the name and targets of the real one`,
    );
    return program.constant(id, 'Repo', program.construct('FleetRepo', APP, id));
  }
  const { repo, paths, bundles, branch = '', targets = [], ...options } = gitRepo.value.spec ?? { repo: '' };
  reportFaults(gitRepo, program);
  program.differences.push(
    `${gitRepo.document.subject}: its ${bundles ? 'bundles' : 'paths'} are replaced by the output folder; its bundles keep their names, which are now set explicitly`,
  );
  if (options.helmSecretNameForPaths)
    program.differences.push(
      `${gitRepo.document.subject}: the Secret ${options.helmSecretNameForPaths} lists bundles by their old paths. Add their new ones`,
    );
  const props = {
    ...metadataProps(gitRepo, id, 'fleet-default', program),
    branch: branch === 'main' && !options.revision ? undefined : branch,
    targets,
    ...options,
  };
  const variable = program.constant(id, 'Repo', program.construct('FleetRepo', APP, id, props));
  const patches = metadataPatches(gitRepo, program);
  if (patches.length > 0) addPatched(variable.text, patches, program);
  return variable;
}

/** Reports how the synthesized bundle will differ from the original. */
function reportDifferences(repository: Repository, bundle: Bundle, program: Program): void {
  const { manifest, name, isNameKnown } = bundle;
  const report = (text: string): void => {
    program.differences.push(`${manifest.document.file}: ${text}`);
  };
  reportFaults(manifest, program);
  reportBrokenPaths(repository, bundle, program);
  reportExtraFiles(repository, bundle, program);
  if (!isNameKnown) {
    report(
      `its GitRepo is not in this repository, so its name is not known. Set \`name\` to what \`kubectl get bundles\` shows, or ${name} replaces the running release`,
    );
  }
  // Synth puts the entries that have no name last, and `~` sorts after every name.
  const dependencyNames = (manifest.value.dependsOn ?? []).map((entry) => entry.name ?? '~');
  if (dependencyNames.join() !== sorted(dependencyNames).join())
    report('dependsOn is sorted by name, which changes nothing');
  const containsOtherBundles = bundle.files().some((file) => isFleetYaml(file) && file !== manifest.document.file);
  if (containsOtherBundles) report('the files of the bundles in its subfolders are no longer included in this bundle');
}

/** Returns the code that constructs a FleetBundle in `repo`. */
function importBundle(
  repository: Repository,
  bundle: Bundle,
  repo: Code,
  dependsOn: unknown[],
  program: Program,
): string {
  const { folder, name } = bundle;
  const relocated = relocateValuesFiles(repository, bundle, program);
  const { name: _name, dependsOn: _dependsOn, rolloutStrategy, ...options } = relocated.options;
  reportDifferences(repository, bundle, program);
  const entries = repository.tree.list(folder) ?? [];
  const hasOtherFiles = entries.some((entry) => !isFleetYaml(entry.name) && !entry.name.startsWith('.'));
  const strategy =
    rolloutStrategy &&
    program.once(['fleet', rolloutStrategy], () => program.constant(name, 'Strategy', literal(rolloutStrategy)));
  const id = program.free(repo.text, name);
  const props = defined({
    name: id === name ? undefined : name,
    ...options,
    directory: hasOtherFiles ? pathFromApp(repository, folder) : undefined,
    files: relocated.files,
    rolloutStrategy: strategy,
    dependsOn: unlessEmpty(dependsOn),
  });
  return program.construct('FleetBundle', repo, id, props);
}

/** The bundles that the user asked for. Those that cannot be imported are reported and left out. */
function selectBundles(repository: Repository, isWanted: (name: string) => boolean, program: Program): Bundle[] {
  const isSelected = ({ name, manifest, gitRepo }: Bundle): boolean =>
    isWanted(name) && [manifest, gitRepo].some((item) => item && repository.isSelected(item.document.file));
  const selected = scanBundles(repository).bundles.filter(isSelected);
  for (const { folder, isEmpty, isBroken } of selected) {
    if (isEmpty) program.differences.push(`${folder} is left out: it produces no bundle`);
    else if (isBroken) program.differences.push(`${folder} is left out: it does not parse`);
  }
  return selected.filter(({ isEmpty, isBroken }) => !isEmpty && !isBroken);
}

/** One item of the `dependsOn` prop. `variable` holds the bundle that the entry names, if that has been declared. */
function dependsOnItem(reference: BundleReference, variable: Code | undefined, program: Program): unknown {
  const { name, selector, acceptedStates } = reference;
  let bundle = variable;
  if (!bundle && name) bundle = new Code(`${program.use('FleetBundle')}.fromName(${literal(name)})`);
  return selector || acceptedStates ? defined({ bundle, selector, acceptedStates }) : bundle;
}

/** Declares the GitRepos, and then each bundle after those that it depends on. */
function importBundles(repository: Repository, bundles: readonly Bundle[], program: Program): void {
  const importedBundleOf = ({ reference, matches }: Dependency): Bundle | undefined =>
    reference.name ? matches.find((match) => bundles.includes(match)) : undefined;
  const edges = bundles.flatMap((from) =>
    dependenciesOf(repository, from)
      .flatMap((dependency) => importedBundleOf(dependency) ?? [])
      .map((to) => ({ from, to })),
  );
  const levels = levelsOf(bundles, edges);
  const dependenciesFirst = bundles.toSorted((a, b) => (levels.get(a) ?? 0) - (levels.get(b) ?? 0));
  const dependedOn = new Set(edges.map(({ to }) => to));

  const gitRepos = unique(bundles.map(({ gitRepo }) => gitRepo));
  const repoVariables = new Map(gitRepos.map((gitRepo) => [gitRepo, importGitRepo(gitRepo, program)]));
  const bundleVariables = new Map<Bundle | undefined, Code>();
  for (const bundle of dependenciesFirst) {
    const dependsOn = dependenciesOf(repository, bundle).map((dependency) =>
      dependsOnItem(dependency.reference, bundleVariables.get(importedBundleOf(dependency)), program),
    );
    const construct = importBundle(repository, bundle, repoVariables.get(bundle.gitRepo) ?? APP, dependsOn, program);
    if (dependedOn.has(bundle))
      bundleVariables.set(bundle, program.constant(baseName(bundle.folder), 'Bundle', construct));
    else program.add(construct);
  }
}

export const IMPORTER: Importer = {
  importFolders(repository, isWanted, program) {
    const bundles = selectBundles(repository, isWanted, program);
    importBundles(repository, bundles, program);
    const gitRepos = unique(bundles.flatMap(({ gitRepo }) => gitRepo ?? []));
    const [firstUrl, ...otherUrls] = unique(gitRepos.map(({ value }) => value.spec?.repo));
    return {
      count: bundles.length,
      covered: gitRepos.map(({ document }) => document),
      repoURL: bundles.length > 0 ? (firstUrl ?? 'https://git.example.com/platform.git') : undefined,
      closingNotes: otherUrls.length > 0 ? ['every GitRepo gets the URL of the first one'] : [],
    };
  },
};
