import type { ReportData } from '../analysis/report';
import { OrderModel } from '../analysis/report/order-model';
import type { UnitType } from '../model/unit-type';
import { html } from './dom';
import { closingSections, leadingSections } from './facts';
import { keepInFragment } from './fragment';
import { graphView } from './graph-view';
import { headerView } from './header-view';
import { panelView } from './panel-view';
import { State } from './state';
import { unitsView } from './units-view';

/** The bundler includes every file that this path can match, so a new engine needs no edit here. */
function unitTypesOf(engine: string): readonly UnitType[] {
  return require(`../engines/${engine}/unit-types.ts`).UNIT_TYPES;
}

const data: ReportData = JSON.parse(document.getElementById('data')?.textContent ?? '');
const state = new State(data, new OrderModel(data, unitTypesOf));

document.body.append(
  headerView(state),
  html(
    'main',
    {},
    ...leadingSections(state),
    data.graph.nodes.length > 0 && graphView(state),
    state.shown.length > 0 && unitsView(state),
    ...closingSections(state),
  ),
  panelView(state),
);
keepInFragment(state);
