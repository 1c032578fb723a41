import { runCypher } from '../cypher/run';
import type { Graph } from '../graph';
import { findBreaks } from '../review/breaks';
import { reviewChanges } from '../review/review';
import { affectedBy, importsAmong } from './affected';
import { callPaths } from './call-path';
import { calleesOf, callersOf } from './calls';
import { citedQuery } from './cite';
import { impactOf } from './dependents';
import { findSymbols } from './lookup';
import { readRadar } from './radar';
import { byLocation, type Paging, pageOfEach, toRoute } from './results';
import { landmarksOf } from './usage';

function routesOf(graph: Graph, page: Paging) {
  const routes = graph.routes().map(toRoute).sort(byLocation);
  return { ...pageOfEach({ routes }, page), total: routes.length };
}

export const queries = {
  findSymbols: citedQuery(findSymbols),
  callers: citedQuery(callersOf),
  callees: citedQuery(calleesOf),
  callPaths: citedQuery(callPaths),
  impact: citedQuery(impactOf),
  routes: citedQuery(routesOf),
  landmarks: citedQuery(landmarksOf),
  radar: citedQuery(readRadar),
  review: reviewChanges,
  breaks: findBreaks,
  affectedBy,
  importsAmong,
  cypher: runCypher,
};
