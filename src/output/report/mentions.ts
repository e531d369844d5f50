// Finds the objects that a finding names, so that the page can lead to each, or say why it cannot.
import type { Deployments, Mention } from '../../analysis/report/facts';
import { resourceText } from '../../analysis/report/lookup';
import { unitGraphOf } from '../../analysis/units';
import { append, cached, groupBy, once, unique, uniqueBy } from '../../base/data';
import { rulesFor } from '../../lint/registry';
import { type Finding, objectOf } from '../../model/finding';
import type { Repository } from '../../model/repository';
import type { Rule } from '../../model/rule';
import { isPlanned, targetNamesOf, type Unit } from '../../model/unit';
import { distinctResources, renderedOf } from '../../repository/placements';
import { nameInSteps } from './deployments';

/** A unit, or one of its targets. */
interface Candidate {
  readonly unit: Unit;
  readonly target?: string;
}

/** Where a finding is, which tells its objects from others with their names. */
interface Whereabouts {
  readonly files: readonly string[];
  /** The ids of the targets that render its object. */
  readonly renderedFor: readonly string[];
  /** What deploys its object. */
  readonly owners?: readonly Candidate[];
}

/** More units than this with one name are found by a search. */
const MOST_NAMESAKES = 4;

const NOT_SELECTED = 'is not on this page, because the paths or `--only` leave it out';
const NOT_DEPLOYED = 'is not drawn, because it has no steps, and no target on this page is known to deploy it';
const REMOVED = 'is not drawn, because this change removes it';
const KIND_AND_NAME = /^[A-Z]\w+ \S+$/;

