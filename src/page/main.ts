import { html } from './dom';
import { findingsView } from './findings-view';
import { graphView } from './graph-view';
import { headerView } from './header-view';
import { marksView } from './marks-view';
import { rolloutsView } from './rollouts-view';
import { selectionView } from './selection-view';
import { State } from './state';

const state = new State(JSON.parse(document.getElementById('data')?.textContent ?? ''));
document.body.append(
  headerView(state),
  html('aside', {}, selectionView(state), marksView(state)),
  html('main', {}, graphView(state), rolloutsView(state), findingsView(state)),
);
