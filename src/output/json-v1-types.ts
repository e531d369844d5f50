// Version 1 of the commands' JSON, which is also what the library's functions return.
// These types are released: a field may be added, but none may be renamed or removed.
// They keep the older word "rollout" for what the code and the manual call a unit.

import type { Finding, Position } from '../base/finding';
import type { ReleaseDeclaration, ReleasePromotion } from './json-v1-release-types';

export type { Finding, Position };

/** Things that could not be checked in full, for one reason. */
export interface UncheckedGroup {
  /** Why they could not be checked. */
  readonly reason: string;
  /** What would let waves check them. */
  readonly remedy: string;
  /** The objects or files. */
  readonly subjects: readonly string[];
}

/** What lint looked at, and what it did not show. */
export interface LintSummary {
  /** How many objects of each kind were checked. */
  readonly checked: Readonly<Record<string, number>>;
  /** What could not be checked in full. */
  readonly unchecked: readonly UncheckedGroup[];
  /** How many findings a suppression hid. */
  readonly suppressed: number;
  /** How many findings the baseline hid. */
  readonly baselined: number;
  /** How many entries of the baseline no longer match a finding. */
  readonly staleBaseline: number;
}

/** What `waves lint --format json` prints. */
export interface LintResult {
  /** Sorted by file, line, column and rule. */
  readonly findings: readonly Finding[];
  /** What lint looked at. */
  readonly summary: LintSummary;
  /** With `--fix`, the findings that it has corrected. `findings` has those that are left. */
  readonly fixed?: readonly Finding[];
  /**
   * The edits of `--fix`, as a unified diff from the repository's root. It is absent if there are none. It leaves out
   * a file that has credentials or is UTF-16.
   */
  readonly patch?: string;
}

/** The kinds of unit that have steps. `AppOfApps` is a root, whether a construct made it or not. */
export type UnitKind = 'ApplicationSet' | 'AppOfApps' | 'FleetBundle' | 'Rollout';

/** A RollingSync step, a Fleet partition, a sync wave, or one `setWeight` of a canary. */
export interface PlanStep {
  /** The name that you gave it, or else its number or its sync wave. */
  readonly name: string;
  /** The names of its targets, sorted by code point. */
  readonly targets: readonly string[];
  /** How many targets may update at the same time, as the controller computes it. It is null if nothing limits them. */
  readonly limit: number | null;
  /** How the limit comes about, such as "10% of 47 is 4". */
  readonly arithmetic?: string;
  /** What it selects, in words. */
  readonly selector?: string;
  /** The controller starts nothing here until a person acts. */
  readonly gate?: boolean;
  /** It is a Fleet partition that only waits for the clusters of earlier ones. */
  readonly barrier?: boolean;
  /** The revisions of a RollingSync step, where each step has its own. In a set with releases, the releases that it runs. */
  readonly revisions?: readonly string[];
  /** In a set with releases, the seconds for which it must have been healthy before the next step starts. */
  readonly soak?: number;
  /** In a set with releases, how many of its targets may be unfinished. On Fleet that is the `limit` of its barrier. */
  readonly tolerance?: number;
  /** Where it is written. */
  readonly at: Position;
  /** For a Rollout: the step's `setWeight`. */
  readonly weight?: number;
  /** For a Rollout: the pods on the new version. */
  readonly canary?: number;
  /** For a Rollout: the pods on the old version. */
  readonly stable?: number;
  /** For a Rollout: the percentage of traffic that the new version really gets. */
  readonly share?: number;
  /** For a Rollout: the fewest available canary pods that let the step finish, or null if no number does. */
  readonly proceedAt?: number | null;
  /** For a Rollout with a progress threshold: the fewest pods with which the step can finish while the canary is still growing. */
  readonly earliestAt?: number;
  /** For a Rollout: what it does before its first weight. */
  readonly precededBy?: readonly string[];
  /** For a Rollout: what it does before its next weight. */
  readonly followedBy?: readonly string[];
  /** For a Rollout: one of `followedBy` is a pause that only a person can end. */
  readonly pauses?: boolean;
}

/** One entry of a bundle's `dependsOn`. */
export interface PlanDependency {
  /** The name or selector, as written. */
  readonly text: string;
  /** The ids of the bundles that it matches in this repository. */
  readonly rollouts: readonly string[];
  /** The states in which it counts as met. */
  readonly acceptedStates: readonly string[];
  /** It matches only folders that yield no bundle, so it is never met. */
  readonly yieldsNoBundle?: boolean;
  /** Where it is written. */
  readonly at: Position;
}

