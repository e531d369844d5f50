/** A Vitest reporter that says why tests were skipped. The reasons come from `needs` in requirements.ts. */
export default class SkippedReporter {
  onInit(vitest) {
    this.logger = vitest.logger;
  }

  onTestRunEnd(modules) {
    for (const module of modules) this.report(module, module.relativeModuleId);
  }

  /** A suite that is skipped as a whole is reported once. */
  report(parent, path) {
    for (const child of parent.children) {
      const name = `${path} > ${child.name}`;
      const { missing } = child.meta();
      if (missing) this.logger.log(`Skipped ${name}\n  because ${missing.join(', and ')}`);
      else if (child.type === 'suite') this.report(child, name);
    }
  }
}
