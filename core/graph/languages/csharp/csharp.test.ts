import { expect, test } from 'vitest';
import { markedCalls } from '../../../../testing/marked-calls';

test('C# calls follow namespaces, usings, partial classes, properties and var', async () => {
  const { found, marked } = await markedCalls({
    'App.csproj': '',
    'GlobalUsings.cs': 'global using Shop.Data;',
    'Store.cs': `namespace Shop.Data;
      public partial class Store : Base {
        public Store() : base(1) {} // -> Base Base.Base
        public Item Item { get; set; }
        public static Store Open() => null;
        Base Copy() => new(1); // -> Base Base.Base
        void Run() { Load(); this.Item.Save(); base.Close(); } // -> Store.Load Item.Save Base.Close
      }`,
    'More.cs': `namespace Shop.Data {
      partial class Store { public Task<List<Item>> Load(params int[] ids) => null; }
      class List {}
      static class Text { public static string Slug(this string text) => text; }
      class Base { public Base(int size) {} public void Close() {} }
      record Item(Store Owner) { public void Save() {} }
    }`,
    'Other.cs': 'namespace Far { class Item { public void Save() {} } }',
    'Main.cs': `using static Shop.Data.Store; using Twin = Far.Item;
      namespace Web;
      class Main(Twin twin) {
        async Task Run(dynamic anything) {
          var store = Open(); // -> Store.Open
          store?.Item.Owner.Close(); // -> Base.Close
          foreach (var item in await store.Load(1, 2)) item.Save(); // -> Store.Load Item.Save
          (await store.Load()).ForEach(item => item.Owner.Close()); // -> Store.Load Base.Close
          "a b".Slug(); // -> Text.Slug?
          twin.Save(); // -> Item.Save
          anything.Close(); // -> Base.Close?
        }
      }`,
  });
  expect(found).toEqual(marked);
});

test('ASP.NET routes come from attributes and from minimal APIs', async () => {
  const { routes } = await markedCalls({
    'Pets.cs': `[Route("api/[controller]")] class PetsController {
      [HttpGet] public void List() {}
      [HttpPut("{id}", Name = "put")] public void Put() {}
      [HttpGet, Route("~/health")] public static void Health() {}
    }`,
    'Program.cs': `var api = app.MapGroup("/v1").RequireAuthorization();
      api.MapGet("/ping", PetsController.Health);
      app.MapPost("/echo", () => 1);`,
  });
  expect(routes).toEqual([
    'GET /api/Pets List',
    'PUT /api/Pets/{id} Put',
    'GET /health Health',
    'GET /v1/ping Health',
    'POST /echo POST /echo',
  ]);
});
