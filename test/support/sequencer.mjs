import { BaseSequencer } from 'vitest/node';

const isEndToEnd = ({ moduleId }) => moduleId.includes('/test/end-to-end/');

/**
 * Starts the end-to-end tests first. Vitest starts with the largest files, but some of these are small and take
 * minutes. If one of them came last, the other worker would have nothing to do.
 */
export default class EndToEndFirst extends BaseSequencer {
  async sort(files) {
    const sorted = await super.sort(files);
    return [...sorted.filter(isEndToEnd), ...sorted.filter((file) => !isEndToEnd(file))];
  }
}
