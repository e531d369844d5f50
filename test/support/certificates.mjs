/**
 * Node.js reads the extra certificates each time it starts, which takes longer than the rest of its start. Only the
 * tests that install packages need them, and `USER_ENVIRONMENT` in cli.ts gives them back.
 */
export default function setup() {
  process.env.SAVED_EXTRA_CA_CERTS = process.env.NODE_EXTRA_CA_CERTS ?? '';
  delete process.env.NODE_EXTRA_CA_CERTS;
}
