import { defined, groupBy, sorted, unique, unlessEmpty } from '../../base/data';
import { levelsOf } from '../../base/graph';
import { baseName } from '../../base/tree';
import type { Importer } from '../../model/importer';
import { APP, Code, literal, type Program } from '../../model/program';
import type { Repository } from '../../model/repository';
import { addPatched, metadataPatches, metadataProps, reportFaults } from '../import-objects';
import { type Bundle, scan } from './bundles';
import { pathFromApp, reportLostPaths, withValuesFiles } from './import-paths';
import { isFleetYaml } from './kinds';
import { resolvedNeeds } from './needs';
import type { BundleReference } from './types';

function importRepo({ gitRepo }: Bundle, program: Program): Code {
  const id = program.free('app', gitRepo?.document.name ?? 'imported');
  if (!gitRepo) {
    program.differences.push(
      `GitRepo ${id} is new: no GitRepo here covers its bundles, so it targets every cluster. Give it the name and targets of the real one`,
    );
    return program.constant(id, 'Repo', program.construct('FleetRepo', APP, id));
  }
  const { repo, paths, bundles, branch = '', targets = [], ...options } = gitRepo.value.spec ?? { repo: '' };
  reportFaults(gitRepo, program);
  program.differences.push(
    `${gitRepo.document.subject}: its ${bundles ? 'bundles' : 'paths'} become the output folder; its bundles keep their names, which are now pinned`,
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

function importBundle(
  repository: Repository,
  bundle: Bundle,
  repo: Code,
  dependsOn: unknown[],
  program: Program,
): string {
  const { manifest, folder, name, named } = bundle;
  const relocated = withValuesFiles(repository, bundle, program);
  const { name: _, dependsOn: written = [], rolloutStrategy, ...options } = relocated.options;
  const note = (text: string): number => program.differences.push(`${manifest.document.file}: ${text}`);
  const order = written.map((entry) => entry.name ?? '~');
  reportFaults(manifest, program);
  reportLostPaths(repository, bundle, program);
  if (!named)
    note(
      `its GitRepo is not here, so its name is not known. Set \`name\` to what \`kubectl get bundles\` shows, or ${name} replaces the running release`,
    );
  if (order.join() !== sorted(order).join()) note('dependsOn is sorted by name, which changes nothing');
  const files =
    repository.tree.list(folder)?.filter((entry) => !isFleetYaml(entry.name) && !entry.name.startsWith('.')) ?? [];
  if (bundle.files().some((file) => isFleetYaml(file) && file !== manifest.document.file))
    note('the files of the bundles below it are no longer also a part of this one');
  const directory = files.length > 0 ? pathFromApp(repository, folder) : undefined;
  const strategy =
    rolloutStrategy &&
    program.once(['fleet', rolloutStrategy], () => program.constant(name, 'Strategy', literal(rolloutStrategy)));
  const id = program.free(repo.text, name);
  return program.construct(
    'FleetBundle',
    repo,
    id,
    defined({
      name: id === name ? undefined : name,
      ...options,
      directory,
      files: relocated.files,
      rolloutStrategy: strategy,
      dependsOn: unlessEmpty(dependsOn),
    }),
  );
}

/** Imports the selected bundles, each after those that it depends on. Returns them. */
function importBundles(repository: Repository, isWanted: (name: string) => boolean, program: Program): Bundle[] {
  const selected = scan(repository).bundles.filter(
    ({ name, manifest, gitRepo }) =>
      isWanted(name) && [manifest, gitRepo].some((item) => item && repository.isSelected(item.document.file)),
  );
  const bundles = selected.filter(({ empty, broken }) => !empty && !broken);
  for (const { folder, empty } of selected.filter((bundle) => !bundles.includes(bundle)))
    program.differences.push(`${folder} is left out: it ${empty ? 'yields no bundle' : 'does not parse'}`);
  const needs = new Map(
    bundles.map((bundle) => [
      bundle,
      resolvedNeeds(repository)(bundle).map(({ reference, matches }) => ({
        reference,
        to: reference.name ? matches.find((other) => bundles.includes(other)) : undefined,
      })),
    ]),
  );
  const edges = bundles.flatMap((from) => needs.get(from)?.flatMap(({ to }) => (to ? [{ from, to }] : [])) ?? []);
  const [levels, used] = [levelsOf(bundles, edges), new Set(edges.map(({ to }) => to))];
  const repos = new Map(
    [...groupBy(bundles, ({ gitRepo }) => gitRepo)].map(([gitRepo, [first]]) => [gitRepo, importRepo(first, program)]),
  );
  const variables = new Map<Bundle | undefined, Code>();
  const entryOf = ({ name, selector, acceptedStates }: BundleReference, to: Bundle | undefined): unknown => {
    const bundle =
      variables.get(to) ?? (name ? new Code(`${program.use('FleetBundle')}.fromName(${literal(name)})`) : undefined);
    return selector || acceptedStates ? defined({ bundle, selector, acceptedStates }) : bundle;
  };
  for (const bundle of bundles.toSorted((a, b) => (levels.get(a) ?? 0) - (levels.get(b) ?? 0))) {
    const construct = importBundle(
      repository,
      bundle,
      repos.get(bundle.gitRepo) ?? APP,
      needs.get(bundle)?.map(({ reference, to }) => entryOf(reference, to)) ?? [],
      program,
    );
    if (used.has(bundle)) variables.set(bundle, program.constant(baseName(bundle.folder), 'Bundle', construct));
    else program.add(construct);
  }
  return bundles;
}

export const IMPORTER: Importer = {
  importFolders(repository, isWanted, program) {
    const bundles = importBundles(repository, isWanted, program);
    const gitRepos = unique(bundles.flatMap(({ gitRepo }) => gitRepo ?? []));
    const [firstUrl, ...otherUrls] = unique(gitRepos.map(({ value }) => value.spec?.repo));
    return {
      count: bundles.length,
      covered: gitRepos.map(({ document }) => document),
      repoURL: bundles.length > 0 ? (firstUrl ?? 'https://git.example.com/platform.git') : undefined,
      closingNotes: otherUrls.length > 0 ? ['every GitRepo gets the URL of the first'] : [],
    };
  },
};