/** A root's wait for an Application that is not its child. */
export interface PlanExternalWait {
  /** The Application's name. */
  readonly name: string;
  /** The first step that waits for it. */
  readonly before: string;
  /** The Job that waits. */
  readonly at: Position;
}

/** How an update can leave the order of the steps. */
export interface PlanRace {
  /** Whether the targets follow a branch, or several steps share one pinned revision. */
  readonly cause: 'branch' | 'shared-pin';
  /** The targets that can start before their turn, as far as the limits let them. */
  readonly targets: readonly string[];
  /** Some of them come after a gate. */
  readonly passesGate?: boolean;
}

/** A gate of a Fleet bundle that waits for approval. */
export interface PlanGate {
  /** The step's name. */
  readonly step: string;
  /** The value to put in `approved` to open it. */
  readonly digest: string;
}

/** How many targets a release that fails everywhere reaches before it stops. For a Rollout they are pods. */
export interface BlastRadius {
  /** On an update, if the steps keep their order. */
  readonly update: number;
  /** The most that an update can reach if they do not. It is set only for a unit that has a `race`. */
  readonly inRace?: number;
  /** On a first install. */
  readonly firstInstall: number;
  /** How many targets there are. */
  readonly total: number;
}

/** What a Rollout does with a certain number of pods. */
export interface PlanSize {
  /** The number of pods. */
  readonly replicas: number;
  /** The Rollout's `steps` or `unweightedSteps` with that number. */
  readonly steps: readonly PlanStep[];
  /** How far a bad release gets. It is absent if the Rollout has no `setWeight`. */
  readonly blastRadius?: BlastRadius;
}

/** One way in which a Rollout is scaled. */
export interface PlanAutoscaling {
  /** It is absent for the targets that deploy the Rollout without one. */
  readonly autoscaler?: {
    /** `HorizontalPodAutoscaler` or `ScaledObject`. */
    readonly kind: string;
    /** Its name. */
    readonly name: string;
    /** Where its minimum is written. */
    readonly at: Position;
  };
  /** The targets or kustomizations that deploy the Rollout in this way. It is empty if they are not known. */
  readonly deployedBy: readonly string[];
  /** With the fewest pods, which is at least 1. */
  readonly minimum: PlanSize;
  /** With the most pods. */
  readonly maximum: PlanSize;
}

