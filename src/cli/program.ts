import { Command, CommanderError, Option } from 'commander';
import { maskCredentials } from '../base/credentials';
import { InputError } from '../base/errors';
import { messageOf } from '../base/text';
import { showProgress } from '../output/progress';
import { collect, formatOption, onlyOnce, onlyOption, sharedOptions, wholeNumber } from './options';

const program = new Command('waves')
  .description('Compile rollout strategies into Argo CD, Argo Rollouts and Fleet manifests, and see what they will do.')
  .addHelpText(
    'after',
    '\nA unit is an object in Git that is rolled out: an ApplicationSet, an Application,\na Fleet bundle or a Rollout. Its targets are the Applications or clusters that\nit updates.',
  )
  .version(require('cdk8s-waves/package.json').version)
  .showHelpAfterError('(run with --help for usage)')
  .configureOutput({ outputError: (text, write) => write(maskCredentials(text)) })
  .exitOverride();

/** Declares a command. Its file is loaded only when it runs, and its `run` returns the exit code. */
function command(usage: string, description: string, formats?: string[]): Command {
  const declared = program.command(usage).description(description);
  for (const option of formats ? sharedOptions(formats) : []) declared.addOption(option);
  return declared.action((...values: unknown[]) => {
    process.exitCode = require(`./${declared.name()}`).run(...values);
  });
}

/** Declares a command that reads a repository. */
function readingCommand(usage: string, description: string, formats: string[]): Command {
  return command(usage, description, formats)
    .argument('[path...]', 'the files and folders to report on, or - for stdin; the whole repository is still read')
    .addOption(onlyOption())
    .option('--stdin-filename <path>', 'the file name to use for the input from stdin');
}

function withStatus(declared: Command): Command {
  return declared
    .option(
      '--status <file>',
      'the live state, from `kubectl get applications,applicationsets,bundledeployments -A -o json`; use - for stdin',
    )
    .option(
      '--max-age <duration>',
      'an Application that Argo CD last looked at longer ago than this is stale (default: 15m)',
    );
}

const NAMES = 'the units, as names, globs or STACK/COMPONENT';
const CLUSTERS = 'a label selector such as region=eu, or names with commas between them';

/** Declares a command that writes releases.yaml, and then runs synth. */
function releaseCommand(name: string, description: string): Command {
  return withStatus(command(name, description, ['text', 'markdown', 'json']))
    .option('--revision <commit>', 'what a branch or a range in the source stands for, where no status shows that')
    .option('--dry-run', 'say what it would do, and write nothing')
    .option('--from <dir>', 'as for synth')
    .option('--output <dir>', 'as for synth');
}

command('init', 'create a project that is ready to synthesize').argument('[folder]', 'the folder for the project', '.');

command('synth', 'run the app in cdk8s.yaml, check the result and write the manifests', ['text', 'json'])
  .option('--check', 'write nothing, and exit 1 if the output folder is out of date')
  .option('--from <dir>', 'compile this folder of YAML instead of running the app')
  .option('--output <dir>', 'the output folder (default: `output` in cdk8s.yaml, or else dist)');

readingCommand('lint', 'check Argo CD, Argo Rollouts and Fleet manifests', ['text', 'json', 'sarif', 'github'])
  .option('--max-warnings <count>', 'exit 1 if there are more warnings than this', wholeNumber)
  .option('--baseline <file>', 'the file of accepted findings (default: waves-baseline.json)')
  .option('--update-baseline', 'write all current errors and warnings to the baseline')
  .option('--prune-baseline', 'remove the entries of the baseline whose findings are gone')
  .option('--fix', 'edit the files to correct the findings that have one right answer, and report the rest')
  .addOption(
    new Option('--fix-dry-run', 'print the patch that --fix would apply, and write nothing').conflicts([
      'fix',
      'updateBaseline',
      'pruneBaseline',
    ]),
  );

command('explain', 'describe a rule, or list all rules')
  .argument('[rule]', 'the id of a rule, such as fleet/ungated-partition')
  .addOption(formatOption(['text', 'json']));

readingCommand('expand', 'list the Applications that each ApplicationSet generates', ['text', 'yaml', 'json']);

