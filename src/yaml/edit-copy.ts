// Copies an item of a list as it is written. The copy has no comments, and has an alias where the item has an anchor.
import type { Node, YAMLMap } from 'yaml';
import { deletion, inTextOrder, type Span, type Splice, spliced } from '../base/splices';
import type { Copy } from './edit';
import { addAfter, entryText, scalarText, separatorAt } from './edit-entries';
import { type Entry, type Layout, unsupported } from './layout';
import { yamlLibrary } from './library';

/** A node with its anchor, if it has one. */
function spanWithAnchor(layout: Layout, node: Node): Span {
  const { start, end } = layout.spanOf(node);
  return { start: node.anchor ? layout.syntax.lastIndexOf(`&${node.anchor}`, start) : start, end };
}

function withoutComments(layout: Layout, item: Entry): Splice[] {
  return layout.commentsIn(item).map(({ start, end }) => {
    const isOwnLine = layout.startsLine(start);
    const lineStart = layout.lineStart(start);
    const code = layout.text.slice(lineStart, start).trimEnd();
    return deletion({ start: isOwnLine ? lineStart - 1 : lineStart + code.length, end });
  });
}

function withAliases(layout: Layout, map: YAMLMap): Splice[] {
  const { visit } = yamlLibrary();
  const splices: Splice[] = [];
  visit(map, {
    Node: (_, node) => {
      if (!node.anchor) return undefined;
      const span = spanWithAnchor(layout, node);
      splices.push(
        node === map ? deletion({ ...span, end: layout.spanOf(map).start }) : { ...span, text: `*${node.anchor}` },
      );
      return node === map ? undefined : visit.SKIP;
    },
  });
  return splices;
}

function withFields(layout: Layout, map: YAMLMap, fields: Copy['fields']): Splice[] {
  const entries = layout.entriesOf(map);
  // A new field follows the previous one. Go's reader lets a merge replace the keys above it, so then it goes last.
  const hasMerge = entries.some(({ key }) => String(key) === '<<');
  let previous = entries.at(-1) ?? unsupported();
  return Object.entries(fields).map(([key, value]) => {
    const entry = layout.entryIn(map, key);
    if (entry?.owner !== map)
      return {
        start: previous.end,
        end: previous.end,
        text: separatorAt(layout, previous) + entryText(key, value, previous),
      };
    if (!hasMerge) previous = entry;
    const node = entry.value as Node;
    const span = spanWithAnchor(layout, node);
    const space = span.start === span.end ? ' ' : '';
    return { ...span, text: space + scalarText(value, node) };
  });
}

/** Drops each splice that is inside an earlier one. Of two with the same span, the first in the list stays. */
function outermost(splices: readonly Splice[]): Splice[] {
  const kept: Splice[] = [];
  for (const splice of inTextOrder(splices)) if (splice.start >= (kept.at(-1)?.end ?? 0)) kept.push(splice);
  return kept;
}

export function copyItem(layout: Layout, { path, fields }: Copy): Splice {
  const item = layout.entryAt(path) ?? unsupported();
  const map = layout.mapAt(path);
  if (item.value !== map) {
    const alias = layout.spanOf(item.value);
    const added = Object.entries(fields).map(([key, value]) => entryText(key, value, item));
    const merged = { ...alias, text: `{ <<: ${layout.textOf(alias)}, ${added.join(', ')} }` };
    return addAfter(layout, item, spliced(layout.text, [merged], item));
  }
  const splices = [...withFields(layout, map, fields), ...withAliases(layout, map), ...withoutComments(layout, item)];
  const inside = outermost(splices).filter(({ start }) => start >= item.start);
  return addAfter(layout, item, spliced(layout.text, inside, item));
}
