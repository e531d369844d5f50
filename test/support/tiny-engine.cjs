// A whole engine for a made-up kind, Convoy. It registers itself when it is loaded with `node --require`.
//
//   apiVersion: tiny.example.com/v1
//   kind: Convoy
//   metadata: { name: web }
//   spec: { image: "web:1", legs: [[a], [b, c]], atOnce: 1, after: [db] }

const { at } = require('../../build/src/base/position');
const { registerEngine } = require('../../build/src/engines');
const { fixedLimit, NO_LIMIT } = require('../../build/src/model/limit');
const { stepRunner } = require('../../build/src/model/step-runner');
const { identityFields } = require('../../build/src/model/unit');
const { DEFAULT_WORDS } = require('../../build/src/model/words');

const CONVOY_TYPE = {
  engine: 'tiny',
  kind: 'Convoy',
  stepsHold: 'targets',
  words: { ...DEFAULT_WORDS, unit: 'convoy', target: 'truck', targets: 'trucks', changedTarget: 'truck' },
  controller: (run) => ({ ...stepRunner(run), holds: () => [] }),
};

function readConvoy(document) {
  const { image, legs, atOnce } = document.raw.spec;
  return {
    ...identityFields(document),
    type: CONVOY_TYPE,
    targets: { value: legs.flat().map((name) => ({ name })) },
    steps: legs.map((targets, index) => ({
      name: String(index + 1),
      targets,
      limit: atOnce === undefined ? NO_LIMIT : fixedLimit(atOnce),
      at: at(document, 'spec', 'legs', index),
    })),
    unmatched: [],
    assumptions: [],
    caveats: [],
    specOf: (target) => ({ name: target?.name ?? '', value: { image }, cascades: true }),
    definition: () => ({ strategy: { value: [legs, atOnce], at: at(document, 'spec', 'legs') } }),
  };
}

function edgesOf({ id, document }, convoys) {
  return (document.raw.spec.after ?? []).map((name, index) => ({
    from: { unit: id },
    to: convoys.filter((other) => other.name === name).map((other) => ({ unit: other.id })),
    relation: 'depends-on',
    holds: 'always',
    text: name,
    at: at(document, 'spec', 'after', index),
  }));
}

const engine = {
  read(repository) {
    const documents = repository.deployed().filter(({ kind }) => kind === 'Convoy');
    const units = documents.map(readConvoy);
    return { units, edges: units.flatMap((unit) => edgesOf(unit, units)) };
  },
  rules: [],
};

registerEngine({ name: 'tiny', apiGroup: /tiny\.example\.com/, load: () => engine });
