import { describe, expect, test } from 'vitest';
import { derivedName, releaseName, releaseOf } from '../../../src/engines/fleet/names';

describe('releaseName', () => {
  test('turns slashes into dashes without adding a hash', () => {
    expect(releaseName('apps/web')).toBe('apps-web');
  });

  test('adds a hash if it changes other characters, so that the names stay distinct', () => {
    expect(releaseName('My_App')).toMatch(/^my-app-[0-9a-f]{8}$/);
    expect(releaseName('My_App')).not.toBe(releaseName('my_app'));
  });

  test('shortens only a name that is longer than 53 characters', () => {
    expect(releaseName('a'.repeat(53))).toBe('a'.repeat(53));
    expect(releaseName('a'.repeat(54))).toMatch(/^a{47}-[0-9a-f]{5}$/);
  });

  test('does not double a dash at the place where it cuts', () => {
    expect(releaseName(`${'a'.repeat(46)}-${'b'.repeat(10)}`)).toMatch(/^a{46}-[0-9a-f]{5}$/);
  });
});

test('releaseOf prefers helm.releaseName, and does not convert it', () => {
  expect(releaseOf('apps/web', { releaseName: 'My_App' })).toBe('My_App');
  expect(releaseOf('apps/web', { releaseName: '' })).toBe('apps-web');
  expect(releaseOf('apps/web', undefined)).toBe('apps-web');
});

test('derivedName joins the GitRepo, the folder and the options file without its extension', () => {
  expect(derivedName('edge', '')).toBe('edge');
  expect(derivedName('edge', 'apps/web/')).toBe('edge-apps-web');
  expect(derivedName('edge', 'apps/web', 'prod.yaml')).toBe('edge-apps-web-prod');
});
