import { expect, test } from 'vitest';
import { callersOf, graphOf } from '../../../testing/graph';

const routesOf = async (files: Record<string, string>) =>
  (await graphOf(files)).routes().map(({ method, path }) => `${method} ${path}`);

test('an Express router has the prefix of each place where it is mounted, outside tests', async () => {
  const routes = await routesOf({
    'api.ts': `import { Router } from 'express'; import users from './users'; import { orders } from './orders'
      export const api = Router()
      api.use('/users', guard, users).use(orders())
      api.use('/old', require('./old'))
      api.use('/again', api)`,
    'app.ts': `import express from 'express'; import { api } from './api'
      const app = express()
      app.use('/v1', api); app.use(config.prefix, api); app.get('/health', ok)`,
    'app.test.ts': "import users from './users'; app.use('/test', users)",
    'old.js': "const router = require('express').Router(); router.get('/x', x); module.exports = router",
    'orders.ts': `import express from 'express'
      export function orders() { const router = express.Router(); router.post('/orders', add); return router }`,
    'users.ts': `import { Router } from 'express'
      const router = Router(); const unused = Router()
      router.get('/', list); router.route('/:id').get(one).put(save); unused.get('/alone', x)
      export default router`,
  });
  expect(routes.filter((route) => !/again|config/.test(route))).toEqual([
    'GET /health',
    'GET /v1/old/x',
    'POST /v1/orders',
    'GET /v1/users',
    'GET /v1/users/:id',
    'PUT /v1/users/:id',
    'GET /alone',
  ]);
  expect(routes).toContain(`GET \${config.prefix}/users`);
});

test('Express routers are followed through a chain of `use`', async () => {
  const routes = await routesOf({
    'all.ts': `import express, { Router } from 'express'; import { tags } from './tags'
      const api = express.Router().use(log).use(tags)
      export default Router().use('/api', api)`,
    'main.ts': "import all from './all'; app.use('/v2', all)",
    'tags.ts': "import { Router } from 'express'; export const tags = Router(); tags.get('/tags', list)",
  });
  expect(routes).toEqual(['GET /v2/api/tags']);
});

test('a Fastify plugin has the prefix that it is registered with', async () => {
  const routes = await routesOf({
    'app.ts': `import Fastify from 'fastify'; import users from './users'
      const app = Fastify()
      app.register(async (v1) => {
        v1.get('/ping', ping)
        v1.register(users, { prefix: '/users' })
        v1.register(import('./pets'), { prefix: 'pets' })
      }, { prefix: '/v1' })
      app.register(async (v1) => { v1.get('/root', root) })`,
    'pets.ts': "export default async (fastify) => { fastify.route({ method: 'PUT', url: '/:id', handler }) }",
    'users.ts': "export default async function users(app: FastifyInstance) { app.get('/:id', one) }",
  });
  expect(routes).toEqual(['GET /v1/ping', 'GET /root', 'PUT /v1/pets/:id', 'GET /v1/users/:id']);
});

test('FastAPI adds to the prefix of a router, and Flask replaces that of a blueprint', async () => {
  const routes = await routesOf({
    'api/__init__.py': '',
    'api/items.py':
      'router = APIRouter(prefix="/items")\n@router.get("/")\ndef all(): ...\n@router.post("")\ndef add(): ...',
    'api/main.py': `from api import items
v1 = APIRouter()
v1.include_router(items.router, prefix="/shop")
app = FastAPI()
app.include_router(v1, prefix=settings.API)`,
    'web/__init__.py':
      'auth = Blueprint("a", __name__, url_prefix="/auth")\nblog = Blueprint("b", __name__, url_prefix="/blog")',
    'web/app.py': `def create():
    from web import auth, blog
    app.register_blueprint(auth, url_prefix="/account")
    app.register_blueprint(blog)`,
    'web/views.py':
      'from . import auth, blog\n@auth.route("/in")\ndef login(): ...\n@blog.route("/")\ndef index(): ...',
  });
  expect(routes).toEqual([
    `GET \${settings.API}/shop/items/`,
    `POST \${settings.API}/shop/items`,
    'GET /account/in',
    'GET /blog/',
  ]);
});

test('Django includes a module, a named list and a list in place', async () => {
  const routes = await routesOf({
    'polls/urls.py': `from django.urls import path, include
extra = [path("x/", x)]
urlpatterns = [path("", index), re_path(r"^(?P<id>\\d+)$", one), path("more/", include(extra))]
urlpatterns += [path("a/", include([path("b/", b)]))]`,
    'urls.py':
      'from django.urls import path\nurlpatterns = [path("polls/", include(("polls.urls", "polls")))]',
  });
  expect(routes).toEqual([
    'ANY /polls/more/x/',
    'ANY /polls/',
    'ANY /polls/(?P<id>\\d+)$',
    'ANY /polls/a/b/',
  ]);
});

test('an ASP.NET group goes on in the method that it is handed to, and a lambda is a handler', async () => {
  const graph = await graphOf({
    'Program.cs': 'var v1 = app.MapGroup("/v1");\nv1.MapGroup("/todos").MapTodos();\nTodos.MapAdmin(v1);',
    'Todos.cs': `class Store { public void Load() {} }
      static class Todos {
        public static void MapTodos(this RouteGroupBuilder group) { group.MapGet("/{id}", (Store store) => store.Load()); }
        public static void MapAdmin(RouteGroupBuilder group) { group.MapDelete("/all", Clear); }
        static void Clear() {}
      }`,
  });
  expect(graph.routes().map(({ path, handler }) => `${path} ${handler?.name}`)).toEqual([
    '/v1/todos/{id} GET /{id}',
    '/v1/all Clear',
  ]);
  expect(callersOf(graph, 'Store.Load')).toEqual(['Todos.cs:3']);
  expect(graph.usesIn('Todos.cs').find(({ name }) => name === 'Load')?.from?.name).toBe('GET /{id}');
});

test("a handler is found inside its wrappers, and a client's request is no route", async () => {
  const graph = await graphOf({
    'Home.cs':
      '[Route("[controller]/[action]")] class HomeController { public void Index() {} void Help() {} }',
    'a.js': `const express = require('express'); function list() {}
      app.get(['/a', '/b'], asyncHandler(list))
      app.put('/c', guard(async () => list()))
      app.post('/d', [auth, list.bind(this)])
      axios.post('/remote', body)`,
    'fastify.js': "fastify.route({ method: ['GET', 'HEAD'], url: '/e', handler() {} })",
    'main.go': 'package main\nfunc main() { http.HandleFunc("GET /f", func(w W, r R) {}) }',
    'mcp.ts': `import { Server } from '@modelcontextprotocol/sdk/server'
      const tools = [{ name: 'search', inputSchema: {} }]`,
    'urls.py':
      "from django.urls import path\ndef home(r): pass\nurlpatterns = [path('g/', login_required(home))]",
  });
  expect(
    graph.routes().map(({ method, path, handler }) => `${method} ${path}: ${handler?.name ?? ''}`),
  ).toEqual([
    'ANY /Home/Index: Index',
    'GET /a: list',
    'GET /b: list',
    'PUT /c: PUT /c',
    'POST /d: list',
    'GET /e: handler',
    'HEAD /e: handler',
    'GET /f: GET /f',
    'TOOL search: ',
    'ANY /g/: home',
  ]);
  expect(callersOf(graph, 'list')).toEqual(['a.js:3']);
});
