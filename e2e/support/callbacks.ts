import type { Sandbox } from '../../testing/sandbox';

const store = `const fs = require('node:fs');

exports.load = function load(path, done) {
  fs.readFile(path, 'utf8', (error, text) => (error ? done(error) : done(null, JSON.parse(text))));
};
`;

const orders = `const { load } = require('./store');

exports.total = function total(path, done) {
  load(path, (error, lines) => {
    if (error) return done(error);
    done(null, lines.reduce((sum, { price }) => sum + price, 0));
  });
};
`;

const report = `const { total } = require('./orders');

exports.report = function report(path) {
  return new Promise((resolve, reject) => {
    total(path, (error, sum) => (error ? reject(error) : resolve('Total: ' + sum)));
  });
};
`;

const reportTest = `const assert = require('node:assert');
const { test } = require('node:test');
const { report } = require('../src/report');

test('reports the total', async () => {
  assert.equal(await report('orders.json'), 'Total: 12');
});
`;

/** A project written with callbacks. Its test passes only with work that is not committed. */
export function callbackProject(sandbox: Sandbox) {
  const project = sandbox.repository('shop');
  project.commit('Report the total', {
    'package.json': JSON.stringify({ scripts: { lint: 'node --check src/report.js', test: 'node --test' } }),
    '.gitignore': 'node_modules\n',
    'orders.json': '[]\n',
    'src/store.js': store,
    'src/orders.js': orders.replaceAll('\n', '\r\n'),
    'src/report.js': report,
    'test/report.test.js': reportTest,
  });
  project.write({ 'orders.json': '[{ "price": 5 }]\n' }).git('add', 'orders.json');
  return project.write({
    'orders.json': '[{ "price": 5 }, { "price": 7 }]\n',
    'notes.txt': 'Mine\r\nand untracked\n',
    'node_modules/left-pad/index.js': '',
  });
}

const body = (source: string) => source.slice(source.indexOf('exports.'), source.lastIndexOf(';'));

/** The arguments of `propose_edit` that turn it into async/await. `sum` is how the report gets its figure. */
export function toAsync(sum: string) {
  return {
    summary: 'Use async/await',
    edits: [
      {
        path: 'src/storage.js',
        oldString: '',
        newString: `const fs = require('node:fs/promises');\n\nexports.load = async (path) => JSON.parse(await fs.readFile(path, 'utf8'));\n`,
        reason: 'The store, with promises',
      },
      { path: 'src/store.js', delete: true, reason: 'Nothing uses it now' },
      { path: 'src/orders.js', oldString: "'./store'", newString: "'./storage'", reason: 'Await the store' },
      {
        path: 'src/orders.js',
        oldString: body(orders),
        newString: `exports.total = async function total(path) {\n  const lines = await load(path);\n  return lines.reduce((sum, { price }) => sum + price, 0);\n}`,
      },
      {
        path: 'src/report.js',
        oldString: body(report),
        newString: `exports.report = async function report(path) {\n  return 'Total: ' + ${sum};\n}`,
        reason: 'No wrapper is needed',
      },
    ],
  };
}
