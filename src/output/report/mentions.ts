// Finds the objects that a finding names, so that the page can lead to each, or say why it cannot.
import type { Deployments, Mention } from '../../analysis/report/facts';
import { resourceText } from '../../analysis/report/lookup';
import { unitGraphOf } from '../../analysis/units';
import { append, cached, groupBy } from '../../base/data';
import { rulesFor } from '../../lint/registry';
import type { Finding } from '../../model/finding';
import type { Repository } from '../../model/repository';
import type { Rule } from '../../model/rule';
import { isPlanned, targetNamesOf, type Unit } from '../../model/unit';
import { distinctResources } from '../../repository/placements';

/** A unit, or one of its targets. */
interface Candidate {
  readonly unit: Unit;
  readonly target?: string;
}

const NOT_SELECTED = 'is not on this page, because the paths or `--only` leave it out';
const NOT_DEPLOYED = 'is not drawn, because it has no steps, and no target on this page is known to deploy it';
const REMOVED = 'is not drawn, because this change removes it';
const KIND_AND_NAME = /^[A-Z]\w+ \S+$/;

const wordsOf = (text: string): string[] => text.match(/\w(?:[\w.-]*\w)?/g) ?? [];

const ownWordsOf = cached(
  ({ summary, consequence, fix, details = '' }: Rule) =>
    new Set(wordsOf([summary, consequence, fix, details].join(' '))),
);

/** A word that this many rules use is an ordinary word in any message. */
const COMMON = 5;

/** A unit may have a name such as "clusters", which in most messages is only a word. */
const commonWordsOf = cached((repository: Repository): ReadonlySet<string> => {
  const uses = groupBy(
    rulesFor(repository).flatMap((rule) => [...ownWordsOf(rule)]),
    String,
  );
  return new Set([...uses].flatMap(([word, { length }]) => (length >= COMMON ? word : [])));
});

export class Mentions {
  /** By a name or by a subject, alone and after the file of the unit. */
  private readonly candidates = new Map<string, Candidate[]>();
  private readonly onPage: ReadonlySet<string>;
  private readonly resourcesOnPage: ReadonlySet<string>;
  private readonly objects: ReadonlySet<string>;

  /** `removed` has the kind and the name of each object that the change under review removes. */
  constructor(
    private readonly repository: Repository,
    { units, resources }: Deployments,
    private readonly removed: ReadonlySet<string>,
  ) {
    this.onPage = new Set(units.map(({ id }) => id));
    this.resourcesOnPage = new Set(resources.map(resourceText));
    this.objects = new Set([...repository.documents(), ...distinctResources(repository)].map(({ subject }) => subject));
    const add = (key: string, candidate: Candidate): void => {
      append(this.candidates, key, candidate);
      append(this.candidates, `${candidate.unit.file}\0${key}`, candidate);
    };
    for (const unit of unitGraphOf(repository).units.filter((one) => isPlanned(one) || one.deployer)) {
      const { name, type, document } = unit;
      for (const key of new Set([name, document.subject, `${type.kind} ${name}`])) add(key, { unit });
      if (type.stepsHold !== 'targets') continue;
      for (const target of targetNamesOf(unit)) if (target !== name) add(target, { unit, target });
    }
  }

  private readonly anyOnPage = cached((all: readonly Candidate[]) => all.some(({ unit }) => this.onPage.has(unit.id)));

  /** Of several units or targets with one name, the one in `files` is meant. */
  private unitNamed(key: string, files: readonly string[]): Mention | undefined {
    const all = files.map((file) => this.candidates.get(`${file}\0${key}`)).find(Boolean) ?? this.candidates.get(key);
    if (!all) return undefined;
    const [{ unit, target }] = all;
    const name = target ?? unit.name;
    const text = target ?? (all.length > 1 ? name : `${unit.type.kind} ${name}`);
    if (!this.anyOnPage(all)) return { text, whyAbsent: NOT_SELECTED };
    return all.length > 1 ? { text, search: name } : { text, unit: unit.id, target };
  }

  /** `subject` is a kind and a name, or a file. */
  ofSubject(subject: string, files: readonly string[] = []): Mention {
    const unit = this.unitNamed(subject, files);
    if (unit) return unit;
    if (this.resourcesOnPage.has(subject)) return { text: subject, search: subject };
    if (this.removed.has(subject)) return { text: subject, whyAbsent: REMOVED };
    return { text: subject, whyAbsent: KIND_AND_NAME.test(subject) ? NOT_DEPLOYED : undefined };
  }

  /** The object that a finding is about, and then the others that its message names. */
  ofFinding({ subject, message, file, related = [] }: Finding, rule: Rule | undefined): Mention[] {
    const files = [file, ...related.map((other) => other.file)];
    const words = wordsOf(message);
    const named = words.flatMap((word, index) => {
      const withKind = `${words[index - 1]} ${word}`;
      if ([this.objects, this.candidates, this.removed].some((known) => known.has(withKind)))
        return this.ofSubject(withKind, files);
      const isOnlyAWord = commonWordsOf(this.repository).has(word) || (rule && ownWordsOf(rule).has(word));
      return (isOnlyAWord ? undefined : this.unitNamed(word, files)) ?? [];
    });
    const all = [this.ofSubject(subject.split(': ')[0], files), ...named];
    const leadingSomewhere = all.filter(({ unit, search, whyAbsent }) => unit ?? search ?? whyAbsent);
    return [...groupBy(leadingSomewhere, ({ text }) => text).values()].map(([first]) => first);
  }
}
