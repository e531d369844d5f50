// Writes docs/api.md from the doc comments of the public API.

const INTRODUCTION = `<!-- Written by \`npm run generate\` from the doc comments in the source. Do not edit. -->

# API reference

This page lists everything that \`cdk8s-waves\` exports. The library is for TypeScript and JavaScript.
[How the constructs behave](constructs.md) explains how the props work together.

A name such as \`retry.limit\` is a field inside the prop \`retry\`, or inside each item if that prop is a list. "Since" gives
the first release of Argo CD, Argo Rollouts or Fleet that has the field.`;

const code = (text) => (text.includes('`') ? `\`\` ${text} \`\`` : `\`${text}\``);
const linkTo = (name, text = name) => `[${code(text)}](#${name.toLowerCase()})`;
const cell = (text) => text.replaceAll('\n\n', ' ').replaceAll('|', '\\|');

function typeText(parts) {
  return parts.map(({ text, link }) => (link ? linkTo(link, text) : code(text))).join(' or ');
}

function table(header, rows) {
  return [header, header.map(() => '---'), ...rows].map((row) => `| ${row.map(cell).join(' | ')} |`).join('\n');
}

function descriptionOf({ doc, since }) {
  return since ? `${doc} Since ${since.replace(/\.0$/, '')}.` : doc;
}

function propsTable({ props, isInput }) {
  if (props.length === 0) return [];
  if (!isInput) {
    const nameOf = ({ name, isOptional }) => code(isOptional ? `${name}?` : name);
    const rows = props.map((prop) => [nameOf(prop), typeText(prop.type), descriptionOf(prop)]);
    return [table(['property', 'type', 'meaning'], rows)];
  }
  const defaultOf = (prop) => (prop.isOptional ? (prop.default ?? '') : '**required**');
  const rows = props.map((prop) => [code(prop.name), typeText(prop.type), descriptionOf(prop), defaultOf(prop)]);
  return [table(['prop', 'type', 'meaning', 'default'], rows)];
}

function callableText({ signature, doc, links }, owner) {
  const others = links.filter((name) => name !== owner).map((name) => linkTo(name));
  const see = others.length > 0 ? `See ${others.join(', ')}.` : '';
  return [`**${code(signature)}**`, doc, see].filter(Boolean).join('\n\n');
}

function entryText(entry, heading = '###') {
  const { kind, name, doc, base, definition, callables } = entry;
  const parts = [`${heading} ${name}`];
  if (kind !== 'function') parts.push(base ? `${doc} It extends ${code(base)}.` : doc);
  if (definition) parts.push(`Type: ${typeText(definition)}`);
  parts.push(...callables.map((callable) => callableText(callable, name)), ...propsTable(entry));
  return parts.filter(Boolean).join('\n\n');
}

function section(title, introduction, entries, toText = entryText) {
  const index = entries.map(({ name }) => linkTo(name)).join(', ');
  return [`## ${title}`, ...introduction, index, ...entries.map((entry) => toText(entry))].join('\n\n');
}

export function apiPage(entries) {
  const ofKind = (kind) => entries.filter((entry) => entry.kind === kind);
  const propsOf = (owner) => entries.find(({ name }) => name === `${owner.name}Props`);
  const classes = ofKind('class');
  const classProps = new Set(classes.map(propsOf));
  const types = ofKind('type').filter((entry) => !classProps.has(entry));
  const classText = (entry) => {
    const props = propsOf(entry);
    return props ? `${entryText(entry)}\n\n${entryText(props, '####')}` : entryText(entry);
  };
  const howToName =
    "These types are not exported. To name one, go through a prop, as in `ApplicationSource['directory']`.";
  const exportedTypes = types.filter(({ isExported }) => isExported);
  const nestedTypes = types.filter(({ isExported }) => !isExported);
  const sections = [
    INTRODUCTION,
    section('Classes', [], classes, classText),
    section('Functions', [], ofKind('function')),
    section('Types', [], exportedTypes),
    section('Nested types', [howToName], nestedTypes),
  ];
  return ['docs/api.md', `${sections.join('\n\n')}\n`];
}
