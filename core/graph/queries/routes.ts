import type { Route } from '../../schemas/graph';
import type { Graph, GraphRoute, Role } from '../graph';
import { listUnread } from './gaps';
import { byLocation, type Paging, pageOfEach, toRoute } from './results';
import { rankOfRole, roleField, roleOfUse } from './roles';
import { partlyReadFiles } from './unread';

export function roleOfRoute(graph: Graph, { file: path, line }: GraphRoute): Role {
  return roleOfUse(graph, { path, from: graph.symbolAround(path, line) });
}

/** Converts routes to result rows, with those of product code first. */
export function listRoutes(graph: Graph, routes: readonly GraphRoute[]): Route[] {
  return routes
    .map((route) => ({ ...toRoute(route), ...roleField(roleOfRoute(graph, route)) }))
    .sort((one, other) => rankOfRole(one.role) - rankOfRole(other.role) || byLocation(one, other));
}

export function routesOf(graph: Graph, page: Paging) {
  const routes = listRoutes(graph, graph.routes());
  return {
    ...pageOfEach({ routes }, page),
    total: routes.length,
    productTotal: routes.filter(({ role }) => !role).length,
    ...listUnread(partlyReadFiles(graph)),
  };
}
