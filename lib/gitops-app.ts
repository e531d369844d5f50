import { writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { App, type AppProps } from 'cdk8s';
import { at } from '../src/base/position';
import { quote } from '../src/base/text';
import { joinPath } from '../src/base/tree';
import { checkKeys } from '../src/model/check-keys';
import { hasErrors } from '../src/model/finding';
import { gateLines } from '../src/output/synth-text';
import { linesText } from '../src/output/terminal';
import { currentRequest, sendReply } from '../src/synth/handover';
import { withSteadyOutput } from '../src/synth/steady-output';
import { swapIn } from '../src/synth/swap';
import { addCheck, addManifestChecks } from './internal/checks';
import { Declaration } from './internal/declaration';
import { destinationFor } from './internal/environment';
import { apiObjectsOf } from './internal/layout';
import { Pass } from './internal/pass';
import { OUTPUT_LOCATION } from './internal/roles';
import { mapWith, TEXT } from './internal/shapes';
import { FailedSynth, failureText, ReportedFailedSynth, reportText } from './internal/synth-errors';
import { reportOtherValidations, stageApp } from './internal/synthesize';
import { checkTypes, requireTypes } from './internal/type-mistakes';

/** The props of a `GitOpsApp`. It also takes those of a cdk8s `App`, such as `outdir`. */
export interface GitOpsAppProps extends AppProps {
  /**
   * The URL of the repository that the output is committed to.
   * @default none, so the app cannot have an `AppOfApps` or a `FleetRepo`
   */
  readonly repoURL?: string;
  /**
   * The path of the output folder in that repository. It is an error if the output goes to another folder.
   * @default the path of the output folder in this checkout
   */
  readonly path?: string;
  /**
   * The branch that each `AppOfApps` and `FleetRepo` follows.
   * @default `HEAD` for Argo CD and `main` for Fleet
   */
  readonly branch?: string;
}

const KEYS = [
  'repoURL',
  'path',
  'branch',
  'outdir',
  'outputFileExtension',
  'yamlOutputType',
  'recordConstructMetadata',
  'resolvers',
];
const SHAPE = mapWith({ repoURL: TEXT, branch: TEXT });

/** The path of the output folder in this checkout. For a folder outside the checkout it is the folder's name. */
function pathInCheckout(outdir: string): string {
  const { folder, output } = destinationFor(outdir);
  return folder ?? basename(output);
}

/** Reports a `path` prop that is not where the output goes. */
function checkPath(pass: Pass, declaration: Declaration, path: string, outdir: string): void {
  const { output, folder, inGit } = destinationFor(outdir);
  if (folder === undefined || folder === path) return;
  // Without Git the root of the repository is a guess, so it is enough that the real path ends with the given one.
  if (!inGit && output.replaceAll('\\', '/').endsWith(`/${path}`)) return;
  pass.report({
    rule: 'synth/invalid',
    site: at(declaration),
    message: `path is ${quote(path)}, but the output goes to ${quote(folder)}`,
    consequence: 'Roots and GitRepos would point at a folder that does not contain their manifests.',
    fix: `set path to ${quote(folder)}, leave it out, or change the output folder`,
  });
}

/** Writes the file from which cdk8s's validation plugins learn the construct of each object. */
function writeConstructMetadata(pass: Pass, outdir: string): void {
  const entries = apiObjectsOf(pass).map(({ name, node }) => [name, { path: node.path }]);
  const metadata = { version: '1.0.0', resources: Object.fromEntries(entries) };
  writeFileSync(join(outdir, 'construct-metadata.json'), JSON.stringify(metadata));
}

/** The app that has answered `waves synth` in this process. */
let answeringApp: GitOpsApp | undefined;

/** A cdk8s `App` that also writes folders and fleet.yaml files, and checks everything before it writes anything. */
export class GitOpsApp extends App {
  readonly #props: GitOpsAppProps;
  readonly #declaration = new Declaration('GitOpsApp');

  constructor(props: GitOpsAppProps = {}) {
    super(props);
    const given = { ...props };
    this.#props = given;
    const declaration = this.#declaration;
    requireTypes(declaration, { path: given.path ?? undefined }, { path: TEXT });
    checkTypes(this, declaration, given, SHAPE);
    const path = joinPath(given.path ?? pathInCheckout(this.outdir));
    OUTPUT_LOCATION.set(this, { declaration, repoURL: given.repoURL, branch: given.branch, path });
    addManifestChecks(this);
    addCheck(this, (pass) => checkKeys(given, KEYS, 'GitOpsApp', at(declaration), pass.report));
  }

  /**
   * Checks the app, prints any warnings, and replaces the generated files in the output folder.
   * If there is an error, it throws one `WavesError` with all the findings and leaves the folder as it was.
   */
  override synth(): void {
    const request = currentRequest();
    const declaration = this.#declaration;
    if (request) {
      answeringApp ??= this;
      if (answeringApp !== this) {
        throw declaration.error(
          'is the second app of this program, and `waves synth` writes only one; give each its own cdk8s.yaml',
        );
      }
    }
    const { path, recordConstructMetadata = process.env.CDK8S_RECORD_CONSTRUCT_METADATA === 'true' } = this.#props;
    const { pass, staged } = withSteadyOutput(destinationFor(this.outdir).output, () => {
      Pass.invalidate(this);
      const pass = Pass.of(this);
      if (typeof path === 'string') checkPath(pass, declaration, joinPath(path), this.outdir);
      reportOtherValidations(pass, declaration);
      return { pass, staged: stageApp(pass) };
    });
    const { findings } = staged;
    if (request) {
      sendReply(request, { staged });
      if (hasErrors(findings)) throw new ReportedFailedSynth(failureText(findings), findings);
      return;
    }
    if (hasErrors(findings)) throw new FailedSynth(failureText(findings), findings);
    swapIn(staged);
    process.stderr.write(reportText(findings) + linesText(gateLines(staged.gates)));
    if (recordConstructMetadata) writeConstructMetadata(pass, this.outdir);
  }
}
