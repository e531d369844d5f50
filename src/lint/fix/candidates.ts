// Finds the text that each proposal would edit, and the reason if that text may not be edited.
import { cached, canonical, groupBy, type Path, remember, toList } from '../../base/data';
import type { Site } from '../../base/position';
import type { Splice } from '../../base/splices';
import { Document } from '../../kube/manifest';
import type { Proposal } from '../../model/autofix';
import type { Finding, Problem } from '../../model/finding';
import type { IndexedRepository } from '../../repository/repository';
import type { Chunk } from '../../yaml/chunk';
import { placedIn, writtenValue, type YamlEdit } from '../../yaml/edit';
import { splicesFor } from '../../yaml/edit-text';
import type { Checked } from '../check';
import { EditableFile, indexAtOrBelow } from './editable-file';
import { isGenerated } from './generated';

/** A repository, and its findings that no suppression or baseline accepts. */
export interface Linted extends Pick<Checked, 'findings' | 'proposalsFor' | 'listYielded'> {
  readonly repository: IndexedRepository;
}

/** One edit to the text of one document. An anchor or an overlay can give several findings the same one. */
export interface Candidate {
  readonly findings: readonly Finding[];
  readonly proposal: Proposal;
  readonly file: EditableFile;
  readonly chunk: Chunk;
  /** What the splices are meant to do to the value of the chunk. There are none if the chunk does not parse. */
  readonly edits: readonly YamlEdit[];
  /** By offsets in the chunk. */
  readonly splices: readonly Splice[];
}

export interface Candidates {
  readonly candidates: readonly Candidate[];
  /** For each other finding that has a proposal, why it is left. The reason follows "because" in a sentence. */
  readonly refused: ReadonlyMap<Finding, string>;
}

export const UNSUPPORTED_TEXT =
  'an edit there would change more than that field, through an anchor or the layout of the text';

const filesOf = cached((_: IndexedRepository) => new Map<string, EditableFile | undefined>());

function openFile(repository: IndexedRepository, name: string): EditableFile | undefined {
  const path = repository.tree.real(name);
  return remember(filesOf(repository), path, () => {
    const bytes = repository.tree.bytes(path);
    return bytes && new EditableFile(path, bytes);
  });
}

const isFileGenerated = cached((repository: IndexedRepository) =>
  cached((file: EditableFile) => isGenerated(repository, file)),
);

const documentStartsOf = cached((file: EditableFile): number[] =>
  file.parsed().documents.map((document) => file.offsetOf(document.locate([]))),
);

const valueAt = (raw: unknown, path: Path): string => canonical(writtenValue(raw, path));

/**
 * The document of `file` that has the finding, if it has what the rule saw at each edited path. A chart, a patch or the
 * compiler of the YAML source may have made the object that the rule saw from other text.
 */
function writtenDocument(
  file: EditableFile,
  finding: Finding,
  { source }: Site,
  edits: readonly YamlEdit[],
): { raw: unknown; chunk: Chunk; base: Path } | undefined {
  const { documents, origins = [] } = file.parsed();
  const index = indexAtOrBelow(documentStartsOf(file), file.offsetOf(finding));
  const written = documents.at(index);
  if (!written || !(source instanceof Document) || source.isFromTemplate || written.kind !== source.kind)
    return undefined;
  const pathsOf = (edit: YamlEdit): Path[] =>
    edit.type === 'move' ? edit.keys.map((key) => [...edit.path, key]) : [edit.path];
  const isSame = edits.flatMap(pathsOf).every((path) => valueAt(written.raw, path) === valueAt(source.raw, path));
  return isSame ? { raw: written.raw, ...origins[index] } : undefined;
}

type Located = Pick<Candidate, 'chunk' | 'edits' | 'splices'>;

function locateInBrokenText(
  file: EditableFile,
  { line }: Finding,
  edit: (text: string) => Splice[],
): Located | undefined {
  const chunk = file.parsed().broken.findLast(({ linesAbove }) => linesAbove < line);
  const splices = chunk ? edit(chunk.text) : [];
  return chunk && splices.length > 0 ? { chunk, edits: [], splices } : undefined;
}

function locate(file: EditableFile, finding: Finding, site: Site, proposed: readonly YamlEdit[]): Located | string {
  const written = writtenDocument(file, finding, site, proposed);
  if (!written) return 'a template or a patch makes this field';
  const { raw, chunk, base } = written;
  const edits = proposed.map((edit) => placedIn(raw, base, edit));
  const splices = splicesFor(chunk, edits);
  return splices ? { chunk, edits, splices } : UNSUPPORTED_TEXT;
}

function candidateFor(
  repository: IndexedRepository,
  finding: Finding,
  { site, autofix: proposal }: Problem,
): Candidate | string | undefined {
  const file = openFile(repository, finding.file);
  if (!file || !proposal) return undefined;
  const { edits, whyUnsafe } = proposal;
  const located =
    typeof edits === 'function' ? locateInBrokenText(file, finding, edits) : locate(file, finding, site, edits);
  if (!located) return undefined;
  if (isFileGenerated(repository)(file)) return 'the file is generated';
  if (!repository.isSelected(finding.file)) return 'the file is not among the paths that you named';
  if (!file.isLossless()) return 'the file is not valid UTF-8';
  if (typeof located === 'string') return located;
  return whyUnsafe ?? { findings: [finding], proposal, file, ...located };
}

export function candidatesFor({ repository, proposalsFor }: Linted, findings: readonly Finding[]): Candidates {
  const refused = new Map<Finding, string>();
  const all = findings.flatMap((finding) => {
    const results = proposalsFor(finding).flatMap((problem) => toList(candidateFor(repository, finding, problem)));
    const reason = results.find((result) => typeof result === 'string');
    if (reason !== undefined) refused.set(finding, reason);
    return reason === undefined ? results.filter((result) => typeof result !== 'string') : [];
  });
  const groups = groupBy(all, ({ file, chunk, splices }) => canonical([file.path, chunk.linesAbove, splices]));
  const candidates = [...groups.values()].map((same) => ({
    ...same[0],
    findings: [...new Set(same.flatMap((one) => one.findings))],
    edits: [...new Map(same.flatMap(({ edits }) => edits).map((edit) => [canonical(edit), edit])).values()],
  }));
  return { candidates, refused };
}