/** What a controller will do with one unit. If it has `unknown`, its lists of targets are empty because they are not known. */
export interface RolloutPlan {
  /** Unique within a repository. */
  readonly id: string;
  /** What kind of unit it is. */
  readonly kind: UnitKind;
  /** The name of the object or bundle. */
  readonly name: string;
  /** Its namespace, or a bundle's workspace. */
  readonly namespace?: string;
  /** The file that declares it. */
  readonly file: string;
  /** Its place in that file. */
  readonly at: Position;
  /** The description of its strategy. */
  readonly description?: string;
  /** The construct path of its strategy, if that is a shared one. */
  readonly strategy?: string;
  /** In the order in which they roll. */
  readonly steps: readonly PlanStep[];
  /** Targets that are in no step, and so are never started. */
  readonly unmatched: readonly string[];
  /** Why the targets cannot be known offline. */
  readonly unknown?: string;
  /** What would let waves know them. */
  readonly remedy?: string;
  /** Why the controller would do nothing at all. */
  readonly error?: string;
  /** What waves takes for granted about it. */
  readonly assumptions: readonly string[];
  /** What its engine does not guarantee. */
  readonly caveats: readonly string[];
  /** Targets that the controller skips: paused clusters, and Applications that need a manual sync. */
  readonly manual?: readonly string[];
  /** Clusters that the inventory shows as not ready. They can be started, but never apply the release. */
  readonly offline?: readonly string[];
  /** It is a set with releases, so `waves promote` keeps the order of its steps. */
  readonly promoted?: boolean;
  /** The targets that `waves hold` keeps on what they run. */
  readonly held?: readonly {
    /** The held targets. */
    readonly targets: readonly string[];
    /** Why they are held. */
    readonly reason: string;
  }[];
  /** Set if an update can leave the order of the steps. */
  readonly race?: PlanRace;
  /** How far a bad release gets. It is absent if the targets are not known. */
  readonly blastRadius?: BlastRadius;
  /** For a bundle: how many clusters may update at the same time, over all partitions. */
  readonly maxUnavailable?: number;
  /** For a bundle: how many partitions may be unavailable before Fleet stops. */
  readonly maxUnavailablePartitions?: number;
  /** For a bundle: how many new deployments Fleet creates in one pass. */
  readonly maxNew?: number;
  /** For a bundle that is not a folder: the kind of the object that declares it. */
  readonly declaredBy?: 'HelmOp' | 'Bundle';
  /** For a bundle: the Schedules outside whose windows some of its clusters are not updated. */
  readonly windows?: readonly {
    /** The name of the Schedule. */
    readonly name: string;
    /** The cron line at which the window opens. */
    readonly schedule: string;
    /** The seconds for which it stays open. */
    readonly duration: number;
    /** Its time zone, if it is not that of Fleet's controller. */
    readonly location?: string;
    /** What it selects, in words. */
    readonly selector: string;
    /** The bundle's clusters that it gates. It is absent if they are not known. */
    readonly targets?: readonly string[];
  }[];
  /** For a bundle: it or its GitRepo is paused. */
  readonly paused?: boolean;
  /** For a bundle: the gate that waits for approval. */
  readonly gate?: PlanGate;
  /** For a bundle: the clusters behind that gate. */
  readonly awaitingApproval?: readonly string[];
  /** For a bundle: what it depends on. */
  readonly dependsOn?: readonly PlanDependency[];
  /** For a root: the children that the next sync wave does not wait for. */
  readonly unawaited?: readonly string[];
  /** For a root: nested roots that follow a branch. On an update they start at once, whatever their sync wave. */
  readonly independent?: readonly string[];
  /** For a root: it is one of its own children, and waits for itself. */
  readonly awaitsItself?: boolean;
  /** For a root: the Applications outside it that it waits for. */
  readonly externalWaits?: readonly PlanExternalWait[];
  /** For a root: the ids of the children that have steps of their own, by name. */
  readonly nested?: Readonly<Record<string, string>>;
  /** For a compiled root: the names that each child was declared to depend on. */
  readonly declared?: Readonly<Record<string, readonly string[]>>;
  /** For a Rollout: its `replicas`, which its steps and blast radius are given for. With autoscalers, it is their lowest minimum. */
  readonly replicas?: number;
  /** For a Rollout with an autoscaler. There are several entries if its targets scale it differently. */
  readonly autoscaling?: readonly PlanAutoscaling[];
  /** For a Rollout that has no `setWeight`, and so no `steps`: the steps of a blue/green, or the canary's other steps. */
  readonly unweightedSteps?: readonly PlanStep[];
}

/** What `waves plan --format json` prints. */
export interface PlanResult {
  /** One for each unit, sorted by kind and name. */
  readonly rollouts: readonly RolloutPlan[];
}

/** Something that keeps a unit from finishing. */
export interface SimulationHold {
  /** What it waits for. */
  readonly message: string;
  /** The field that causes it. */
  readonly setting?: string;
  /** Where that is written. */
  readonly at?: Position;
  /** Set if it is a gate: the step that a person must approve. */
  readonly approval?: string;
}

/** How one release went through one unit. */
export interface RolloutSimulation {
  /** The same as in its plan. */
  readonly id: string;
  /** What kind of unit it is. */
  readonly kind: UnitKind;
  /** The name of the object or bundle. */
  readonly name: string;
  /** The file that declares it. */
  readonly file: string;
  /** The targets that each round starts. */
  readonly rounds: readonly (readonly string[])[];
  /** When each of those rounds comes, counted over all the units that wait for each other. */
  readonly roundNumbers: readonly number[];
  /** `stalled` means that some target does not end healthy on the release. `unknown` means that the targets are not known. */
  readonly outcome: 'complete' | 'stalled' | 'unknown';
  /** The targets that the release never reaches. */
  readonly untouched: readonly string[];
  /** The targets on which it fails. */
  readonly failed: readonly string[];
  /** The targets that are started, but never apply it. */
  readonly offline: readonly string[];
  /** The targets that are started, but that something else keeps from finishing. */
  readonly blocked: readonly string[];
  /** What keeps the unit from finishing. */
  readonly holds: readonly SimulationHold[];
  /** Set if only a gate has stopped it: the step to approve. */
  readonly awaitsApproval?: string;
}

/** What `waves simulate --format json` prints. */
export interface SimulateResult {
  /** One for each unit, sorted by kind and name. */
  readonly rollouts: readonly RolloutSimulation[];
}

