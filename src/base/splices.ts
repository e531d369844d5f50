// Edits to a text, by offsets.

export interface Span {
  readonly start: number;
  readonly end: number;
}

/** Replaces a span with `text`. */
export interface Splice extends Span {
  readonly text: string;
}

export function insertion(offset: number, text: string): Splice {
  return { start: offset, end: offset, text };
}

export function deletion({ start, end }: Span): Splice {
  return { start, end, text: '' };
}

export function inTextOrder<T extends Span>(spans: readonly T[]): T[] {
  return spans.toSorted((a, b) => a.start - b.start || a.end - b.end);
}

/** A span of `text`, or all of it, after some splices. They must be inside that span, and must not overlap. */
export function spliced(text: string, splices: readonly Splice[], span: Span = { start: 0, end: text.length }): string {
  let result = '';
  let offset = span.start;
  for (const splice of inTextOrder(splices)) {
    result += text.slice(offset, splice.start) + splice.text;
    offset = splice.end;
  }
  return result + text.slice(offset, span.end);
}

/** The same edit to `text`, in which splices that touch are joined, and none replaces its start or end with itself. */
export function smallestSplices(text: string, splices: readonly Splice[]): Splice[] {
  const joined: Splice[] = [];
  for (const splice of inTextOrder(splices)) {
    const last = joined.at(-1);
    if (last?.end === splice.start)
      joined[joined.length - 1] = { ...last, end: splice.end, text: last.text + splice.text };
    else joined.push(splice);
  }
  return joined.map(({ start, end, text: added }) => {
    const before = [...text.slice(start, end)];
    const after = [...added];
    const shortest = Math.min(before.length, after.length);
    let head = 0;
    while (head < shortest && before[head] === after[head]) head++;
    let tail = 0;
    while (head + tail < shortest && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
    return {
      start: start + before.slice(0, head).join('').length,
      end: end - before.slice(before.length - tail).join('').length,
      text: after.slice(head, after.length - tail).join(''),
    };
  });
}
