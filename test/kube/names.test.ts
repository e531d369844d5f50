import { expect, test } from 'vitest';
import { labelKeyFault, labelValueFault, nameFault, namespaceFault, serviceNameFault } from '../../src/kube/names';

test.each([
  ['the name of an object', nameFault, ['web.v1', '1', 'a'.repeat(253)], ['', 'Web', 'web-', 'a..b', 'a'.repeat(254)]],
  ['a namespace', namespaceFault, ['1-web', 'a'.repeat(63)], ['web.v1', 'a'.repeat(64)]],
  ['the name of a Service', serviceNameFault, ['web-1'], ['1-web', 'web.v1']],
  ['a label value', labelValueFault, ['', 'Web_1.x', 'a'.repeat(63)], ['_web', 'a/b', 'a'.repeat(64)]],
  ['a label key', labelKeyFault, ['Env', 'example.com/env'], ['', '/env', 'example.com/', 'Example/env', 'a/b/c']],
])('%s is checked as Kubernetes checks it', (_, faultOf, valid, invalid) => {
  expect([...valid, ...invalid].filter((name) => faultOf(name) !== undefined)).toEqual(invalid);
});
