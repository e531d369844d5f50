import { watchProgress } from '../base/progress';

const QUIET_SECONDS = 2;
const REFRESH_SECONDS = 0.1;
const CLEAR_LINE = '\r\u001b[K';

/** Keeps one line of progress on a terminal, once the process has run for a while. */
export function showProgress(): void {
  if (!process.stderr.isTTY || process.env.TERM === 'dumb') return;
  let nextRefresh = QUIET_SECONDS;
  let isShown = false;
  watchProgress((state) => {
    if (state && process.uptime() >= nextRefresh) {
      nextRefresh = process.uptime() + REFRESH_SECONDS;
      isShown = true;
      process.stderr.write(`${CLEAR_LINE}${state.label} ${state.done + 1} of ${state.total}`);
    } else if (!state && isShown) {
      isShown = false;
      process.stderr.write(CLEAR_LINE);
    }
  });
}
