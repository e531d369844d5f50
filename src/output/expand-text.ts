import type { ExpandedSet } from '../analysis/expand';
import { maskCredentials } from '../base/credentials';
import { formatCount } from '../base/text';
import { sourcesOf } from '../engines/argocd/kinds';
import type { ApplicationManifest } from '../engines/argocd/types/application';
import { writeYaml } from '../yaml/write';
import { hanging, linesText, type Palette, printable, table } from './terminal';

function row({ metadata, spec }: ApplicationManifest): string[] {
  const sources = sourcesOf(spec).map(
    ({ chart, path, ref, targetRevision }) => `${chart ?? path ?? (ref ? `$${ref}` : '.')}@${targetRevision ?? 'HEAD'}`,
  );
  return [
    metadata.name ?? '',
    spec.destination.name ?? maskCredentials(spec.destination.server ?? ''),
    spec.destination.namespace ?? '',
    sources.join(', '),
  ];
}

function headline({ name, file, applications }: ExpandedSet): string {
  return printable(
    `ApplicationSet ${name} (${file})${applications ? `: ${formatCount(applications.length, 'Application')}` : ''}`,
  );
}

function notes({ error, unknown, remedy, assumptions = [] }: ExpandedSet): string[] {
  return [
    ...(error ? hanging('  error: ', error) : []),
    ...(unknown ? hanging('  unknown: ', `${unknown}. To find out, ${remedy}.`) : []),
    ...assumptions.flatMap((text) => hanging('  assumes: ', text)),
  ];
}

export function expandText(sets: readonly ExpandedSet[], palette: Palette): string {
  if (sets.length === 0) return 'No ApplicationSet was found.\n';
  const blocks = sets.map((set) => {
    const rows = set.applications?.length
      ? table([['NAME', 'CLUSTER', 'NAMESPACE', 'SOURCE'], ...set.applications.map(row)], '  ')
      : [];
    return linesText([palette.bold(headline(set)), ...rows, ...notes(set), '']);
  });
  const [failed, unknown] = [sets.filter((set) => set.error).length, sets.filter((set) => set.unknown).length];
  const total = sets.reduce((sum, set) => sum + (set.applications?.length ?? 0), 0);
  return `${blocks.join('')}${formatCount(total, 'Application')} from ${formatCount(sets.length, 'set')}${failed ? `; ${failed} failed` : ''}${unknown ? `; ${unknown} unknown` : ''}.\n`;
}

/** The Applications as documents. What has none says why in a comment. */
export function expandYaml(sets: readonly ExpandedSet[]): string {
  const comment = (set: ExpandedSet): string => linesText([headline(set), ...notes(set)].map((line) => `# ${line}`));
  return (
    sets
      .map(
        (set) =>
          comment(set) + (set.applications ?? []).map((application) => `---\n${writeYaml(application)}`).join(''),
      )
      .join('') || '# No ApplicationSet was found.\n'
  );
}
