import { rule as appsetEmptyStep } from './appset/empty-step';
import { rule as fleetEmptyPartition } from './fleet/empty-partition';
import { rule as fleetLimit } from './fleet/limit';
import { rule as graphCycle } from './graph/cycle';
import { rule as graphMissing } from './graph/missing';
import { rule as graphUnordered } from './graph/unordered';
import type { Rule } from './rule';
import { rule as schemaInvalid } from './schema/invalid';
import { rule as schemaUnknownField } from './schema/unknown-field';
import { rule as strategyInvalid } from './strategy/invalid';
import { rule as strategyPromise } from './strategy/promise';
import { rule as strategyUnsupported } from './strategy/unsupported';
import { rule as synthCollision } from './synth/collision';
import { rule as synthInvalid } from './synth/invalid';
import { rule as waveNoWait } from './wave/no-wait';

export const RULES: readonly Rule[] = [
  appsetEmptyStep,
  fleetEmptyPartition,
  fleetLimit,
  graphCycle,
  graphMissing,
  graphUnordered,
  schemaInvalid,
  schemaUnknownField,
  strategyInvalid,
  strategyPromise,
  strategyUnsupported,
  synthCollision,
  synthInvalid,
  waveNoWait,
];

export const RULES_BY_ID: ReadonlyMap<string, Rule> = new Map(RULES.map((rule) => [rule.id, rule]));
