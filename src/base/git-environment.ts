/** Git sets these when it runs a hook. They point to the repository of the hook, so they are wrong for any other. */
const REPOSITORY_VARIABLES = /^GIT_(DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY)$/;

/** The environment of this process, for running Git in another repository than the current one. */
export function environmentForOtherRepository(): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !REPOSITORY_VARIABLES.test(name)));
}
