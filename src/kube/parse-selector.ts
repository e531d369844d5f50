import { InputError } from '../base/errors';
import { quote } from '../base/text';
import { selectorFaults } from './selector';
import type { LabelSelectorRequirement as Requirement } from './types';

const COMPARISON = /^([^\s=!()]+)\s*(==?|!=)\s*([^\s=!()]*)$/;
const MEMBERSHIP = /^([^\s=!()]+)\s+(in|notin)\s*\(([^()]*)\)$/;
const PRESENCE = /^(!?)\s*([^\s=!()]+)$/;

function parseRequirement(text: string): Requirement | undefined {
  const [, comparedKey, sign, value] = COMPARISON.exec(text) ?? [];
  if (comparedKey) return { key: comparedKey, operator: sign === '!=' ? 'NotIn' : 'In', values: [value] };
  const [, listedKey, word, list] = MEMBERSHIP.exec(text) ?? [];
  if (listedKey)
    return {
      key: listedKey,
      operator: word === 'in' ? 'In' : 'NotIn',
      values: list.split(',').map((item) => item.trim()),
    };
  const [, negation, key] = PRESENCE.exec(text) ?? [];
  return key ? { key, operator: negation ? 'DoesNotExist' : 'Exists' } : undefined;
}

/** Reads a selector in the syntax of `kubectl --selector`. */
export function parseSelector(text: string): Requirement[] {
  // A comma inside brackets separates values, and any other separates requirements.
  return text.split(/,(?![^(]*\))/).map((part) => {
    const requirement = parseRequirement(part.trim());
    const fault = requirement
      ? selectorFaults({ matchExpressions: [requirement] })[0]?.message
      : `${quote(part.trim())} is not a test`;
    if (requirement && !fault) return requirement;
    throw new InputError(
      `${quote(text)} is not a label selector: ${fault}. Write it like env=prod,region!=eu or 'region in (eu,us)'.`,
    );
  });
}