readingCommand('render', 'print what each Application and bundle deploys', ['yaml', 'json'])
  .option('--values', 'print the merged Helm values instead, and where each comes from')
  .option('--show-secrets', 'do not hide the data of Secrets, or with --values the values that look like credentials');

command('fetch', 'download the remote charts, bases and repositories that rendering needs', ['text', 'json']).option(
  '--base <ref>',
  'also download what `waves diff --base` needs for this Git ref',
);

readingCommand('plan', 'show the steps, limits and blast radius of each unit', ['text', 'json']);

readingCommand('simulate', 'simulate the rollout of each unit, round by round', ['text', 'json'])
  .option('--fail <glob>', 'the targets on which the release fails, as TARGET or UNIT/TARGET (repeatable)', collect)
  .option('--offline <glob>', 'the targets that never apply the release (repeatable)', collect)
  .option('--approve <step>', 'the gates that a person passes, as STEP, UNIT/STEP or a glob (repeatable)', collect)
  .option('--first-install', 'start with no target installed, instead of simulating an update');

withStatus(readingCommand('why <name>', 'show what an Application, a bundle or a cluster waits for', ['text', 'json']));

withStatus(
  command('status', 'show which release is where, and with --status what is stuck and why', ['text', 'json']),
).argument('[name...]', 'the units to show, as names or globs');

releaseCommand('promote', 'take releases to the next targets and steps, as far as the strategy allows now')
  .argument('[name...]', `${NAMES} (default: all)`)
  .option('--approve <step>', 'pass this gate, for the release that waits there (repeatable)', collect)
  .option('--init', 'record what each step runs today, and change no target')
  .option('--unchecked', 'make one move without a status')
  .option('--all-at-once', 'with --unchecked, give the declared source to every step, past every gate')
  .option('--retry', 'let the declared source go on although it was rolled back');

releaseCommand('rollback', 'return to the previous release at once, and keep the bad one from being promoted again')
  .argument('<name>', 'the unit, or STACK/COMPONENT')
  .option('--step <step>', 'take back only this step');

releaseCommand('hold', 'keep some targets on what they run, and let the rest go on')
  .argument('<name...>', NAMES)
  .requiredOption('--clusters <selector>', CLUSTERS, onlyOnce)
  .requiredOption('--reason <text>', 'why they are held');

releaseCommand('resume', 'end holds')
  .argument('<name...>', NAMES)
  .option('--clusters <selector>', `${CLUSTERS} (default: all that are held)`, onlyOnce);

readingCommand('graph', 'draw the steps of all units and the edges between them', ['mermaid', 'dot', 'json']);

command('diff', 'show what a change does to the targets and their resources', ['text', 'markdown', 'json'])
  .argument('[path...]', 'the two folders to compare, OLD and NEW; with --base, the files and folders to report on')
  .option('--base <ref>', 'compare the working tree with the last commit that it shares with this Git ref')
  .option('--fail-on-deletion', 'exit 1 if the change deletes running resources, or may delete them')
  .option('--fail-on-unknown', 'exit 1 if any part of the change could not be compared')
  .addOption(onlyOption());

withStatus(readingCommand('report', 'write an HTML page on which you can explore the units offline', ['text', 'json']))
  .option('--base <ref>', 'also show the change since the last commit that the working tree shares with this Git ref')
  .option('--output <file>', 'where to write the page', 'waves-report.html');

readingCommand('import', 'turn existing manifests into constructs', ['text', 'json']).option(
  '--output <file>',
  'write the TypeScript to this new file (default: stdout)',
);

// It is not an error if the next program in a pipe, such as `head`, stops reading early.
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
    console.error(
      `waves: internal error: ${messageOf(error)}\nPlease report this. Run it again with WAVES_DEBUG=1 to get the details.`,
    );
}

// The process ends as soon as its output is written. By itself, Node.js would first wait for V8's background work.
const isFlushed = ({ writableLength, errored }: NodeJS.WriteStream): boolean => writableLength === 0 && !errored;
if (isFlushed(process.stdout) && isFlushed(process.stderr)) process.exit();