/** An Application that a set generates. */
export interface GeneratedApplication {
  /** Its name, namespace, labels, annotations and finalizers. */
  readonly metadata: {
    /** The Application's name. */
    readonly name: string;
    /** The labels that RollingSync steps select by. */
    readonly labels?: Readonly<Record<string, string>>;
    readonly [field: string]: unknown;
  };
  /** The rendered template's `spec`, with Argo CD's field names. */
  readonly spec: Readonly<Record<string, unknown>>;
  readonly [field: string]: unknown;
}

/** One ApplicationSet. It has exactly one of `applications`, `error` and `unknown`. */
export interface ExpandedApplicationSet {
  /** The set's name. */
  readonly name: string;
  /** Its namespace. */
  readonly namespace?: string;
  /** The file that declares it. */
  readonly file: string;
  /** Sorted by name. */
  readonly applications?: readonly GeneratedApplication[];
  /** What waves takes for granted about it. */
  readonly assumptions?: readonly string[];
  /** Why the controller would generate nothing. It starts with the position of the cause. */
  readonly error?: string;
  /** Why the Applications cannot be known offline. */
  readonly unknown?: string;
  /** What would let waves know them. */
  readonly remedy?: string;
}

/** What `waves expand --format json` prints. */
export interface ExpandResult {
  /** Sorted by name. */
  readonly applicationSets: readonly ExpandedApplicationSet[];
}

/** One thing that a target waits for, or that waits for it. */
export interface WhyLink {
  /** What it is. */
  readonly message: string;
  /** The targets that it is about. */
  readonly names: readonly string[];
  /** Where the wait is written. */
  readonly at: Position;
  /** For a cause in the live status: when it began, such as `2027-01-05T09:30:00Z`. */
  readonly since?: string;
  /** The command to run next. */
  readonly next?: string;
}

/** What one target or unit waits for. */
export interface WhyExplanation {
  /** The target or unit, and the step that it is in. */
  readonly subject: string;
  /** The kind of the unit. Only with live status can it be an `Application` that is in no other unit. */
  readonly kind: UnitKind | 'Application';
  /** The name of the unit. */
  readonly rollout: string;
  /** Where the subject is declared. */
  readonly at: Position;
  /** Outermost and earliest first. */
  readonly waitsFor: readonly WhyLink[];
  /** What waits for the subject, nearest first. */
  readonly awaitedBy: readonly WhyLink[];
  /** What its resources need from other targets, and what other targets need from it, where no `dependsOn` says so. */
  readonly inferred?: readonly WhyLink[];
  /** With live status: the target's own state. */
  readonly state?: string;
  /** With live status: what holds the subject now. */
  readonly blockedBy?: readonly WhyLink[];
}

/** What `waves why --format json` prints. */
export interface WhyResult {
  /** The name that was asked for. */
  readonly name: string;
  /** One for each target or unit with that name. */
  readonly explanations: readonly WhyExplanation[];
}

/** A target that a change deletes. */
export interface DiffDeletion {
  /** The target's name. */
  readonly name: string;
  /** Whether its running resources are deleted with it. */
  readonly cascades: boolean;
  /** What deploys the same thing to the same place afterwards. */
  readonly replacedBy?: string;
  /** The kind and name of the unit that has a target with the same name afterwards. */
  readonly movedTo?: string;
  /** Why it cascades, although it looks protected. */
  readonly reason?: string;
}

/** One edited field. */
export interface DiffField {
  /** Such as `spec.source.targetRevision`. */
  readonly path: string;
  /** The old value as text. It is absent if the field is new. */
  readonly before?: string;
  /** The new value as text. It is absent if the field is removed. */
  readonly after?: string;
  /** The targets that have this edit. */
  readonly targets: readonly string[];
  /** Their values differ, and those given are the first target's. */
  readonly varies?: boolean;
}

/** Targets that go from one step to another. */
export interface DiffMove {
  /** Their names. */
  readonly targets: readonly string[];
  /** The step that they were in. */
  readonly from: string;
  /** The step that they are in afterwards. */
  readonly to: string;
  /** What causes the move. */
  readonly why: string;
}

/** A step, a gate or a limit that is added, removed or changed. */
export interface DiffControl {
  /** Which one it is. */
  readonly what: string;
  /** Its old setting in words. It is absent if it is added. */
  readonly before?: string;
  /** Its new setting in words. It is absent if it is removed. */
  readonly after?: string;
}

