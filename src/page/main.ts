import { fromPortable } from '../analysis/portable';
import type { ReportData } from '../analysis/report';
import type { UnitType } from '../model/unit-type';
import { html } from './dom';
import { closingSections, leadingSections } from './facts';
import { graphView } from './graph-view';
import { headerView } from './header-view';
import { marksView } from './marks-view';
import { selectionView } from './selection-view';
import { State } from './state';
import { unitsView } from './units-view';

/** The bundler includes every file that this path can match, so a new engine needs no edit here. */
function unitTypesOf(engine: string): readonly UnitType[] {
  return require(`../engines/${engine}/unit-types.ts`).UNIT_TYPES;
}

const data: ReportData = JSON.parse(document.getElementById('data')?.textContent ?? '');
const state = new State(data, fromPortable(data.units, unitTypesOf));

document.body.append(
  headerView(state),
  html('aside', {}, selectionView(state), marksView(state)),
  html('main', {}, ...leadingSections(state), graphView(state), unitsView(state), ...closingSections(state)),
);
