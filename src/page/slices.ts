/** How long the page may compute before it lets the browser draw and take input, in milliseconds. */
const SLICE = 25;

/** Does long work bit by bit. `element` is marked as busy until the work ends, or other work replaces it. */
export class SlicedWork {
  private timer?: ReturnType<typeof setTimeout>;

  constructor(private readonly element: Element) {}

  stop(): void {
    clearTimeout(this.timer);
    this.element.removeAttribute('aria-busy');
  }

  /** The work may pause wherever `steps` yields. */
  start(steps: Iterator<unknown>): void {
    this.stop();
    const end = performance.now() + SLICE;
    while (performance.now() < end) if (steps.next().done) return;
    this.element.setAttribute('aria-busy', 'true');
    this.timer = setTimeout(() => this.start(steps));
  }
}
