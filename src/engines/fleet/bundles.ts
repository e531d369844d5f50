import { cached, isData, once, unique } from '../../base/data';
import { baseName, joinPath, parentPath, pathFrom } from '../../base/tree';
import { Document, type Manifest } from '../../kube/manifest';
import { schemaNamed } from '../../kube/schema';
import type { Labels } from '../../kube/types';
import type { Repository } from '../../model/repository';
import { bundleFolders, fleetYamlIn, matchingFolders, resourceFiles } from './folders';
import { FLEET_YAML, GIT_REPO, isFleetYaml } from './kinds';
import { derivedName, releaseName } from './names';
import { optionSetsOf } from './references';
import type { FleetYaml, GitRepoManifest } from './types';

/** A folder that Fleet reads as a bundle. */
export interface Bundle {
  readonly id: string;
  readonly name: string;
  /** Whether that is the name that Fleet will use: it is pinned, or the GitRepo is here. */
  readonly named: boolean;
  readonly folder: string;
  /** Its fleet.yaml; an empty one where it has none. */
  readonly manifest: Manifest<FleetYaml>;
  /** Its fleet.yaml does not parse. */
  readonly broken: boolean;
  readonly gitRepo?: Manifest<GitRepoManifest>;
  readonly namespace?: string;
  /** What a `dependsOn` selector sees. */
  readonly labels: Labels;
  readonly files: () => readonly string[];
  /** Fleet drops a bundle that has nothing to deploy. */
  readonly empty: boolean;
}

const standIns = cached((_: Repository) => new Map<string, Document>());

/** Fleet reads only the first document, even if that is empty. */
function optionsIn(repository: Repository, file: string): { document: Document; broken: boolean } {
  const first = repository.firstDocumentIn(file);
  if (first && first !== 'broken') return { document: first, broken: false };
  const document = standIns(repository).get(file) ?? new Document(file, {}, () => ({ file, line: 1, column: 1 }));
  standIns(repository).set(file, document);
  return { document, broken: first === 'broken' };
}

function bundleAt(
  repository: Repository,
  folder: string,
  gitRepo?: Manifest<GitRepoManifest>,
  base = '',
  optionsFile?: string,
): Bundle {
  const { tree } = repository;
  const file = optionsFile
    ? joinPath(folder, optionsFile)
    : (fleetYamlIn(tree, folder) ?? joinPath(folder, 'fleet.yaml'));
  const { document, broken } = optionsIn(repository, tree.real(file));
  const manifest = FLEET_YAML.read(document);
  const { value } = manifest;
  const repo = gitRepo?.document;
  const name =
    value.name ||
    (repo ? derivedName(repo.name, pathFrom(base, folder), optionsFile) : releaseName(baseName(folder) || 'bundle'));
  const files = once(() => resourceFiles(tree, folder, value, optionsFile));
  const hasChart = optionSetsOf(value).some(({ helm }) => helm?.chart || helm?.repo);
  const own = Object.entries({ ...gitRepo?.value.metadata.labels, ...value.labels }).filter(
    ([key]) => !key.includes('cattle.io/') || key.startsWith('fleet.cattle.io/'),
  );
  const labels = {
    ...Object.fromEntries(own),
    'fleet.cattle.io/bundle-name': name,
    ...(repo && { 'fleet.cattle.io/repo-name': repo.name, 'fleet.cattle.io/bundle-namespace': repo.namespace ?? '' }),
  };
  const id = `FleetBundle ${name} ${file}${repo ? ` of ${repo.id}` : ''}`;
  return {
    id,
    name,
    named: Boolean(value.name || repo),
    folder,
    manifest,
    broken,
    gitRepo,
    namespace: repo?.namespace,
    labels,
    files,
    empty: !broken && !hasChart && files().length === 0,
  };
}

/** Undefined if the GitRepo's files are not here. */
function bundlesOf(repository: Repository, gitRepo: Manifest<GitRepoManifest>): Bundle[] | undefined {
  const { tree } = repository;
  const { repo = '', paths = [], bundles = [] } = gitRepo.value.spec ?? {};
  const patterns = bundles.length > 0 ? bundles.map(({ base }) => base || '.') : paths.length > 0 ? paths : ['.'];
  const base = repository.folderOf(
    repo,
    (root) => patterns.some((pattern) => matchingFolders(tree, root, pattern).length > 0),
    patterns.every((pattern) => joinPath(pattern) === ''),
  );
  if (base === undefined) return undefined;
  const listed = bundles
    .map(({ base: folder = '', options }) => ({ folder: joinPath(base, folder), options }))
    .filter(({ folder }) => tree.list(folder));
  if (bundles.length > 0)
    return listed.map(({ folder, options }) => bundleAt(repository, folder, gitRepo, base, options));
  const folders = patterns
    .flatMap((pattern) => matchingFolders(tree, base, pattern))
    .flatMap((top) => bundleFolders(tree, top));
  return unique(folders).map((folder) => bundleAt(repository, folder, gitRepo, base));
}

/** Other tools have files named fleet.yaml too, and so may a GitRepo or a chart's values. */
function looksLikeFleets({ manifest: { document } }: Bundle): boolean {
  const fields = Object.keys(schemaNamed(FLEET_YAML.schema).properties ?? {}).map((field) => field.toLowerCase());
  const keys = isData(document.raw) ? Object.keys(document.raw) : ['?'];
  return document.kind === '' && 2 * keys.filter((key) => fields.includes(key.toLowerCase())).length >= keys.length;
}

/** The bundles of every GitRepo whose files are here, and each fleet.yaml that none of them covers. */
export const scan = cached(
  (
    repository: Repository,
  ): { readonly bundles: readonly Bundle[]; readonly absent: readonly Manifest<GitRepoManifest>[] } => {
    const { tree } = repository;
    const scanned = repository
      .objects(GIT_REPO)
      .map((gitRepo) => ({ gitRepo, bundles: bundlesOf(repository, gitRepo) }));
    const covered = scanned
      .flatMap(({ bundles }) => bundles ?? [])
      .filter(({ manifest }) => !repository.isIgnored(manifest.document.file));
    const folders = new Set(covered.map(({ folder }) => tree.real(folder)));
    const loose = unique(repository.files.filter(isFleetYaml).map(parentPath)).filter((folder) => !folders.has(folder));
    return {
      bundles: [...covered, ...loose.map((folder) => bundleAt(repository, folder)).filter(looksLikeFleets)],
      absent: scanned.filter(({ bundles }) => !bundles).map(({ gitRepo }) => gitRepo),
    };
  },
);
