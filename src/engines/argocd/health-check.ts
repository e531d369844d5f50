import { writeYaml } from '../../yaml/write';

export const HEALTH_KEY = 'resource.customizations.health.argoproj.io_Application';

/** No object's name starts with `_`, so no root's folder can be this one. */
export const HEALTH_FOLDER = '_argocd';

/** Whether a text contains the check of an earlier release, which blocks a root forever after a failed sync is reverted. */
export function isOutdatedCheck(text: string): boolean {
  return text.includes('comparedWithSpec') && !text.includes('syncResult');
}

// Argo CD runs this without Lua's string library. Its text, comments included, is written to users' output.
export const SOUND_CHECK = `-- An Application is Healthy only once it has finished syncing the spec that it has now.
local function blank(value)
  if type(value) ~= "table" then
    return value == nil or value == false or value == ""
  end
  for _, item in pairs(value) do
    if not blank(item) then return false end
  end
  return true
end

-- The status leaves out blank fields, except inside Helm values.
local function same(a, b, exact)
  if type(a) ~= "table" or type(b) ~= "table" then
    return a == b or (not exact and blank(a) and blank(b))
  end
  for key, item in pairs(a) do
    if not same(item, b[key], exact or key == "valuesObject") then return false end
  end
  for key, item in pairs(b) do
    if a[key] == nil and not same(nil, item, exact or key == "valuesObject") then return false end
  end
  return true
end

local function comparedWithSpec(spec, compared)
  local wanted, seen = spec.destination or {}, compared.destination or {}
  local cluster = blank(wanted.name) and "server" or "name"
  if not same(wanted[cluster], seen[cluster]) or not same(wanted.namespace, seen.namespace) then return false end
  if spec.sourceHydrator ~= nil then
    local hydrated, source = spec.sourceHydrator.syncSource or {}, compared.source or {}
    return hydrated.path == source.path and hydrated.targetBranch == source.targetRevision
  end
  if not blank(spec.sources) then return same(spec.sources, compared.sources) end
  return same(spec.source, compared.source)
end

local function differs(attempted, present)
  return not blank(attempted) and not same(attempted, present)
end

local function ranPostSyncHook(result)
  for _, resource in pairs(result.resources or {}) do
    if resource.syncPhase == "PostSync" and not blank(resource.hookPhase) and resource.status ~= "SyncFailed" then
      return true
    end
  end
  return false
end

-- A revert may need no sync, and then the phase stays Failed for good. A failure of something else no longer counts,
-- unless what it applied is still in place and failed in a PostSync hook.
local function isObsolete(result, sync)
  if result == nil or (sync.status == "Synced" and ranPostSyncHook(result)) then return false end
  if not blank(sync.comparedTo.sources) or not blank(result.sources) then
    return differs(result.revisions, sync.revisions) or not same(result.sources, sync.comparedTo.sources)
  end
  return differs(result.revision, sync.revision) or differs(result.source, sync.comparedTo.source)
end

local status = obj.status or {}
local sync, health, operation = status.sync or {}, status.health or {}, status.operationState
local phase = operation == nil and "Succeeded" or operation.phase

if sync.comparedTo == nil or not comparedWithSpec(obj.spec or {}, sync.comparedTo) then
  return { status = "Progressing", message = "Waiting for the new spec to be compared" }
end
if obj.operation == nil and (phase == "Failed" or phase == "Error") then
  if not isObsolete(operation.syncResult, sync) then
    return { status = "Degraded", message = operation.message or "The last sync failed" }
  end
  phase = "Succeeded"
end
if obj.operation ~= nil or phase ~= "Succeeded" or sync.status ~= "Synced" then
  return { status = "Progressing", message = "Waiting for the sync to finish" }
end
if health.status == "Healthy" or health.status == "Degraded" then
  return { status = health.status, message = health.message or "" }
end
-- A parent ignores Missing and Unknown children, so neither may be passed on.
return { status = "Progressing", message = "Health is " .. (health.status or "not known yet") }
`;

/** The check as a patch and as Helm values. Neither file has a kind, so applying the output cannot replace argocd-cm. */
export function healthCheckFiles(): [string, string][] {
  const data = { [HEALTH_KEY]: SOUND_CHECK };
  const patchComment = `# Makes sync waves wait for child Applications. Install it once:
#   kubectl -n argocd patch configmap argocd-cm --type merge --patch-file argocd-cm.patch.yaml
`;
  const helmComment =
    '# Makes sync waves wait for child Applications. Pass it to the argo-cd Helm chart with --values.\n';
  return [
    [`${HEALTH_FOLDER}/argocd-cm.patch.yaml`, patchComment + writeYaml({ data })],
    [`${HEALTH_FOLDER}/helm-values.yaml`, helmComment + writeYaml({ configs: { cm: data } })],
  ];
}
