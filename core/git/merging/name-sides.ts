import { buildTrees } from '../commands/build-trees';
import { readObjects } from '../commands/cat-file';
import { entryId, readTreeEntries, type TreeEntry } from '../commands/diff-tree';
import { storeBlob } from '../commands/hash-object';
import type { Repository } from '../repository';
import type { MergedTree } from './merge-tree';

/** What a person calls each commit of a merge, by its id. */
type SideNames = ReadonlyMap<string, string>;

/** A conflict marker with an id. Git shortens the base's. */
const markerWithId = /^([<|>]+ )([0-9a-f]{4,})(?=[:\r\n])/gm;

function withNamedMarkers(bytes: Buffer, names: SideNames): Buffer {
  const text = bytes.toString('latin1').replace(markerWithId, (marker, signs: string, id: string) => {
    const name = names.entries().find(([side]) => side.startsWith(id))?.[1];
    return name ? signs + Buffer.from(name).toString('latin1') : marker;
  });
  return Buffer.from(text, 'latin1');
}

/** Git moves one side of some conflicts to `<path>~<side>`. */
function withNamedSuffix(path: string, names: SideNames): string {
  return path.replace(/(?<=~)[0-9a-f]{40,}$/, (id) => names.get(id)?.replace(/[/ ]/g, '_') ?? id);
}

/** Git labels each side of a conflict with the id of its scratch commit. This replaces those ids with names. */
export async function nameSides(
  repository: Repository,
  merged: MergedTree,
  names: SideNames,
  signal?: AbortSignal,
): Promise<MergedTree> {
  const paths = [...merged.conflicts.keys()];
  const named = paths.map((path) => withNamedSuffix(path, names));
  const present = await readTreeEntries(repository, merged.tree, [...paths, ...named], signal);
  const entries = new Map<string, TreeEntry | null>();
  const conflicts: MergedTree['conflicts'] = new Map();
  for (const [path, stages] of merged.conflicts) {
    const wanted = withNamedSuffix(path, names);
    const place = present.has(wanted) ? path : wanted;
    conflicts.set(place, stages);
    let entry = present.get(path);
    if (!entry) continue;
    const id = entryId(entry);
    const hasMarkers = !stages.some((stage) => stage.includes(id));
    const bytes = hasMarkers && (await readObjects(repository, [id], signal)).get(id);
    if (bytes) entry = entry.replace(id, await storeBlob(repository, withNamedMarkers(bytes, names), signal));
    entries.set(path, null).set(place, entry);
  }
  const [tree = merged.tree] = await buildTrees(repository, merged.tree, [{ entries }], signal);
  return { tree, clean: false, conflicts };
}
