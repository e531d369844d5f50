// What the report's page shows besides the order. It is plain data, and its sentences are finished.
import type { Severity, Unknown } from '../../model/finding';
import type { DiffVerdict } from '../diff/review';
import type { Standing } from '../status';

/** Chooses a colour. `complete` is good news, and `unknown` is neutral. */
export type Tone = Severity | 'complete' | 'unknown';

/** A file of the repository, or one of its lines. */
export interface Place {
  readonly file: string;
  readonly line?: number;
  /** Where a browser shows it at the report's commit. */
  readonly url?: string;
  /** Why that commit does not have it as the page does, such as "not committed". */
  readonly remark?: string;
}

/** The name of an object, and how the reader gets to it. It has at most one of `unit`, `search` and `whyAbsent`. */
export interface Mention {
  readonly text: string;
  /** The id of a unit on the page. */
  readonly unit?: string;
  readonly target?: string;
  /** The search that finds it. */
  readonly search?: string;
  /** It follows `text` in a sentence. */
  readonly whyAbsent?: string;
}

export interface ShownResource {
  readonly kind: string;
  readonly name: string;
  readonly namespace?: string;
  /** Its sync wave or hook. */
  readonly turn?: string;
  readonly images?: readonly string[];
}

/** What a target deploys. With `unknown` or `errors`, the resources are only the part that could be rendered. */
export interface Contents {
  /** Indexes in `Deployments.resources`. */
  readonly resources: readonly number[];
  /** The charts and revisions that it is told to run. */
  readonly sources?: readonly string[];
  readonly unknown?: Unknown;
  readonly errors?: readonly { readonly message: string; readonly fix?: string }[];
  readonly assumptions?: readonly string[];
}

/** The targets of one unit that deploy the same. */
export interface Deployment {
  /** It is empty if the unit is its own target, or if its targets cannot be listed. */
  readonly targets: readonly string[];
  /** An index in `Deployments.contents`. */
  readonly contents: number;
}

export interface ShownUnit {
  readonly id: string;
  readonly kind: string;
  /** Its name, and its place if another unit has that name too. */
  readonly label: string;
  readonly name: string;
  readonly place: Place;
  /** It has steps, and so a card of its own. */
  readonly isPlanned: boolean;
  readonly deployments: readonly Deployment[];
  /** If its targets are units: the name and the id of each. */
  readonly children?: readonly (readonly [name: string, id: string])[];
  /** For a unit that is itself a workload: the targets of other units that deploy it. */
  readonly deployedBy?: readonly Mention[];
}

/** Equal resources and equal contents are stored once. */
export interface Deployments {
  readonly units: readonly ShownUnit[];
  readonly contents: readonly Contents[];
  readonly resources: readonly ShownResource[];
  /** The names that a step waits for, and that nothing in the repository has. */
  readonly elsewhere: readonly string[];
}

/** A place that a finding points at. */
export interface Excerpt extends Place {
  /** The source line in three parts, of which the middle one is underlined. */
  readonly source?: readonly [before: string, marked: string, after: string];
  /** The line is left out because it may have a credential. */
  readonly isHidden?: boolean;
  readonly note?: string;
}

export interface ShownFinding {
  readonly rule: string;
  readonly severity: Severity;
  readonly message: string;
  readonly consequence: string;
  readonly fix: string;
  /** What `waves lint --fix` does about it. */
  readonly autofix?: { readonly summary: string; readonly effect?: string; readonly changesRollout: boolean };
  /** Synth writes its file. */
  readonly isGenerated?: boolean;
  /** Its own place, and then the related ones. */
  readonly excerpts: readonly Excerpt[];
  readonly mentions: readonly Mention[];
  /** The change under review brings it. */
  readonly isNew?: boolean;
}

/** Findings that lint does not report, for one reason. */
export interface HiddenFindings {
  readonly title: string;
  readonly findings: readonly (Pick<ShownFinding, 'rule' | 'severity' | 'message'> & { readonly place: Place })[];
}

export interface ShownCoverage {
  /** The last line of `waves lint`. */
  readonly checked: string;
  /** How many objects and files the gaps name. */
  readonly uncheckedCount: number;
  readonly gaps: readonly (Unknown & { readonly subjects: readonly Mention[] })[];
  readonly hidden: readonly HiddenFindings[];
  /** How many findings `--only` leaves out. */
  readonly notSelected: number;
  /** What waves.yaml keeps from being checked, as sentences. */
  readonly settings: readonly string[];
}

