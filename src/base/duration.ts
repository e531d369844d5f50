const SECONDS: Record<string, number> = { ns: 1e-9, us: 1e-6, µs: 1e-6, μs: 1e-6, ms: 1e-3, s: 1, m: 60, h: 3600 };
const PART = /(\d+(?:\.\d*)?|\.\d+)(ns|us|µs|μs|ms|s|m|h)/g;

/** The seconds in a Go duration such as `1h30m`. It has no days. */
export function parseDuration(text: string): number | undefined {
  const body = text.replace(/^[-+]/, '');
  if (body !== '0' && (body === '' || body.length > 200 || body.replace(PART, '') !== '')) return undefined;
  return (
    (text.startsWith('-') ? -1 : 1) *
    [...body.matchAll(PART)].reduce((total, [, amount, unit]) => total + Number(amount) * SECONDS[unit], 0)
  );
}

/** Whole seconds as Go prints a duration. */
export function durationText(seconds: number): string {
  const size = Math.abs(seconds);
  return `${seconds < 0 ? '-' : ''}${size >= 3600 ? `${Math.floor(size / 3600)}h` : ''}${size >= 60 ? `${Math.floor(size / 60) % 60}m` : ''}${size % 60}s`;
}
