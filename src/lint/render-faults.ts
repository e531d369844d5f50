// Turns the faults of rendering into reports: one for each unit and cause, however many of its targets fail.
import { append, cached, groupBy, remember, unique } from '../base/data';
import { at, positionOf, positionText, type Site } from '../base/position';
import { formatList } from '../base/text';
import { parentPath } from '../base/tree';
import { faultText, foreignPlaceOf } from '../model/fault-sites';
import { infoIf, type Report } from '../model/finding';
import type { Rendered, RenderFault } from '../model/rendering';
import type { Repository } from '../model/repository';
import type { Check, Rule } from '../model/rule';
import { kindsOf } from '../repository/manifests';
import { renderedOf } from '../repository/placements';

/** The standalone kustomizations that are roots: they include an object that deploys others, and no target names them. */
export const standaloneRoots = cached((repository: Repository): Rendered[] => {
  if (repository.standalone().length === 0) return [];
  const kinds = kindsOf(repository).filter(({ options }) => options.deploysOthers);
  const written = repository.parsedFiles().flatMap((file) => repository.documentsIn(file));
  const files = unique(written.filter((document) => kinds.some((kind) => kind.has(document))).map(({ file }) => file));
  const tops = new Set(files.flatMap((file) => repository.roles().outermostAbove(file)));
  const named = new Set(renderedOf(repository).flatMap(({ rendering }) => rendering.inputs ?? []));
  return repository
    .standalone()
    .filter(({ renderable: { id } }) => tops.has(id) && !named.has(id) && !named.has(parentPath(id)));
});

interface Failure extends Rendered {
  readonly fault: RenderFault;
}

/** The targets that fail, unless the unit is its own only target. */
function targetsText(failures: readonly Failure[]): string {
  const [{ renderable }] = failures;
  const names = failures.flatMap((failure) => failure.renderable.targets.map(({ name }) => name));
  const others = unique(names).filter((name) => !renderable.subject.endsWith(` ${name}`));
  return others.length > 0 ? ` for ${formatList(others, 3)}` : '';
}

function reportOf(failures: readonly Failure[]): Report {
  const [{ renderable, fault }] = failures;
  const { document, subject, isStandalone = false } = renderable;
  const { source } = fault.site;
  const isElsewhere = source !== document;
  // A baseline and `--only` know a finding by its unit, even if the cause is in a chart that many units share.
  const site: Site = isElsewhere
    ? {
        ...fault.site,
        source: { file: source.file, subject: document.subject, locate: (path, part) => source.locate(path, part) },
      }
    : fault.site;
  const isGuess = failures.every((failure) => failure.rendering.isGuess || failure.fault.isGuess);
  const doubt = isGuess ? ' (if the controller reads the files that waves found)' : '';
  return {
    site,
    message: `${subject} cannot be rendered${targetsText(failures)}${doubt}: ${faultText(fault)}`,
    fix: fault.fix,
    consequence: fault.consequence,
    related:
      isElsewhere && !isStandalone ? [{ site: at(document, 'metadata', 'name'), note: 'deploys it' }] : undefined,
    causeKey: fault.cause ?? fault.message,
    causePlace: foreignPlaceOf(fault.site),
    inputs: unique(failures.flatMap(({ rendering }) => rendering.inputs ?? [])),
    // Nothing says which version of kustomize builds a kustomization that no target names.
    ...infoIf(isGuess || (isStandalone && Boolean(fault.isFromTool))),
  };
}

const failuresByRule = cached((repository: Repository) => {
  const failures = new Map<string, Failure[]>();
  for (const rendered of [...renderedOf(repository), ...standaloneRoots(repository)])
    for (const fault of rendered.rendering.faults ?? [])
      if (!fault.isInherited) append(failures, fault.rule, { ...rendered, fault });
  return failures;
});

/** What the `render/` rules have in common. */
export const RENDER_RULE = {
  severity: 'error',
  consequence: 'The controller reports an error, and deploys nothing for the target until that is fixed.',
  upstream:
    'Argo CD 3.5.1, `GenerateManifests` in reposerver/repository/repository.go; Fleet 0.16.1, internal/bundlereader and internal/helmdeployer',
  placeholders: 'irrelevant',
  onlyWarnsInSynth: true,
} satisfies Partial<Rule>;

/** The check of one of the `render/` rules. */
export function renderFaults(rule: RenderFault['rule']): Check {
  return (repository) => {
    const places = cached((_: Site['source']) => new Map<string, string>());
    const placeOf = (site: Site): string =>
      remember(places(site.source), site.path.join('\0'), () => positionText(positionOf(site)));
    const keyOf = ({ renderable, fault }: Failure): string =>
      [renderable.unit, placeOf(fault.site), fault.cause ?? fault.message].join('\0');
    return [...groupBy(failuresByRule(repository).get(rule) ?? [], keyOf).values()].map(reportOf);
  };
}
