import { writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { ApiObject, App, type AppProps } from 'cdk8s';
import { at } from '../src/base/position';
import { quote } from '../src/base/text';
import { joinPath } from '../src/base/tree';
import { type Complain, hasErrors } from '../src/model/finding';
import { checkKeys } from '../src/model/strategy';
import { gateLines } from '../src/output/synth-text';
import { linesText } from '../src/output/terminal';
import { currentRequest, sendReply } from '../src/synth/handover';
import type { Destination } from '../src/synth/output-folder';
import { swapIn } from '../src/synth/swap';
import { Declaration, refuse } from './internal/declaration';
import { Pass, whileCompiling } from './internal/pass';
import { HOME, type Home } from './internal/roles';
import { destinationFor } from './internal/surroundings';
import { failureText, guardApp, reportText, stageApp } from './internal/synthesize';
import { FailedCheck } from './internal/uncaught-errors';

export interface GitOpsAppProps extends AppProps {
  /** The repository that the output is committed to. An `AppOfApps` or a `FleetRepo` needs it. */
  readonly repoURL?: string;
  /**
   * The output folder in that repository. It is an error if the output really goes elsewhere.
   * @default where the output folder is in this checkout
   */
  readonly path?: string;
  /**
   * The branch that roots and GitRepos follow.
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

function checkPath({ declaration, path }: Home, { output, folder, inGit }: Destination, complain: Complain): void {
  // Without Git the repository's root is a guess, so it is enough that the path is a tail of the real one.
  if (folder === undefined || folder === path || (!inGit && output.replaceAll('\\', '/').endsWith(`/${path}`))) return;
  complain({
    rule: 'synth/invalid',
    site: at(declaration),
    message: `path is ${quote(path)}, but the output goes to ${quote(folder)}`,
    consequence: 'Roots and GitRepos would point at a folder that does not hold their manifests.',
    fix: `set path to ${quote(folder)}, leave it out, or change the output folder`,
  });
}

let synthesized: GitOpsApp | undefined;

/** A cdk8s `App` that also writes folders and fleet.yaml files, and checks everything before it writes anything. */
export class GitOpsApp extends App {
  readonly #props: GitOpsAppProps;
  readonly #home: Home;

  constructor(props: GitOpsAppProps = {}) {
    super(props);
    this.#props = { ...props };
    const { folder, output } = destinationFor(this.outdir);
    const path = joinPath(props.path ?? folder ?? basename(output));
    this.#home = HOME.set(this, {
      declaration: new Declaration('GitOpsApp'),
      repoURL: props.repoURL,
      branch: props.branch,
      path,
    });
    guardApp(this);
  }

  /** Throws one report of all errors, and then leaves the output folder as it was. */
  override synth(): void {
    const request = currentRequest();
    const { declaration } = this.#home;
    if (request && (synthesized ?? this) !== this)
      refuse(
        declaration,
        'is the second app of this program, and `waves synth` writes one; give each its own cdk8s.yaml',
      );
    synthesized = request && this;
    Pass.invalidate(this);
    const pass = Pass.of(this);
    checkKeys(this.#props, KEYS, 'GitOpsApp', at(declaration), pass.complain);
    if (this.#props.path !== undefined) checkPath(this.#home, destinationFor(this.outdir), pass.complain);
    for (const { node } of pass.constructs()) {
      for (const error of whileCompiling(this, () => node.validate()))
        pass.complain({
          rule: 'synth/invalid',
          site: at(declaration),
          message: `[${node.path}] ${error}`,
          consequence: "That construct's own validation failed.",
          fix: 'correct that construct',
        });
    }
    const staged = stageApp(pass);
    if (request) sendReply(request, { staged });
    if (hasErrors(staged.findings)) throw new FailedCheck(failureText(staged.findings));
    if (request) return;
    swapIn(staged);
    process.stderr.write(reportText(staged.findings) + linesText(gateLines(staged.gates)));
    if (this.#props.recordConstructMetadata ?? process.env.CDK8S_RECORD_CONSTRUCT_METADATA === 'true')
      this.#writeConstructPaths(pass);
  }

  /** For cdk8s's validation plugins. */
  #writeConstructPaths(pass: Pass): void {
    const objects = pass.constructs().filter((construct): construct is ApiObject => ApiObject.isApiObject(construct));
    const resources = Object.fromEntries(objects.map(({ name, node }) => [name, { path: node.path }]));
    writeFileSync(join(this.outdir, 'construct-metadata.json'), JSON.stringify({ version: '1.0.0', resources }));
  }
}