const asSet = cached((candidates: readonly Candidate[]) => new Set(candidates));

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
  /** By a name or by a subject, alone and after the file of the unit or the target that renders it. */
  private readonly candidates = new Map<string, Candidate[]>();
  /** The label of each unit on the page, by its id. */
  private readonly onPage: ReadonlyMap<string, string>;
  private readonly resourcesOnPage: ReadonlySet<string>;
  private readonly objects: ReadonlySet<string>;

  /** `removed` has the kind and the name of each object that the change under review removes. */
  constructor(
    private readonly repository: Repository,
    { units, resources }: Deployments,
    private readonly removed: ReadonlySet<string>,
  ) {
    this.onPage = new Map(units.map(({ id, label }) => [id, label]));
    this.resourcesOnPage = new Set(resources.map(resourceText));
    this.objects = new Set([...repository.documents(), ...distinctResources(repository)].map(({ subject }) => subject));
    const add = (key: string, candidate: Candidate): void => {
      append(this.candidates, key, candidate);
      const { file, document } = candidate.unit;
      append(this.candidates, `${file}\0${key}`, candidate);
      if (document.renderedBy) append(this.candidates, `${document.renderedBy.id}\0${key}`, candidate);
    };
    for (const unit of unitGraphOf(repository).units.filter((one) => isPlanned(one) || one.deployer)) {
      const { name, type, document } = unit;
      for (const key of new Set([name, document.subject, `${type.kind} ${name}`])) add(key, { unit });
      if (type.stepsHold !== 'targets') continue;
      for (const target of targetNamesOf(unit)) if (target !== name) add(target, { unit, target });
    }
  }

  private readonly anyOnPage = cached((all: readonly Candidate[]) => all.some(({ unit }) => this.onPage.has(unit.id)));

  /** What deploys each resource: by its subject, alone and after its file or the target that renders it. */
  private readonly deployers = once(() => {
    const deployers = new Map<string, Candidate[]>();
    for (const { renderable, rendering } of renderedOf(this.repository)) {
      const unit = unitGraphOf(this.repository).find(renderable.unit);
      if (!unit || !this.onPage.has(unit.id)) continue;
      const [first] = renderable.targets;
      const candidate = { unit, target: first && nameInSteps(unit, first) };
      for (const { subject, renderedBy, file } of rendering.resources)
        for (const key of [subject, `${renderedBy?.id ?? file}\0${subject}`]) append(deployers, key, candidate);
    }
    return deployers;
  });

  /** Of several objects with one name, those that are where the finding is. */
  private static meant(
    index: ReadonlyMap<string, readonly Candidate[]>,
    key: string,
    { files, renderedFor }: Whereabouts,
  ): readonly Candidate[] | undefined {
    const rendered = unique(renderedFor).flatMap((id) => index.get(`${id}\0${key}`) ?? []);
    if (rendered.length > 0) return rendered;
    return files.map((file) => index.get(`${file}\0${key}`)).find(Boolean) ?? index.get(key);
  }

  private mentionOf({ unit, target }: Candidate): Mention {
    const label = this.onPage.get(unit.id) ?? unit.name;
    const place = label.slice(unit.name.length);
    return { text: target === undefined ? `${unit.type.kind} ${label}` : target + place, unit: unit.id, target };
  }

  private unitsNamed(key: string, where: Whereabouts): Mention[] | undefined {
    const all = Mentions.meant(this.candidates, key, where);
    if (!all) return undefined;
    const [{ unit, target }] = all;
    const name = target ?? unit.name;
    const text = target ?? (all.length > 1 ? name : `${unit.type.kind} ${name}`);
    if (!this.anyOnPage(all)) return [{ text, whyAbsent: NOT_SELECTED }];
    if (all.length > MOST_NAMESAKES) return [{ text, search: name }];
    const each = all.filter((one) => this.onPage.has(one.unit.id)).map((one) => this.mentionOf(one));
    return unique(each.map((mention) => mention.text)).length < each.length ? [{ text, search: name }] : each;
  }

  /** A search finds a resource, unless it would also find others with that name. */
  private resourcesNamed(subject: string, where: Whereabouts): Mention[] {
    const all = this.deployers().get(subject) ?? [];
    const beside = where.owners?.filter((owner) => asSet(all).has(owner)) ?? [];
    const own = beside.length > 0 ? beside : (Mentions.meant(this.deployers(), subject, where) ?? []);
    if (own.length === all.length || own.length > MOST_NAMESAKES) return [{ text: subject, search: subject }];
    return own
      .map((one) => this.mentionOf(one))
      .map((mention) => ({ ...mention, text: `${subject} in ${mention.text}` }));
  }

  /** For a subject that does not say which of its namesakes is meant. A search then finds them all. */
  ofName(subject: string): Mention {
    const [first, ...others] = this.ofSubject(subject, { files: [], renderedFor: [] });
    return others.length > 0 ? { text: subject, search: subject } : first;
  }

  /** `subject` is a kind and a name, or a file. */
  private ofSubject(subject: string, where: Whereabouts): Mention[] {
    const units = this.unitsNamed(subject, where);
    if (units) return units;
    if (this.resourcesOnPage.has(subject)) return this.resourcesNamed(subject, where);
    if (this.removed.has(subject)) return [{ text: subject, whyAbsent: REMOVED }];
    return [{ text: subject, whyAbsent: KIND_AND_NAME.test(subject) ? NOT_DEPLOYED : undefined }];
  }

  /** The object that a finding is about, and then the others that its message names. */
  ofFinding(finding: Finding, rule: Rule | undefined): Mention[] {
    const { message, file, related = [], renderedFor = [] } = finding;
    const object = objectOf(finding);
    const place = { files: [file, ...related.map((other) => other.file)], renderedFor };
    const where = { ...place, owners: Mentions.meant(this.deployers(), object, place) };
    const words = wordsOf(message);
    const named = words.flatMap((word, index) => {
      const withKind = `${words[index - 1]} ${word}`;
      if ([this.objects, this.candidates, this.removed].some((known) => known.has(withKind)))
        return this.ofSubject(withKind, where);
      const isOnlyAWord = commonWordsOf(this.repository).has(word) || (rule && ownWordsOf(rule).has(word));
      return (isOnlyAWord ? undefined : this.unitsNamed(word, where)) ?? [];
    });
    const all = [...this.ofSubject(object, where), ...named];
    const leadingSomewhere = all.filter(({ unit, search, whyAbsent }) => unit ?? search ?? whyAbsent);
    return uniqueBy(leadingSomewhere, ({ text }) => text);
  }
}
