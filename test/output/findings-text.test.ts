import { describe, expect, test } from 'vitest';
import { json, unwrapped, waves } from '../support/cli';
import { folder } from '../support/files';
import { application } from '../support/manifests';

describe('the text format shortens repeated findings', () => {
  const many = (spec) =>
    folder(Object.fromEntries(Array.from({ length: 40 }, (_, n) => [`a${n + 10}.yaml`, application(`a${n}`, spec)])));
  const occurrences = (text, part) => text.split(part).length - 1;

  test('forty warnings of one rule are shown as three in full, seven single lines and a count', () => {
    const root = many({ syncPolicy: { syncOptions: ['CreateNamspace=true'] } });
    const text = unwrapped(waves(root, 'lint').stdout);
    expect(['consequence:', 'fix:', '[argocd/sync-option]'].map((part) => occurrences(text, part))).toEqual([3, 3, 10]);
    expect(text).toContain('another 30 warnings of argocd/sync-option, in a20.yaml, a21.yaml, a22.yaml and 27 more');
    expect(text).toContain('40 Applications: 40 warnings.');
    expect(json(root, 'lint').findings).toHaveLength(40);
  });

  test('every error gets at least one line', () => {
    const { stdout } = waves(many({ colour: 'blue' }), 'lint');
    expect(['consequence:', '[schema/unknown-field]'].map((part) => occurrences(stdout, part))).toEqual([3, 40]);
  });
});
