import { type ApiObject, type App, Yaml } from 'cdk8s';
import { type Data, digText, groupBy, isData, sortedBy } from '../src/base/data';
import type { Finding } from '../src/base/finding';
import { type Files, isWithin } from '../src/base/tree';
import { ENGINES } from '../src/engines';
import { parseFile } from '../src/kube/parse-file';
import { hasOwnName } from '../src/model/engine';
import { hasErrors } from '../src/model/finding';
import { findingJson } from '../src/output/json-v1';
import { STATE_FOLDER } from '../src/repository/state';
import { Declaration } from './internal/declaration';
import { inDependencyOrder, jsonOf, layOut } from './internal/layout';
import { Pass, whileCompiling } from './internal/pass';
import { OUTPUT_LOCATION } from './internal/roles';
import { FailedSynth, failureText } from './internal/synth-errors';
import { reportOtherValidations, stageAlone } from './internal/synthesize';

/** One Kubernetes object, or one fleet.yaml, in the output of `synthInMemory`. */
export interface SynthManifest {
  /** The file that contains it, relative to the output folder. */
  readonly file: string;
  /** The object's kind. A fleet.yaml has none. */
  readonly kind?: string;
  /** The name of the object or of the bundle, if it has one. */
  readonly name?: string;
  /** The whole document, parsed. */
  readonly content: Record<string, unknown>;
}

/** What `synthInMemory` returns. */
export interface SynthResult {
  /**
   * The content of each file as UTF-8 text, by its path in the output folder. The files in `.waves/`, which only waves
   * reads, are left out.
   */
  readonly files: Readonly<Record<string, string>>;
  /** The Kubernetes objects and fleet.yaml files among those files, sorted by file. */
  readonly manifests: readonly SynthManifest[];
  /** The warnings and info. An error makes `synthInMemory` throw. */
  readonly findings: readonly Finding[];
}

function inStockOrder(objects: readonly ApiObject[]): ApiObject[] {
  const byChart = groupBy(objects, (object) => object.chart);
  return [...byChart].flatMap(([chart, members]) => (members.length > 1 ? inDependencyOrder(chart, members) : members));
}

/** A stock App writes its files itself: without the header of waves, and in cdk8s's order. */
function stockFiles(pass: Pass): Files {
  const files = new Map<string, string>();
  for (const { file, objects } of whileCompiling(pass.app, () => layOut(pass))) {
    const values = inStockOrder(objects).map((object) => jsonOf(pass, object));
    files.set(file, Yaml.stringify(...values));
  }
  return files;
}

function toManifest(file: string, content: Data): SynthManifest {
  const name = digText(content, 'metadata', 'name') ?? digText(content, 'name');
  return { file, kind: digText(content, 'kind'), name, content };
}

function manifestsIn(file: string, text: string, appExtension: string): SynthManifest[] {
  if (!/\.(ya?ml|json)$/.test(file) && !file.endsWith(appExtension)) return [];
  const needsNoKind = ENGINES.some((engine) => hasOwnName(engine, file));
  const contents = parseFile(file, text).documents.map(({ raw }) => raw);
  const manifests = contents.filter(isData).map((content) => toManifest(file, content));
  return manifests.filter(({ kind }) => needsNoKind || kind !== undefined);
}

function toResult(app: App, files: Files, findings: readonly Finding[]): SynthResult {
  const withoutState = [...files].filter(([file]) => !isWithin(file, STATE_FOLDER));
  const texts = sortedBy(withoutState, ([file]) => file).map(([file, bytes]) => [file, Buffer.from(bytes).toString()]);
  return {
    files: Object.fromEntries(texts),
    manifests: texts.flatMap(([file, text]) => manifestsIn(file, text, app.outputFileExtension)),
    findings,
  };
}

/**
 * Synthesizes a `GitOpsApp` or a cdk8s `App` for a test. It returns the files that `app.synth()` would write, and it
 * writes nothing and prints nothing.
 *
 * It reads waves.yaml and the files that the app names, such as an inventory or a bundle's `directory`. It does not
 * check the app together with the other manifests of the repository, as `app.synth()` does.
 *
 * If there is an error, it throws a `WavesError`, whose `findings` lists everything that was found.
 */
export function synthInMemory(app: App): SynthResult {
  const call = new Declaration('synthInMemory');
  if (!app?.node || app.node.root !== app) throw call.error('takes the app itself: a GitOpsApp or a cdk8s App');
  const location = OUTPUT_LOCATION.of(app);
  Pass.invalidate(app);
  const pass = Pass.of(app);
  try {
    reportOtherValidations(pass, location?.declaration ?? call);
    const { files, findings } = stageAlone(pass);
    if (hasErrors(findings)) throw new FailedSynth(failureText(findings), findings);
    return toResult(app, location ? files : stockFiles(pass), findings.map(findingJson));
  } finally {
    Pass.invalidate(app);
  }
}