/** A dependency that is added or removed. */
export interface DiffEdge {
  /** What waits. */
  readonly dependent: string;
  /** What it waits for. */
  readonly dependency: string;
  /** False if the dependency is removed. */
  readonly added: boolean;
}

/** One step in which the change itself rolls out. */
export interface DiffStep {
  /** The step's name. */
  readonly step: string;
  /** Those of its targets that the change touches. */
  readonly targets: readonly string[];
  /** How fast it goes, in words. */
  readonly pace: string;
}

/** An image, a chart or a repository that goes from one version to another. */
export interface DiffVersion {
  /** A `revision` is a branch, tag or commit of a Git repository. */
  readonly type: 'image' | 'chart' | 'revision';
  /** The name of the image, chart or repository. For a chart that was not rendered, an image is named by its key in the values. */
  readonly name: string;
  /** The old version. It includes the old name of an image if that changes too. */
  readonly before: string;
  /** The new version. */
  readonly after: string;
  /** The targets that get it. */
  readonly targets: readonly string[];
  /** The steps in which they get it. */
  readonly order: readonly DiffStep[];
}

/** What a change does at the gates of a bundle. */
export interface DiffGate {
  /** The clusters that get a new version without any further approval. */
  readonly updated: readonly string[];
  /** The clusters that get it only after an approval. */
  readonly waiting: readonly string[];
  /** The step at which those wait. */
  readonly waitsAt?: string;
  /** The digest that this step needs. */
  readonly digest?: string;
  /** The steps that the change approves. */
  readonly approved: readonly string[];
  /** The clusters that those approvals let through. */
  readonly released: readonly string[];
  /** The new charts and images that those clusters get, in words. If their old release is not known, it lists all. */
  readonly versions: readonly string[];
  /** The change is both a release and its approval. */
  readonly approvedAtOnce: boolean;
}

/** A resource, and the targets in which the same thing happens to it. */
export interface DiffResource {
  /** Its kind, such as `Deployment`. */
  readonly kind: string;
  /** Its name. If only a hash at its end changes, it is the name without that hash. */
  readonly name: string;
  /** The namespace that it runs in. */
  readonly namespace?: string;
  /** `left` means that it is gone from Git, and keeps running. */
  readonly change: 'created' | 'changed' | 'pruned' | 'left';
  /** The names of the Applications, or `BUNDLE/CLUSTER`. */
  readonly targets: readonly string[];
  /** The root above those, if another root has targets with the same names. */
  readonly root?: string;
  /** The namespace of their unit, if only that tells it from another unit in the same root. */
  readonly targetNamespace?: string;
  /** Why it is left, why it is deleted although it looks protected, or why an edit is not applied. */
  readonly reason?: string;
  /** It runs pods or holds data, and it is deleted or may be. */
  readonly loss?: boolean;
  /** Its pods restart, because a checksum or the hashed name of a ConfigMap or Secret changes. */
  readonly restarts?: boolean;
  /** Set if other targets on the same clusters have it afterwards. */
  readonly move?: {
    /** The targets that had it. */
    readonly from: readonly string[];
    /** The targets that have it now. */
    readonly to: readonly string[];
    /** Whether the old targets delete it: never, only if they act before the new ones, or in any case. */
    readonly risk: 'none' | 'race' | 'deleted';
    /** How to move it without that risk. */
    readonly fix?: string;
  };
  /** The edits. */
  readonly fields: readonly DiffField[];
}

