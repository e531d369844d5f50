import { Construct } from 'constructs';
import { at } from '../src/base/position';
import { checkKeys } from '../src/model/check-keys';
import { addCheck, warningReporter } from './internal/checks';
import { checkedId, Declaration } from './internal/declaration';
import { OUTPUT_LOCATION, SOURCE } from './internal/roles';

/** The props of a `YamlSource`. */
export interface YamlSourceProps {
  /** The folder to compile, relative to the current folder. */
  readonly directory: string;
}

/** Compiles a folder of YAML, as `waves synth --from` does, into the app's output at the same relative paths. */
export class YamlSource extends Construct {
  constructor(scope: Construct, id: string, props: YamlSourceProps) {
    super(scope, checkedId('YamlSource', id));
    const declaration = new Declaration(`YamlSource ${id}`);
    if (!OUTPUT_LOCATION.of(this.node.root)) {
      throw declaration.error(
        'writes files of its own, which a stock App cannot; create the app with `new GitOpsApp()`',
      );
    }
    const given = { ...props };
    if (typeof given.directory !== 'string') throw declaration.error('needs the path of a folder as its `directory`');
    SOURCE.set(this, { declaration, directory: given.directory });
    addCheck(this, (pass) =>
      checkKeys(given, ['directory'], declaration.subject, at(declaration), warningReporter(pass)),
    );
  }
}
