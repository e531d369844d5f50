import { Construct } from 'constructs';
import { toList } from '../../src/base/data';
import { at } from '../../src/base/position';
import type { Component, ComponentOptions } from '../../src/engines/argocd/lower/component';
import { lowerStack, type StackOptions } from '../../src/engines/argocd/lower/stack';
import type { Dependency } from '../../src/model/cycles';
import { emptyPick, picker } from '../../src/model/dependency-selector';
import type { Complain } from '../../src/model/finding';
import { checkKeys, type RolloutStrategyProps } from '../../src/model/strategy';
import type { DependencySelector, IApplication } from '../dependency';
import { Declaration, refuse } from '../internal/declaration';
import { type Declared, readPick } from '../internal/dependencies';
import { OWN_OPTIONS } from '../internal/own-options';
import { Pass, Role } from '../internal/pass';
import { snapshot } from '../internal/snapshot';
import type { RolloutStrategy } from '../rollout-strategy';
import { type ArgoProps, specProps } from './declare-object';
import { declareSet } from './declare-set';

export interface ApplicationStackProps extends ArgoProps, StackOptions {
  /**
   * Its steps are the stages. No component is in flight on more of a stage's targets than `maxUpdate` allows.
   * A manual stage needs a person for each level that the release changes.
   * @default one stage
   */
  readonly strategy?: RolloutStrategy | RolloutStrategyProps;
}

export interface StackComponentProps extends ComponentOptions {
  /** Components of the same stack that must be healthy first, on every target of the stage. */
  readonly dependsOn?: readonly (StackComponent | DependencySelector)[];
}

export interface StackComponent {
  readonly name: string;
  addDependsOn(...dependencies: (StackComponent | DependencySelector)[]): void;
}

interface Member extends Component {
  readonly labels: ComponentOptions['labels'];
  readonly dependencies: Declared[];
}

/** Marks a component as a reference, which is never copied. */
const COMPONENT = new Role<true>('component');

function edgesOf(members: ReadonlyMap<unknown, Member>, complain: Complain): Dependency<Component>[] {
  const all = [...members.values()];
  const pick = picker(all);
  const targetsOf = (from: Member, declared: Declared): readonly Member[] => {
    const direct = members.get(declared.target);
    if (!direct && 'addDependsOn' in Object(declared.target)) {
      complain({
        rule: 'graph/unordered',
        site: declared.site,
        message: `${from.name} depends on something outside its stack`,
        fix: 'make that a component of the same stack',
      });
      return [];
    }
    const wanted = direct ? undefined : readPick(declared, from.name, complain);
    const found = direct ? [direct] : wanted ? pick(wanted) : [];
    if (wanted && found.length === 0)
      complain(
        emptyPick(
          from.name,
          [wanted],
          Boolean((declared.target as DependencySelector).blockOnEmpty),
          all,
          declared.site,
        ),
      );
    return found;
  };
  return all.flatMap((from) =>
    from.dependencies.flatMap((declared) => targetsOf(from, declared).map((to) => ({ from, to, site: declared.site }))),
  );
}

const KEYS = [
  'clusters',
  'elements',
  'generators',
  'targetName',
  'template',
  'deletionOrder',
  'preserveResourcesOnDeletion',
  'applicationsSync',
];

/** Applications that depend on each other, on many clusters or previews. It is one ApplicationSet, with steps of stage × level. */
export class ApplicationStack extends Construct implements IApplication {
  readonly kind = 'ApplicationSet';
  readonly name: string;
  readonly #members = new Map<StackComponent, Member>();

  constructor(scope: Construct, id: string, given: ApplicationStackProps = {}) {
    super(scope, id);
    const props = snapshot(given);
    this.name = props.name ?? id;
    const { strategy, ...options } = specProps(props);
    const declaration = new Declaration(`ApplicationStack ${this.name}`, props.suppress);
    declareSet(this, props, declaration, (context) => {
      checkKeys(options, KEYS, declaration.subject, context.site, context.complain);
      if (context.verbatim)
        context.complain({
          rule: 'strategy/invalid',
          site: context.site,
          message: `${declaration.subject} has a strategy in Argo CD's own form`,
          fix: 'pass a RolloutStrategy, or { steps: [...] }',
          isFatal: true,
        });
      return lowerStack(options, {
        ...context,
        components: [...this.#members.values()],
        edges: edgesOf(this.#members, context.complain),
        elements: options.elements,
      });
    });
  }

  /** Adds one Application for each target. */
  addComponent(name: string, props: StackComponentProps): StackComponent {
    const { dependsOn = [], ...options } = snapshot(props);
    const declaration = new Declaration(`the component ${name}`, undefined, OWN_OPTIONS.component);
    if ([...this.#members.keys()].some((other) => other.name === name))
      refuse(declaration, `is added to ${this.name} twice`);
    const dependencies: Declared[] = toList(dependsOn).map((target) => ({ target, site: at(declaration) }));
    const component: StackComponent = {
      name,
      addDependsOn: (...targets) => {
        const site = at(new Declaration(declaration.subject));
        for (const target of snapshot(targets)) dependencies.push({ target, site });
        Pass.invalidate(this);
      },
    };
    COMPONENT.set(component, true);
    this.#members.set(component, { name, options, labels: options.labels, site: at(declaration), dependencies });
    Pass.invalidate(this);
    return component;
  }
}
