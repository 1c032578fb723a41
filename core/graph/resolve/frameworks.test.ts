import { expect, test } from 'vitest';
import { callersOf, symbolOf } from '../../../testing/graph';
import { markedCalls } from '../../../testing/marked-calls';

test('NestJS has routes under its global prefix, and providers for tokens', async () => {
  const { graph, routes } = await markedCalls({
    'cats.ts': `@Controller('cats') export class Cats {
        constructor(@Inject('DB') db) {}
        @Get(':id') @Auth() one() {}
      }`,
    'main.ts': `function connect() {}
      app.setGlobalPrefix('api'); export const providers = [{ provide: 'DB', useFactory: connect }]`,
  });
  expect(routes).toEqual(['GET /api/cats/:id one']);
  expect(callersOf(graph, 'connect')).toEqual(['cats.ts:2']);
});

test('Hono has the prefixes of `route` and `basePath`', async () => {
  const { routes } = await markedCalls({
    'app.ts': `import { Hono } from 'hono'
      function list() {}
      const books = new Hono<Env>().get('/', list).post('/:id', list)
      const app = new Hono().basePath('/api')
      app.route('/books', books).on('PURGE', '/cache', list)`,
  });
  expect(routes).toEqual(['GET /api/books list', 'POST /api/books/:id list', 'PURGE /api/cache list']);
});

test("Django REST framework's routers give the routes that a view set has", async () => {
  const { routes } = await markedCalls({
    'urls.py': `from django.urls import path, include
from rest_framework import routers, viewsets
class Users(viewsets.ReadOnlyModelViewSet):
  def create(self): pass
  @action(detail=True, methods=['post'])
  def ban(self): pass
router = routers.DefaultRouter()
router.register('users', Users)
urlpatterns = [path('api/', include(router.urls))]`,
  });
  expect(routes).toEqual([
    'POST /api/users/{pk}/ban/ ban',
    'GET /api/users/ Users',
    'POST /api/users/ create',
    'GET /api/users/{pk}/ Users',
  ]);
});

test("FastAPI's `Depends` calls its provider, also through an alias", async () => {
  const { graph } = await markedCalls({
    'deps.py': 'def get_db(): pass\nDb = Annotated[Session, Depends(get_db)]',
    'api.py': 'from deps import *\ndef one(db=Depends(get_db)): pass\ndef other(db: Db): pass',
  });
  expect(callersOf(graph, 'get_db')).toEqual(['api.py:2', 'api.py:3', 'deps.py:2']);
});

test("Go's routers keep the prefixes of their groups, through functions", async () => {
  const { routes } = await markedCalls({
    'gin/a.go': `package a; import "github.com/gin-gonic/gin"
      func show() {}
      func users(r *gin.RouterGroup) { r.GET("/:id", auth, show) }
      func main() { v1 := gin.New().Group("/v1"); users(v1.Group("/users")) }`,
    'echo/a.go': `package a; import "github.com/labstack/echo/v4"
      func add() {}
      func main() { echo.New().Group("/admin").POST("/pets", add, auth) }`,
    'chi/a.go': `package a; import "github.com/go-chi/chi/v5"
      func list() {}
      func books() http.Handler { r := chi.NewRouter(); r.Route("/{id}", func(r chi.Router) { r.With(auth).Get("/pages", list) }); return r }
      func main() { r := chi.NewRouter(); r.Mount("/books", books()) }`,
  });
  expect(routes).toEqual(['GET /books/{id}/pages list', 'POST /admin/pets add', 'GET /v1/users/:id show']);
});

test('JAX-RS and Micronaut have routes, and a factory or a component is used where it is injected', async () => {
  const { graph, routes } = await markedCalls({
    'A.java': `@Path("/pets") class Pets { @GET @Path("{id}") void one() {} @Inject Clock clock; }
      @Controller("/vets") class Vets { Vets(Store store) {} @Post void add() {} }
      @Client("/vets") interface Remote { @Get void list(); }
      interface Store {} @Singleton class Disk implements Store {}
      class Config { @Bean Clock clock() {} }`,
  });
  expect(routes).toEqual(['GET /pets/{id} one', 'POST /vets add']);
  expect(callersOf(graph, 'Config.clock')).toEqual(['A.java:1']);
  expect(graph.usesOf(symbolOf(graph, 'Disk'))).toMatchObject([{ line: 2, confidence: 'certain' }]);
});

test('axum, actix-web and Rocket have nested routes, and extractors are used by their handlers', async () => {
  const { graph, routes } = await markedCalls({
    'a/src/main.rs': `use axum::Router; struct User; impl FromRequestParts for User { fn from_request_parts() {} }
      async fn list(user: User) {}
      fn pets() -> Router { Router::new().route("/pets", get(list).post(list)) }
      fn main() { let app = Router::new().nest("/api", pets()); serve(app); }`,
    'b/src/main.rs': `use actix_web::web; #[get("/{id}")] async fn one() {} fn add() {}
      fn main() { App::new().service(web::scope("/vets").service(one).route("", web::post().to(add))); }`,
    'c/src/main.rs': `#[get("/<id>?<page>")] fn show() {} fn main() { rocket::build().mount("/books", routes![show]); }`,
  });
  expect(routes).toEqual([
    'GET /api/pets list',
    'POST /api/pets list',
    'GET /vets/{id} one',
    'POST /vets add',
    'GET /books/<id> show',
  ]);
  expect(callersOf(graph, 'from_request_parts')).toEqual(['a/src/main.rs:2']);
});