/** Some targets of a step that have one thing in common, such as their release. */
export interface TargetGroup {
  readonly text: string;
  readonly tone: Tone;
  readonly targets: readonly string[];
}

export interface ShownStep {
  readonly name: string;
  /** Such as "3 clusters". */
  readonly members: string;
  readonly releases: readonly TargetGroup[];
  /** It is empty without a live status. */
  readonly health: readonly TargetGroup[];
}

/** Something that holds a release, or that a person can do for it. */
export interface Remark {
  readonly label: string;
  readonly tone: Tone;
  readonly text: string;
  /** The command to run next. */
  readonly next?: string;
  /** The objects that it is about, if it is not about the whole unit. */
  readonly subjects?: readonly string[];
  readonly causes?: readonly Pick<Remark, 'text' | 'next'>[];
}

export interface ShownStatus {
  readonly unit: string;
  readonly standing: Standing;
  readonly standingText: string;
  readonly tone: Tone;
  readonly steps: readonly ShownStep[];
  readonly remarks: readonly Remark[];
}

/** The result of `waves status`. */
export interface ShownReleases {
  /** When the live status was saved. Without one, everything comes from Git. */
  readonly savedAt?: string;
  readonly totals: string;
  /** The worst come first. */
  readonly units: readonly ShownStatus[];
}

/** A title, and facts that may each have lines below them. */
export interface FactList {
  readonly title: string;
  readonly tone?: Tone;
  readonly items: readonly { readonly text: string; readonly details?: readonly string[] }[];
}

export interface ShownUnitChange {
  /** The unit is not on the page if the change removes it. */
  readonly unit: string;
  readonly title: string;
  readonly file: string;
  readonly deletes: boolean;
  readonly lists: readonly FactList[];
  /** Indexes in `ShownChange.findings`. */
  readonly findings: readonly number[];
}

/** The result of `waves diff --base`. */
export interface ShownChange {
  readonly base: string;
  /** The last commit that the working tree shares with `base`. */
  readonly baseCommit: string;
  readonly verdict: DiffVerdict;
  readonly verdictText: string;
  /** What else a reviewer must know at once, as sentences. */
  readonly remarks: readonly string[];
  readonly tone: Tone;
  readonly totals: readonly string[];
  readonly lists: readonly FactList[];
  readonly findings: readonly ShownFinding[];
  readonly tally: string;
  readonly units: readonly ShownUnitChange[];
}

/** A short fact about a node that does not come from the simulation. */
export interface Flag {
  /** One word, such as "stuck" or "changed". */
  readonly text: string;
  /** The same as a phrase, for a tooltip or a screen reader. */
  readonly title: string;
  readonly tone: Tone;
}

export interface UnitFlag extends Flag {
  readonly unit: string;
  /** The targets that have it. By default all do. */
  readonly targets?: readonly string[];
}

/** The repository and the commit that the page is about. */
export interface ShownOrigin {
  readonly name?: string;
  readonly url?: string;
  readonly commit?: string;
  readonly commitUrl?: string;
  /** How the files differ from that commit, or why there is none. */
  readonly remark?: string;
}

/** What the page has, compared with what the repository has. */
export interface Scope {
  /** Such as "2 ApplicationSets, 35 Applications". It is empty if the page has no unit. */
  readonly found: string;
  /** What the paths and `--only` leave out, if they select anything. */
  readonly selection?: string;
  /** The input that has no effect, as sentences. */
  readonly warnings: readonly string[];
  /** Why the page has nothing or less, and the remedy, as sentences. */
  readonly notes: readonly string[];
}

/** A paragraph, or a block of code. */
export interface Passage {
  readonly text: string;
  readonly isCode?: boolean;
}

export interface Facts {
  readonly origin: ShownOrigin;
  readonly scope: Scope;
  readonly deployments: Deployments;
  /** The worst come first. */
  readonly findings: readonly ShownFinding[];
  /** Such as "2 errors, 1 warning". */
  readonly tally: string;
  /** The explanation of each rule that has a finding. */
  readonly rules: Readonly<Record<string, readonly Passage[]>>;
  readonly coverage: ShownCoverage;
  /** It is absent if there is no live status, and no unit has releases. */
  readonly releases?: ShownReleases;
  readonly change?: ShownChange;
  /** The most important come first. */
  readonly flags: readonly UnitFlag[];
}
