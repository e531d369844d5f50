import { groupBy } from '../../base/data';
import { parentPath } from '../../base/tree';
import type { Document } from '../../kube/manifest';
import { sharesNamespace } from '../../model/inventory';
import type { Repository } from '../../model/repository';
import { ANALYSIS_TEMPLATE, CLUSTER_ANALYSIS_TEMPLATE } from './kinds';
import type { AnalysisReference } from './types/rollout';
import type { Template } from './validate/template';

/** The templates of one analysis, with those that they include. */
export interface UsedTemplates {
  /** Each once, in the controller's order: those of the namespace, and then those of the cluster. */
  readonly templates: readonly Template[];
  /** False if one of them is elsewhere, or may still be patched. */
  readonly isComplete: boolean;
  /** One that includes itself, directly or through others. */
  readonly circular?: Template;
}

/** The analysis templates of a repository, by name. */
export class AnalysisTemplates {
  readonly all: readonly Template[];
  private readonly bySubject: ReadonlyMap<string, Template[]>;

  constructor(private readonly repository: Repository) {
    this.all = [...repository.objects(ANALYSIS_TEMPLATE), ...repository.objects(CLUSTER_ANALYSIS_TEMPLATE)];
    this.bySubject = groupBy(this.all, ({ document }) => document.subject);
  }

  /** The only template of that name in the repository, or else in the Rollout's folder, or else in its file. */
  private find(rollout: Document, { templateName, clusterScope }: AnalysisReference): Template | undefined {
    const kind = clusterScope ? CLUSTER_ANALYSIS_TEMPLATE : ANALYSIS_TEMPLATE;
    const named = (this.bySubject.get(`${kind.name} ${templateName}`) ?? []).filter(
      ({ document }) => clusterScope || sharesNamespace(document.namespace, rollout.namespace),
    );
    const inFolder = named.filter(({ document }) => parentPath(document.file) === parentPath(rollout.file));
    const inFile = inFolder.filter(({ document }) => document.file === rollout.file);
    const [only] = [named, inFolder, inFile].find((candidates) => candidates.length === 1) ?? [];
    return only && !this.repository.isUnfinished(only.document) ? only : undefined;
  }

  usedBy(rollout: Document, references: readonly AnalysisReference[]): UsedTemplates {
    const found = new Set<Template>();
    const open = new Set<Template>();
    let isComplete = true;
    let circular: Template | undefined;
    const visit = (reference: AnalysisReference): void => {
      const template = this.find(rollout, reference);
      if (!template) isComplete = false;
      else if (open.has(template)) circular ??= template;
      else if (!found.has(template)) {
        found.add(template);
        open.add(template);
        for (const inner of template.value.spec.templates ?? []) visit(inner);
        open.delete(template);
      }
    };
    for (const reference of references) visit(reference);
    const ofNamespace = [...found].filter(({ kind }) => kind === ANALYSIS_TEMPLATE);
    const ofCluster = [...found].filter(({ kind }) => kind === CLUSTER_ANALYSIS_TEMPLATE);
    return { templates: [...ofNamespace, ...ofCluster], isComplete, circular };
  }
}
