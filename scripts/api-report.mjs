// The public API as text: what lib/index.ts exports, and every type of ours that those declarations reach.
import { resolve } from 'node:path';
import ts from 'typescript';

const ENTRY = resolve('build/lib/index.d.ts');

const isStatement = (node) => ts.isSourceFile(node.parent ?? node) && !ts.isSourceFile(node);
const statementOf = (declaration) => (ts.isVariableDeclaration(declaration) ? declaration.parent.parent : declaration);

export function apiReport() {
  const program = ts.createProgram([ENTRY], { module: ts.ModuleKind.Node16, types: [] });
  const checker = program.getTypeChecker();
  const declarationsOf = (symbol) =>
    ((symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol).declarations ?? [])
      .map(statementOf)
      .filter((node) => isStatement(node) && node.getSourceFile().fileName.startsWith(resolve('build')));
  const exports = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(ENTRY)));
  const exported = new Set(exports.flatMap(declarationsOf));
  const reached = new Set(exported);
  const visit = (node) => {
    if (node.kind === ts.SyntaxKind.AnyKeyword)
      throw new Error(`the public API has an \`any\`: ${node.parent.getText()}`);
    const symbol = ts.isIdentifier(node) && checker.getSymbolAtLocation(node);
    for (const declaration of symbol ? declarationsOf(symbol) : []) reached.add(declaration);
    ts.forEachChild(node, visit);
  };
  for (const declaration of reached) visit(declaration);
  const printer = ts.createPrinter({ removeComments: true });
  const section = (nodes) =>
    nodes
      .map((node) =>
        printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile()).replace(/^(export )?(declare )?/, ''),
      )
      .sort()
      .join('\n');
  const text = `// Written by \`npm run generate\`. A line that changes or goes may break a program that uses cdk8s-waves.

// Exported
${section([...exported])}

// Reached through those
${section([...reached].filter((node) => !exported.has(node)))}
`;
  return [['docs/api-report.txt', text]];
}
