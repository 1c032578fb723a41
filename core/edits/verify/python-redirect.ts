import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Trees } from './scratch-paths';

const siteCustomize = `import importlib.machinery, importlib.util, json, os, sys, threading

here = os.path.dirname(__file__)
with open(os.path.join(here, "trees.json"), encoding="utf-8") as file:
    trees = json.load(file)
deleted = {os.path.normcase(path) for path in trees["deleted"]}


def twin(path, side="original", other_side="copy"):
    real = os.path.realpath(path)
    if not os.path.normcase(real + os.sep).startswith(os.path.normcase(trees[side] + os.sep)):
        return None
    other = trees[other_side] + real[len(trees[side]):]
    return None if os.path.realpath(other) == real else other


def with_twins(paths):
    return [each for path in paths for each in (path and twin(path), path) if each is not None]


class Redirect:
    busy = threading.local()

    @classmethod
    def find_spec(cls, name, path=None, target=None):
        if getattr(cls.busy, "now", False):
            return None
        cls.busy.now = True
        try:
            finders = [each for each in sys.meta_path if hasattr(each, "find_spec")]
            spec = next(filter(None, (each.find_spec(name, path, target) for each in finders)), None)
        finally:
            cls.busy.now = False
        if not spec and path:
            originals = filter(None, (twin(each, "copy", "original") for each in path))
            spec = importlib.machinery.PathFinder.find_spec(name, list(originals))
            spec = spec if spec and spec.has_location else None
        if not spec:
            return None
        folders = spec.submodule_search_locations
        if not spec.has_location:
            if folders and any(map(twin, folders)):
                spec.submodule_search_locations = with_twins(folders)
            return spec
        other = twin(spec.origin)
        if other and os.path.normcase(other) in deleted:
            raise ModuleNotFoundError("No module named %r" % name, name=name)
        if not other or not os.path.exists(other):
            return spec
        return importlib.util.spec_from_file_location(
            name, other, submodule_search_locations=folders and with_twins(folders))


sys.path[:] = with_twins(path for path in sys.path if path != here)
sys.meta_path.insert(0, Redirect)
hidden = importlib.machinery.PathFinder.find_spec("sitecustomize")
if hidden:
    hidden.loader.exec_module(importlib.util.module_from_spec(hidden))
`;

/**
 * An editable install names the working tree by its absolute path, in any of several ways. With `folder` on
 * PYTHONPATH, whatever Python would import from there comes from the copy instead. Only ignored files, such
 * as compiled extensions, still come from the working tree.
 */
export async function writePythonRedirect(folder: string, trees: Trees, deleted: readonly string[]) {
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, 'sitecustomize.py'), siteCustomize);
  const paths = deleted.map((path) => join(trees.copy, path));
  await writeFile(join(folder, 'trees.json'), JSON.stringify({ ...trees, deleted: paths }));
}
