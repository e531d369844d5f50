// The rules for the public API, and for the formats in schemas/. Each function returns a list of messages.

/** The files that may declare public types. Any other type is internal, and may change at any time. */
const PUBLIC_FILES = [
  /^lib\/(?!internal\/)/,
  /^src\/engines\/\w+\/types(\/|\.ts$)/,
  /^src\/output\/json-v1-(release-)?types\.ts$/,
  /^src\/kube\/types\.ts$/,
  /^src\/base\/(errors|finding)\.ts$/,
];

const hasAny = (text) => /\bany\b/.test(text);

function propFaults(entry, prop, exportedNames) {
  const faults = [];
  if (!prop.doc) faults.push('has no doc comment');
  if (entry.isInput && prop.isOptional && !prop.default) faults.push('is optional, and has no @default');
  if (prop.type.some(({ text }) => hasAny(text))) faults.push('has the type `any`');
  const isDirectProp = entry.isExported && entry.name.endsWith('Props') && !prop.name.includes('.');
  for (const { link } of isDirectProp ? prop.type : []) {
    if (link && !exportedNames.has(link)) faults.push(`has the type ${link}, which lib/index.ts does not export`);
  }
  return faults.map((fault) => `${entry.name}.${prop.name} ${fault}`);
}

function entryFaults(entry, exportedNames) {
  const { name, file, doc, props, callables, definition = [] } = entry;
  const faults = props.flatMap((prop) => propFaults(entry, prop, exportedNames));
  if (!doc) faults.push(`${name} has no doc comment`);
  if (!PUBLIC_FILES.some((pattern) => pattern.test(file))) {
    faults.push(`${name} is internal, but ${entry.reachedFrom} makes it public; declare a public type in lib/`);
  }
  if (definition.some(({ text }) => hasAny(text))) faults.push(`${name} has the type \`any\``);
  for (const { signature, doc, isConstructor } of callables) {
    if (!doc && !isConstructor) faults.push(`${signature} has no doc comment`);
    if (hasAny(signature)) faults.push(`${signature} has the type \`any\``);
  }
  return faults.map((fault) => `${file}: ${fault}`);
}

export function apiFaults(entries) {
  const exportedNames = new Set(entries.filter(({ isExported }) => isExported).map(({ name }) => name));
  return entries.flatMap((entry) => entryFaults(entry, exportedNames));
}

/** `schema` must still have each `@default` in its `default` keyword. `name` is that of its TypeScript type. */
export function schemaFaults(schema, name) {
  const { properties = {}, required = [], definitions = {}, items, additionalProperties } = schema;
  const faults = [];
  for (const [key, property] of Object.entries(properties)) {
    if (!property.description) faults.push(`${name}.${key} has no doc comment`);
    if (!required.includes(key) && !('default' in property))
      faults.push(`${name}.${key} is optional, and has no @default`);
    faults.push(...schemaFaults(property, `${name}.${key}`));
  }
  for (const inner of [items, additionalProperties]) {
    if (typeof inner === 'object') faults.push(...schemaFaults(inner, name));
  }
  for (const [type, definition] of Object.entries(definitions)) faults.push(...schemaFaults(definition, type));
  return faults;
}
