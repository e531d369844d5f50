// Makes cdk8s run the checks of waves wherever it validates: in a stock `synth`, `synthYaml` and a Chart's `toJson`.

import type { IConstruct } from 'constructs';
import { cached } from '../../src/base/data';
import { toFindings } from '../../src/lint/findings';
import { type Complain, type Finding, hasErrors } from '../../src/model/finding';
import { currentRequest, sendReply } from '../../src/synth/handover';
import { runChecks } from './context';
import { isCompiling, Pass, Role } from './pass';
import { CHECKS, OUTPUT_LOCATION } from './roles';
import { FailedSynth, failureText, ReportedFailedSynth, reportText } from './synth-errors';
import { otherValidationErrors, stageAlone, stageApp } from './synthesize';

interface Validation {
  /** Whether to compile the app and check its manifests. Otherwise only the arguments of constructs are checked. */
  checksManifests?: boolean;
  /** Keeps the same warnings from being printed twice. */
  lastReport?: string;
}

/** On an app that has the validation of waves. */
const VALIDATION = new Role<Validation>('guard');

function validationOf(construct: IConstruct): Validation {
  const app = construct.node.root;
  const existing = VALIDATION.of(app);
  if (existing) return existing;
  app.node.addValidation({ validate: () => validateApp(app) });
  return VALIDATION.set(app, {});
}

function printOnce(app: IConstruct, findings: readonly Finding[]): void {
  const validation = validationOf(app);
  const report = reportText(findings);
  if (report !== validation.lastReport) process.stderr.write(report);
  validation.lastReport = report;
}

/** A GitOpsApp answers `waves synth` from its own `synth`. A stock App can answer only while cdk8s validates it. */
function checkManifests(pass: Pass): void {
  const request = currentRequest();
  if (request && !OUTPUT_LOCATION.of(pass.app)) {
    const staged = stageApp(pass);
    sendReply(request, { staged, stock: true });
    if (hasErrors(staged.findings)) throw new ReportedFailedSynth(failureText(staged.findings), staged.findings);
    return;
  }
  const { findings } = stageAlone(pass);
  if (hasErrors(findings)) {
    // Throwing stops cdk8s from running the other validations, so their errors are added here.
    const lines = [failureText(findings), ...otherValidationErrors(pass)];
    throw new FailedSynth(lines.join('\n'), findings);
  }
  if (!request) printOnce(pass.app, findings);
}

/** cdk8s validates again for each Chart, so a pass that has no errors is checked only once. */
const checkApp = cached((pass: Pass): void => {
  if (hasManifestChecks(pass.app)) {
    checkManifests(pass);
    return;
  }
  runChecks(pass);
  printOnce(pass.app, toFindings(pass.problems, {}));
});

/** It throws and does not return the errors, because cdk8s would wrap those in a plain Error without findings. */
function validateApp(app: IConstruct): string[] {
  if (isCompiling(app)) return [];
  // The user's own objects do not discard the pass when they are added.
  if (Pass.of(app).constructs().length !== app.node.findAll().length) Pass.invalidate(app);
  checkApp(Pass.of(app));
  return [];
}

/** Makes every run of the app that contains `construct` compile it, and check its manifests. */
export function addManifestChecks(construct: IConstruct): void {
  validationOf(construct).checksManifests = true;
}

export function hasManifestChecks(app: IConstruct): boolean {
  return VALIDATION.of(app)?.checksManifests ?? false;
}

/** Runs `check` in every pass, however the app is run and whether or not anything uses `construct`. */
export function addCheck(construct: IConstruct, check: (pass: Pass) => void): void {
  const checks = CHECKS.of(construct) ?? CHECKS.set(construct, []);
  checks.push(check);
  Pass.invalidate(construct);
  validationOf(construct);
}

/** Reports problems as warnings. It is for wrong arguments that do not reach any manifest. */
export function warningReporter(pass: Pass): Complain {
  return (problem) => pass.report({ ...problem, severity: 'warning', isFatal: false });
}
