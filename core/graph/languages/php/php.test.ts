import { expect, test } from 'vitest';
import { callersOf, graphOf, symbolOf } from '../../../../testing/graph';

const project = {
  'composer.json': JSON.stringify({ autoload: { 'psr-4': { 'Shop\\': 'src/' } } }),
  'src/Data/Store.php': `<?php namespace Shop\\Data;
trait Saves { function save() {} }
class Store { use Saves; function __construct() {} static function open(): static {} }
function load() {}`,
  'src/Store.php': '<?php namespace Shop; class Store { function save() {} }',
};

const withApp = (code: string) =>
  graphOf({ ...project, 'app.php': `<?php namespace Shop; use Shop\\Data\\{Store as Disk};\n${code}` });

test.each([
  ['an alias', '(new Disk())->save();'],
  ['an alias in another case', '(new DISK())->save();'],
  ['a relative name', 'Data\\Store::open()->save();'],
  ['a typed property', 'class A { private ?Disk $disk; function disk() { $this->disk?->save(); } }'],
  [
    'a promoted property',
    'class A { function __construct(private Disk $d) {} function f() { $this->d->save(); } }',
  ],
  [
    'an assigned property',
    'class A { private $d; function __construct(Disk $d) { $this->d = $d; } function f() { $this->d->save(); } }',
  ],
  [
    'a comment',
    '/** @param Disk[] $all */ function f(array $all) { foreach ($all as $k => $d) $d->save(); }',
  ],
  ['parent', 'class A extends \\Shop\\Data\\Store { function save() { parent::save(); } }'],
  [
    'parent, past a trait',
    'trait T { function save() {} } class A extends Disk { use T; function f() { parent::save(); } }',
  ],
  ['a closure', 'function f(Disk $d) { return function () use ($d) { $d->save(); }; }'],
])('finds the method of a trait through %s', async (_, code) => {
  const graph = await withApp(code);
  expect(callersOf(graph, 'Saves.save')).toEqual(['app.php:2']);
  expect(callersOf(graph, 'src/Store.php#Store.save')).toEqual([]);
});

test('resolves functions, constructors and the files of imports', async () => {
  const graph = await withApp('use function Shop\\Data\\load;\nload();\nnew Disk;\nnew Store;');
  expect(callersOf(graph, 'load')).toEqual(['app.php:3']);
  expect(callersOf(graph, '__construct')).toEqual(['app.php:4']);
  expect(graph.importsIn('app.php')[0]?.targets).toEqual(['src/Data/Store.php']);
});

test('a receiver of unknown type is only possible', async () => {
  const graph = await withApp('$d = new Disk;\nfunction f($d) { $d->save(); }');
  expect(callersOf(graph, 'Saves.save')).toEqual(['app.php:3?']);
});

test('a function, a method and a class are found in another letter case, and a constant is not', async () => {
  const graph = await withApp(`const LIMIT = 1;
Data\\LOAD();
Data\\store::Open()->SAVE();
function tidy() { Tidy(); return limit; }`);
  expect(callersOf(graph, 'load')).toEqual(['app.php:3']);
  expect(callersOf(graph, 'open')).toEqual(['app.php:4']);
  expect(callersOf(graph, 'Saves.save')).toEqual(['app.php:4']);
  expect(callersOf(graph, 'tidy')).toEqual(['app.php:5']);
  expect(graph.usesOf(symbolOf(graph, 'LIMIT'))).toEqual([]);
});
