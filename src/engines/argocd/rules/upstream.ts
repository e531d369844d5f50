// The places in Argo CD's source code that several rules follow.
export const PROGRESSIVE_SYNC = 'Argo CD 3.5.1, applicationset/progressivesync/progressive_sync.go';
export const SYNC = 'Argo CD 3.5.1, gitops-engine/pkg/sync';
