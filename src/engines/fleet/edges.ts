import { distance } from 'fastest-levenshtein';
import { nearest, quote } from '../../base/text';
import { baseName } from '../../base/tree';
import type { Absence, Edge } from '../../model/edge';
import type { Repository } from '../../model/repository';
import type { Bundle } from './bundles';
import { scan } from './bundles';
import { releaseName } from './names';
import type { BundleUnit } from './read-bundles';
import { bundleUnitsByBundle } from './read-bundles';

/** The bundle of this repository that a dependency on `name` was probably meant for. */
function intendedBundle(name: string, others: readonly Bundle[]): { name?: string; isClose: boolean } | undefined {
  const inFolderOfThatName = others
    .filter(({ folder }) => `-${name}`.endsWith(`-${releaseName(baseName(folder))}`))
    .sort((a, b) => b.folder.length - a.folder.length);
  // Without its GitRepo, the bundle in a folder of that name may well have this very name.
  if (inFolderOfThatName.some(({ named }) => !named)) return undefined;
  if (inFolderOfThatName.length > 0) return { name: inFolderOfThatName[0].name, isClose: true };
  const similar = nearest(
    name,
    others.filter(({ named }) => named).map((other) => other.name),
  );
  if (similar === undefined) return { isClose: false };
  // Names that differ only in their digits, such as db-1 and db-2, are usually different bundles.
  const differsInLetters = name.replace(/\d/g, '') !== similar.replace(/\d/g, '');
  return { name: similar, isClose: differsInLetters && distance(name, similar) <= 2 };
}

function explainAbsence(repository: Repository, bundle: Bundle, name = ''): Absence | undefined {
  const isCandidate = (other: Bundle): boolean =>
    name !== '' && other !== bundle && (!other.gitRepo || other.gitRepo === bundle.gitRepo);
  const intended = intendedBundle(name, scan(repository).bundles.filter(isCandidate));
  if (!intended) return undefined;
  return {
    isLikelyMistake: intended.isClose && bundle.gitRepo !== undefined,
    consequence: 'Unless another GitRepo supplies it, the bundle waits for ever on every cluster.',
    fix: intended.name
      ? `write ${quote(intended.name)}, if that is the bundle that is meant; a bundle is named after its GitRepo and its path, unless it sets \`name\``
      : 'check that another GitRepo deploys it to the same clusters',
  };
}

/** Whether two bundles are on at least one cluster together, or may be. */
function mayShareCluster(one: BundleUnit, other: BundleUnit | undefined): boolean {
  if (!one.clusters?.length || !other?.clusters?.length) return true;
  const names = new Set(other.clusters.map(({ cluster }) => cluster.name));
  return one.clusters.some(({ cluster }) => names.has(cluster.name));
}

/** An edge for each entry of a bundle's `dependsOn`. */
export function edgesOfBundle(repository: Repository, unit: BundleUnit): Edge[] {
  const { bundle, needs } = unit;
  return needs.map(({ reference, text, site, matches }) => {
    // Names repeat across sites, and a selector sees only what is on the same cluster.
    const isCertain = (match: Bundle): boolean =>
      match === bundle ||
      matches.length === 1 ||
      (reference.selector !== undefined && match.gitRepo !== undefined && match.gitRepo === bundle.gitRepo);
    const deployed = matches.filter(({ empty }) => !empty);
    return {
      from: { unit: bundle.id },
      to: deployed.map((match) => ({ unit: match.id, isUncertain: !isCertain(match) })),
      relation: 'depends-on',
      holds: 'always',
      text,
      at: site,
      acceptedStates: reference.acceptedStates?.length ? reference.acceptedStates : ['Ready'],
      isNeverMet: matches.length > 0 && deployed.length === 0,
      appliesTo(ref) {
        const match = deployed.find(({ id }) => id === ref.unit);
        return mayShareCluster(unit, match && bundleUnitsByBundle(repository).get(match));
      },
      explainAbsence: () => explainAbsence(repository, bundle, reference.name),
    };
  });
}
