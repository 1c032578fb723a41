import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { relative } from 'node:path';
import { describe, expect, test } from 'vitest';
import { sandbox } from '../../../testing/isolate';
import { checkEnvironment } from './environment';
import { writePythonRedirect } from './python-redirect';
import { sitePackages } from './virtual-env';

// A version manager's stand-in finds Python only with the real HOME, which a test does not have.
const python = spawnSync('python3', ['-c', 'import sys; print(sys.executable)'], {
  encoding: 'utf8',
}).stdout?.trim();

/** What an editable install leaves among the packages, in each of the two ways that installers have. */
const installs = {
  'a path': (source: string) => ({ 'shop.pth': `${source}\n` }),
  'an import hook': (source: string) => ({
    'shop.pth': 'import shop_finder\n',
    'shop_finder.py': `import importlib.machinery, sys
class Finder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        if name in ("shop", "plugins"):
            return importlib.machinery.PathFinder.find_spec(name, [${JSON.stringify(source)}])
sys.meta_path.append(Finder)
`,
  }),
};

const report = `import importlib, sys
for name in sys.argv[1:]:
    try:
        print(importlib.import_module(name).source)
    except ModuleNotFoundError:
        print("missing")
`;

describe.runIf(python)('Python imports the edited copy', () => {
  test.each(Object.entries(installs))('of a project that is installed by %s', async (_, install) => {
    const [before, after] = ['source = "original"\n', 'source = "edited"\n'];
    const original = sandbox.folder('shop').write({
      'src/shop/__init__.py': before,
      'src/shop/deleted.py': before,
      'src/plugins/without_init.py': before,
    });
    const copy = sandbox.folder('copy');
    cpSync(original.root, copy.root, { recursive: true });
    original.write({ 'src/shop/ignored.py': before });
    copy.write({
      'src/shop/__init__.py': after,
      'src/shop/added.py': after,
      'src/shop/deleted.py': null,
      'src/plugins/without_init.py': after,
    });
    const virtualEnv = sandbox.folder('venv');
    execFileSync(python, ['-m', 'venv', '--without-pip', virtualEnv.root]);
    const program = virtualEnv.path(process.platform === 'win32' ? 'Scripts/python' : 'bin/python');
    const [packages = ''] = sitePackages(virtualEnv.root);
    sandbox.folder(relative(sandbox.root, packages)).write(install(original.path('src')));
    const run = (env: NodeJS.ProcessEnv, ...names: string[]) =>
      execFileSync(program, ['-c', report, ...names], { env, encoding: 'utf8' }).match(/.+/g);

    const trees = { original: original.root, copy: copy.root };
    const redirect = sandbox.folder('redirect').root;
    await writePythonRedirect(redirect, trees, ['src/shop/deleted.py']);
    const own = sandbox.folder('own').write({ 'sitecustomize.py': 'import os; os.source = "also run"\n' });
    const env = await checkEnvironment({ env: { PYTHONPATH: own.root }, virtualEnv: null }, trees, redirect);
    const names = ['shop', 'shop.added', 'plugins.without_init', 'shop.deleted', 'shop.ignored'];
    expect(run(process.env, ...names)).toEqual(['original', 'missing', 'original', 'original', 'original']);
    expect(run(env, ...names)).toEqual(['edited', 'edited', 'edited', 'missing', 'original']);
    expect(run(env, 'os')).toEqual(['also run']);
  });
});
