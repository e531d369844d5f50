#!/usr/bin/env node
import { Command, CommanderError, Option } from 'commander';
import { maskCredentials } from '../base/credentials';
import { InputError } from '../base/errors';
import { messageOf } from '../base/text';
import { showProgress } from '../output/progress';
import { collect, sharedOptions, wholeNumber } from './options';

const program = new Command('waves')
  .description('Compile rollout strategies into Argo CD, Argo Rollouts and Fleet manifests, and see what they will do.')
  .version(require('cdk8s-waves/package.json').version)
  .showHelpAfterError('(run with --help for usage)')
  .configureOutput({ outputError: (text, write) => write(maskCredentials(text)) })
  .exitOverride();

/** Declares a command. Its file is loaded only when it runs, and its `run` returns the exit code. */
function command(usage: string, description: string, formats?: string[]): Command {
  const declared = program.command(usage).description(description);
  for (const option of formats ? sharedOptions(...formats) : []) declared.addOption(option);
  return declared.action((...values: unknown[]) => {
    process.exitCode = require(`./${declared.name()}`).run(...values);
  });
}

/** A command that reads a repository. */
function reader(usage: string, description: string, formats: string[]): Command {
  return command(usage, description, formats)
    .argument('[path...]', 'the files and folders to report on; the whole repository is read all the same')
    .option('--only <glob>', 'only the objects with such a name (repeats)', collect)
    .option('--render', 'run kustomize and helm from PATH, and read what they give')
    .option('--stdin-filename <path>', 'the name of what the path - reads from stdin');
}

command('init', 'scaffold a project that synthesizes at once').argument('[folder]', 'where to put it', '.');

command('synth', 'run the app in cdk8s.yaml, check its output, then swap that in', ['text', 'json'])
  .option('--check', 'write nothing, and exit 1 if the committed output differs')
  .option('--from <dir>', 'compile this folder of YAML in place of the app')
  .option('--output <dir>', 'the output folder (default: `output` in cdk8s.yaml, else dist)');

reader('lint', 'check Argo CD, Argo Rollouts and Fleet manifests', ['text', 'json', 'sarif', 'github'])
  .option('--max-warnings <count>', 'exit 1 on more warnings than this', wholeNumber)
  .option('--baseline <file>', 'the file of accepted findings (default: waves-baseline.json)')
  .option('--update-baseline', 'accept every present error and warning')
  .option('--prune-baseline', 'drop the entries whose findings are gone');

command('explain', "show a rule's page, or list the rules")
  .argument('[rule]', 'such as fleet/ungated-partition')
  .addOption(new Option('--format <format>', 'what to print').choices(['text', 'json']).default('text'));

reader('expand', 'list the Applications that ApplicationSets generate', ['text', 'yaml', 'json']);

reader('plan', 'show the steps, members and limits of each rollout, and how far a bad release gets', ['text', 'json']);

reader('simulate', 'play each rollout round by round', ['text', 'json'])
  .option('--fail <glob>', 'targets on which the release fails; ROLLOUT/TARGET picks one rollout (repeats)', collect)
  .option('--offline <glob>', 'targets that never apply the release (repeats)', collect)
  .option('--approve <step>', 'gates that a person passes: a step, ROLLOUT/STEP or a glob (repeats)', collect)
  .option('--first-install', 'no target exists yet');

reader('why <name>', 'say what an Application, a bundle or a cluster waits for', ['text', 'json']).option(
  '--status <file>',
  'what `kubectl get applications,applicationsets,bundledeployments -A -o yaml` prints; - reads stdin',
);

reader('graph', 'draw the order of everything', ['mermaid', 'dot', 'json']);

command('diff', 'say what a change does to the rollouts', ['text', 'markdown', 'json'])
  .argument('[path...]', 'two folders, OLD and NEW; or with --base, the files and folders to report on')
  .option('--base <ref>', 'compare the work tree with its merge base with this branch, tag or commit')
  .option('--fail-on-deletion', 'exit 1 if running resources are deleted, or may be')
  .option('--only <glob>', 'only the objects with such a name (repeats)', collect)
  .option('--render', 'run kustomize and helm from PATH in both folders');
reader('report', 'write one HTML page to explore the rollouts offline', ['text', 'json']).option(
  '--output <file>',
  'the page',
  'waves-report.html',
);

reader('import', 'write existing manifests as constructs', ['text', 'json']).option(
  '--output <file>',
  'a new file for the TypeScript (default: stdout)',
);

// A reader that has seen enough, such as `head`, is no error.
process.stdout.on('error', (error: NodeJS.ErrnoException) =>
  process.exit(error.code === 'EPIPE' ? process.exitCode : 2),
);

try {
  showProgress();
  program.parse();
} catch (error) {
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
  if (error instanceof InputError || (error as NodeJS.ErrnoException).syscall)
    console.error(`waves: ${maskCredentials(messageOf(error))}`);
  else if (process.env.WAVES_DEBUG) console.error(error);
  else if (!(error instanceof CommanderError))
    console.error(`waves: internal error: ${messageOf(error)}\nPlease report it, with what WAVES_DEBUG=1 prints.`);
}
