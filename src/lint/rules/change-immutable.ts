import { groupBy, unique } from '../../base/data';
import { at } from '../../base/position';
import { formatList, pathText } from '../../base/text';
import { changedResource, DEPLOYMENT } from '../../engines/samples';
import { placeText } from '../../model/resource-change';
import type { Rule } from '../../model/rule';

const JOB = `apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
  annotations: { argocd.argoproj.io/hook: PreSync }
spec:
  template:
    spec: { restartPolicy: Never, containers: [{ name: migrate, image: "example/web:1" }] }
`;

export const rule: Rule = {
  id: 'change/immutable',
  severity: 'warning',
  summary: 'an edit that the API server will refuse',
  consequence:
    'The sync or the upgrade fails, and keeps failing until someone deletes the resource or reverts the edit.',
  fix: 'keep the field as it is, or give the resource a new name, which deletes the old one',
  details:
    'Only `waves diff` reports this. It knows the built-in kinds of Kubernetes, and not the rules of a CRD or an admission webhook. A claim may grow, if its storage class allows that. A hook is not reported, and neither is a resource with the sync option `Force=true`, because the controller creates those again.',
  upstream:
    'kubernetes pkg/apis/*/validation, the functions for updates; a test compares the list with a real kube-apiserver',
  examples: () => [changedResource(DEPLOYMENT, 'matchLabels: { app: web }', 'matchLabels: { app: web, team: shop }')],
  nearMisses: () => [
    {
      why: 'The pods of a Deployment get another label, and its selector stays as it is.',
      files: changedResource(DEPLOYMENT, ', team: shop } }', ', team: store } }').files,
    },
    {
      why: 'The template of a Job is fixed, but this Job is a hook, so each sync creates it again.',
      files: changedResource(JOB, 'web:1', 'web:2').files,
    },
  ],
  *compare({ resources }) {
    const refusals = resources.flatMap((effect) => {
      const document = effect.after ?? effect.transfer?.document;
      return document ? effect.refused.map((path) => ({ effect, document, path })) : [];
    });
    const groups = groupBy(refusals, ({ document, path }) => [document.kind, document.file, pathText(path)].join('\0'));
    for (const same of groups.values()) {
      const [{ document, path }] = same;
      const names = formatList(unique(same.map(({ effect }) => effect.name)), 3);
      const places = formatList(unique(same.map(({ effect }) => placeText(effect.transfer?.to ?? effect.place))), 3);
      yield {
        site: at(document, ...path),
        message: `the API server will refuse this edit to ${pathText(path)} of ${document.kind} ${names}, in ${places}`,
      };
    }
  },
};
