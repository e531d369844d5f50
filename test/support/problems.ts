/** A site in the declaration of an object named `subject`. */
export const siteOf = (subject = 'the object') => ({
  source: { subject, file: 'main.ts', locate: () => ({ file: 'main.ts', line: 1, column: 1 }) },
  path: [],
});

/** Calls `work(site, complain)`, and returns its result with the messages of the problems that it reported. */
export function withMessages(work) {
  const messages = [];
  const result = work(siteOf(), ({ message }) => messages.push(message));
  return { result, messages };
}

export const isIn = (key, ...values) => ({ key, operator: 'In', values });
export const notIn = (key, ...values) => ({ key, operator: 'NotIn', values });
