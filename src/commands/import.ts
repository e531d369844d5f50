import { defined, groupBy, unique } from '../base/data';
import { InputError } from '../base/errors';
import type { Glob } from '../base/glob';
import { formatCount, formatList } from '../base/text';
import { parentPath } from '../base/tree';
import { KINDS } from '../engines';
import { importApplication, importSet } from '../engines/argocd/import';
import { APPLICATION, APPLICATION_SET } from '../engines/argocd/kinds';
import { rootModels } from '../engines/argocd/read-roots';
import { importBundles } from '../engines/fleet/import';
import { GIT_REPO } from '../engines/fleet/kinds';
import { releaseName } from '../engines/fleet/names';
import { importPlainObject, reportFaults } from '../engines/import-objects';
import { importRollout } from '../engines/rollouts/import';
import { ROLLOUT } from '../engines/rollouts/kinds';
import { identity } from '../model/intent';
import { APP, Program } from '../model/program';
import type { IndexedRepository } from '../repository/repository';

export interface Imported {
  /** A cdk8s app, to be run from the current folder. */
  readonly code: string;
  /** Whatever synthesizing it would not give back as it is now. */
  readonly differences: readonly string[];
}

export function importRepository(repository: IndexedRepository, only: Glob): Imported {
  const program = new Program();
  const note = (text: string): number => program.differences.push(text);
  const bundles = importBundles(repository, only, program);
  const gitRepos = unique(bundles.flatMap(({ gitRepo }) => gitRepo ?? []));
  const documents = repository
    .deployed()
    .filter(({ file, name, kind }) => kind && repository.isSelected(file) && only(name));
  const ours = documents.filter(
    (document) =>
      KINDS.some((kind) => kind.has(document)) && !gitRepos.some((gitRepo) => gitRepo.document === document),
  );
  const seen = new Set<string>();
  const distinct = ours.filter((document) => {
    const key = identity(document.kind, document.namespace, document.name);
    if (seen.has(key))
      note(
        `${document.subject} in ${document.file} is left out: an earlier object has its name. Import each site or overlay by itself`,
      );
    return !seen.has(key) && seen.add(key);
  });
  for (const [folder, members] of groupBy(distinct, ({ file }) => parentPath(file))) {
    const id = program.free(
      'app',
      releaseName(
        folder
          .split('/')
          .slice(-2)
          .join('-')
          .toLowerCase()
          .replace(/[^a-z\d]+/g, '-'),
      ) || 'manifests',
    );
    const chart = program.constant(id, 'Chart', program.construct('Chart', APP, id));
    for (const document of members) {
      if (repository.isUnfinished(document))
        note(
          `${document.subject} is imported as its file has it, without the patches of its kustomizations; --render imports the result`,
        );
      const kind = [APPLICATION, APPLICATION_SET, ROLLOUT].find((candidate) => candidate.has(document));
      if (kind) reportFaults(kind.read(document), program);
      if (kind === APPLICATION) importApplication(APPLICATION.read(document), chart, program);
      else if (kind === APPLICATION_SET) importSet(APPLICATION_SET.read(document), chart, program);
      else if (kind === ROLLOUT) importRollout(ROLLOUT.read(document), chart, program);
      else importPlainObject(document, chart, program);
    }
  }
  if (distinct.length + bundles.length === 0)
    throw new InputError('found no Application, ApplicationSet, Rollout or Fleet bundle to import');
  for (const { document } of rootModels(repository).filter((root) => distinct.includes(root.document)))
    note(`the root ${document.name} still syncs its old folder; point it at the output before you delete that`);
  const others = documents.filter((document) => !KINDS.some((kind) => kind.has(document)));
  if (others.length > 0)
    note(
      `${formatCount(others.length, 'object')} of other kinds, such as ${formatList(unique(others.map(({ kind }) => kind)), 3)}, stay in their files`,
    );
  const [repoURL = bundles.length > 0 ? 'https://git.example.com/platform.git' : undefined, ...rest] = unique(
    gitRepos.map(({ value }) => value.spec?.repo),
  );
  if (rest.length > 0) note(`every ${GIT_REPO.name} gets the URL of the first`);
  return { code: program.text(defined({ repoURL })), differences: unique(program.differences) };
}
