import { Construct } from 'constructs';
import { Declaration, refuse } from './internal/declaration';
import { Pass } from './internal/pass';
import { HOME, SOURCE } from './internal/roles';

export interface YamlSourceProps {
  /** Relative to the current folder. */
  readonly directory: string;
}

/** Compiles a folder of YAML, as `waves synth --from` does, into the app's output at the same relative paths. */
export class YamlSource extends Construct {
  constructor(scope: Construct, id: string, { directory }: YamlSourceProps) {
    super(scope, id);
    const declaration = new Declaration(`YamlSource ${id}`);
    if (!HOME.of(this.node.root))
      refuse(declaration, 'writes files of its own, which a stock App cannot; create the app with `new GitOpsApp()`');
    SOURCE.set(this, { declaration, directory });
    Pass.invalidate(this);
  }
}
