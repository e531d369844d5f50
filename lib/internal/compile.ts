import type { ApiObject } from 'cdk8s';
import { removeCredentials } from '../../src/base/credentials';
import { defined, type Path, put, unlessEmpty } from '../../src/base/data';
import { at, type Position } from '../../src/base/position';
import { tracked } from '../../src/base/progress';
import { quote } from '../../src/base/text';
import { healthCheckFiles } from '../../src/engines/argocd/health-check';
import { Document } from '../../src/kube/manifest';
import { parseFile } from '../../src/kube/parse-file';
import { findRule, suggestRule } from '../../src/lint/registry';
import type { Intent } from '../../src/model/intent';
import { intentKey } from '../../src/repository/state';
import { GENERATED } from '../../src/synth/output-folder';
import type { Compiled } from '../../src/synth/staging';
import { writeYaml } from '../../src/yaml/write';
import { ROOT } from '../argocd/graph';
import { reportCollisions } from './collisions';
import { inventoryOf, sharedStrategies } from './context';
import { jsonOf, layOut } from './layout';
import { MANIFEST, type ManifestObject } from './manifest-object';
import type { Pass } from './pass';
import { FOLDER, HOME, REMARK } from './roles';

function intentOf(pass: Pass, object: ManifestObject): Intent | undefined {
  const { declaration } = object;
  const { suppress } = declaration;
  for (const [id, reason] of Object.entries(suppress ?? {})) {
    const fault = (message: string, fix: string): void =>
      pass.complain({
        rule: 'synth/invalid',
        site: at(declaration),
        message,
        consequence: 'Nobody could tell what it is for.',
        fix,
      });
    if (!findRule(id))
      fault(
        `${declaration.subject} suppresses ${quote(id)}, which is no rule`,
        `${suggestRule(id)}Use the id in a finding's brackets`,
      );
    else if (typeof reason !== 'string' || reason.trim() === '')
      fault(`${declaration.subject} suppresses ${id} without a reason`, 'say why the finding does not apply');
  }
  return unlessEmpty(defined({ ...object.rendered(pass).intent, suppressions: unlessEmpty(suppress) }));
}

/** Our objects are found at the call that declared them, and the user's own in the generated file. */
function documentsOf(pass: Pass, objects: readonly ApiObject[], path: string, text: string): Document[] {
  return objects.map((object, index) => {
    const own = MANIFEST.of(object);
    const locate = (field: Path, part?: 'key'): Position =>
      own
        ? (own.rendered(pass).originOf?.(field) ?? own.declaration).locate([])
        : (parseFile(path, text).documents[index]?.locate(field, part) ?? { file: path, line: 1, column: 1 });
    return new Document(path, jsonOf(pass, object), locate, own?.declaration.ownOptions);
  });
}

/** Lowers a whole app to files. */
export function compileApp(pass: Pass): Compiled {
  sharedStrategies(pass);
  const placements = layOut(pass);
  for (const remark of pass.all(REMARK)) pass.complain(remark);
  reportCollisions(pass, placements);
  const files = new Map<string, string | Uint8Array>();
  const modes = new Map<string, number>();
  for (const folder of pass.all(FOLDER)) {
    for (const [name, content] of folder.extra?.(pass) ?? []) files.set(`${folder.path}/${name}`, content);
    for (const [name, mode] of folder.modes?.(pass) ?? []) modes.set(`${folder.path}/${name}`, mode);
  }
  const objects: Record<string, Intent> = {};
  for (const { file, objects: members } of tracked('writing file', placements)) {
    files.set(file, GENERATED + writeYaml(...members.map((object) => jsonOf(pass, object))));
    for (const own of members.flatMap((object) => MANIFEST.of(object) ?? [])) {
      const intent = intentOf(pass, own);
      if (intent)
        put(objects, intentKey(new Document(file, jsonOf(pass, own), () => own.declaration.locate()), file), intent);
    }
  }
  const [root] = pass.all(ROOT);
  if (root) for (const [file, text] of healthCheckFiles()) files.set(file, GENERATED + text);
  const home = HOME.of(pass.app);
  const members = new Map(placements.map(({ file, objects }) => [file, objects]));
  return {
    files,
    modes,
    state: defined({
      repoURL: home?.repoURL && removeCredentials(home.repoURL),
      path: home?.path,
      objects: unlessEmpty(objects),
      inventory: inventoryOf(pass),
    }),
    problems: pass.problems,
    documentsOf: (file, path) =>
      members.has(file) ? documentsOf(pass, members.get(file) ?? [], path, String(files.get(file))) : undefined,
  };
}