/** What a change does to one unit and its targets. */
export interface DiffChange {
  /** A root counts as an `Application`. */
  readonly kind: 'Application' | 'ApplicationSet' | 'AppProject' | 'FleetBundle' | 'GitRepo' | 'Rollout' | 'Schedule';
  /** The name of the object or bundle. */
  readonly name: string;
  /** Its namespace, or a bundle's workspace. */
  readonly namespace?: string;
  /** The file that declares it. */
  readonly file: string;
  /** The root above it, if another root has targets with the same names. */
  readonly root?: string;
  /** What happens to the unit in Git. `deleted` and `abandoned` say what happens to its targets. */
  readonly status: 'created' | 'deleted' | 'changed';
  /** Why its targets cannot be listed. The name in its template then stands for all of them. */
  readonly unknown?: string;
  /** The new targets. */
  readonly created: readonly string[];
  /** The targets that the controller deletes. */
  readonly deleted: readonly DiffDeletion[];
  /** Targets that it no longer lists, and that keep running: its policy says so, or nothing prunes the unit. */
  readonly abandoned: readonly string[];
  /** The targets that stay and are edited. */
  readonly changed: readonly string[];
  /** The edits. */
  readonly fields: readonly DiffField[];
  /** The targets that go to another step. */
  readonly moves: readonly DiffMove[];
  /** The changes to its steps, gates and limits. */
  readonly controls: readonly DiffControl[];
  /** The changes to its dependencies. */
  readonly edges: readonly DiffEdge[];
  /** How far a bad release gets, where that is known. */
  readonly blastRadius?: {
    /** For this change. `total` counts only the targets that it changes. */
    readonly change?: Pick<BlastRadius, 'update' | 'inRace' | 'total'>;
    /** For a release to every target, before the change. */
    readonly before?: BlastRadius;
    /** For such a release after it. */
    readonly after?: BlastRadius;
  };
  /** The steps in which this change rolls out. */
  readonly order: readonly DiffStep[];
  /** The new images, charts and revisions of its targets. */
  readonly versions: readonly DiffVersion[];
  /** In a set with releases, the targets that get another one. */
  readonly promotions?: readonly ReleasePromotion[];
  /** In a set with releases, the sources that this change edits and gives to no target. */
  readonly declared?: readonly ReleaseDeclaration[];
  /** Set for a bundle with a gate, if the change is a release or an approval. */
  readonly gate?: DiffGate;
}

/** A shared strategy whose edit reaches several units. */
export interface DiffSharedStrategy {
  /** Its construct path. */
  readonly strategy: string;
  /** The names of the units. */
  readonly rollouts: readonly string[];
}

/** What `waves diff --format json` prints. */
export interface DiffResult {
  /** `unknown` means that nothing changed in what could be compared, and that something could not be compared. */
  readonly verdict: 'deletes' | 'may-delete' | 'changes' | 'unknown' | 'none';
  /** One for each unit that differs. */
  readonly changes: readonly DiffChange[];
  /** The resources that differ, sorted by kind, name and namespace. */
  readonly resources: readonly DiffResource[];
  /** The edits to `versions`, `disposable` and `ignore` in waves.yaml. */
  readonly settings: readonly Pick<DiffField, 'path' | 'before' | 'after'>[];
  /** The edited strategies that several units share. */
  readonly sharedStrategies: readonly DiffSharedStrategy[];
  /** What could not be compared, and why. */
  readonly unknown: readonly string[];
  /** The findings of the `change/*` rules, and the lint findings that the old side does not have. */
  readonly findings: readonly Finding[];
}

/** Where one Helm value comes from. A list counts as one value. */
export interface ValueOrigin {
  /** The keys that lead to the value. */
  readonly path: readonly string[];
  /** The file or the field that sets it. */
  readonly source: string;
  /** Where it is written, if that is in this repository. */
  readonly at?: Position;
}

/** The merged values of one Helm release. */
export interface ReleaseValues {
  /** The name of the release. */
  readonly release: string;
  /** The defaults of the chart, with everything that the target sets. The defaults of subcharts are not included. */
  readonly values: Readonly<Record<string, unknown>>;
  /** One entry for each value. */
  readonly origins: readonly ValueOrigin[];
  /** Why the release may have more values than these. */
  readonly unknown?: string;
}

/** What one Application, or one bundle on one cluster, deploys. */
export interface RenderedTarget {
  /** The name of the Application, or `BUNDLE/CLUSTER`. If the targets of a unit are not known, it is the unit's name. */
  readonly name: string;
  /** The cluster that it deploys to, if that is known. */
  readonly cluster?: string;
  /** The file that declares it. */
  readonly file: string;
  /** If a chart or kustomization makes its Application or set: the name of the target that renders that. */
  readonly madeBy?: string;
  /** Its Kubernetes objects, sorted by kind, name and namespace. Absent with `error`, `unknown` or `releases`. */
  readonly resources?: readonly Readonly<Record<string, unknown>>[];
  /** If values were asked for: those of each of its charts. */
  readonly releases?: readonly ReleaseValues[];
  /** What waves assumed in order to render it. */
  readonly assumptions?: readonly string[];
  /** Why its controller cannot render it: one line for each cause, which starts with a position. */
  readonly error?: string;
  /** Why waves cannot render it. */
  readonly unknown?: string;
  /** What would let waves render it. */
  readonly remedy?: string;
}

/** What `waves render --format json` prints. */
export interface RenderResult {
  /** Sorted by name. */
  readonly targets: readonly RenderedTarget[];
}
