import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { ScratchRoots } from './scratch-paths';

const siteCustomize = `import importlib.machinery, importlib.util, json, os, sys, threading

here = os.path.dirname(__file__)
with open(os.path.join(here, "roots.json"), encoding="utf-8") as file:
    roots = json.load(file)
deleted = {os.path.normcase(path) for path in roots["deleted"]}


def mirrored(path, side="original", other_side="copy"):
    real = os.path.realpath(path)
    if not os.path.normcase(real + os.sep).startswith(os.path.normcase(roots[side] + os.sep)):
        return None
    other = roots[other_side] + real[len(roots[side]):]
    return None if os.path.realpath(other) == real else other


def with_mirrored(paths):
    return [each for path in paths for each in (path and mirrored(path), path) if each is not None]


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
            originals = filter(None, (mirrored(each, "copy", "original") for each in path))
            spec = importlib.machinery.PathFinder.find_spec(name, list(originals))
            spec = spec if spec and spec.has_location else None
        if not spec:
            return None
        folders = spec.submodule_search_locations
        if not spec.has_location:
            if folders and any(map(mirrored, folders)):
                spec.submodule_search_locations = with_mirrored(folders)
            return spec
        other = mirrored(spec.origin)
        if other and os.path.normcase(other) in deleted and not os.path.exists(other):
            raise ModuleNotFoundError("No module named %r" % name, name=name)
        if not other or not os.path.exists(other):
            return spec
        return importlib.util.spec_from_file_location(
            name, other, submodule_search_locations=folders and with_mirrored(folders))


sys.path[:] = with_mirrored(path for path in sys.path if path != here)
sys.meta_path.insert(0, Redirect)
hidden = importlib.machinery.PathFinder.find_spec("sitecustomize")
if hidden:
    hidden.loader.exec_module(importlib.util.module_from_spec(hidden))
`;

/**
 * Writes a `sitecustomize.py` into `folder`. With that folder on PYTHONPATH, Python imports from the copy
 * whatever it would import from the working tree, even through an editable install. Only ignored files, such
 * as compiled extensions, still come from the working tree.
 */
export async function writePythonRedirect(folder: string, roots: ScratchRoots, deleted: readonly string[]) {
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, 'sitecustomize.py'), siteCustomize);
  const paths = deleted.map((path) => join(roots.copy, path));
  await writeFile(join(folder, 'roots.json'), JSON.stringify({ ...roots, deleted: paths }));
}
