import { fullName } from '../../schemas/graph';
import { msg } from '../../schemas/message';
import type { Import } from '../graph';
import { isDisplaced } from './affected-names';
import { type Fault, type Inspection, siteAt } from './fault';
import { describeDisplaced } from './unresolved';

/** The files that may import one that is gone: the changed ones, and those that used its symbols. */
function findImporters({ before, files, changedPaths, identity }: Inspection): Set<string> {
  const gone = files.filter(
    ({ status, reason }) => !reason && (status === 'deleted' || status === 'renamed'),
  );
  const uses = gone.flatMap(({ oldPath }) =>
    before.graph.symbolsIn(oldPath).flatMap((old) => (old.parent ? [] : before.graph.usesOf(old))),
  );
  return new Set([...changedPaths, ...uses.map(({ path }) => identity.pairs.newPaths.get(path) ?? path)]);
}

function judge({ after, origin: first, origins, changes }: Inspection, now: Import): Fault | undefined {
  const { path, line, specifier } = now;
  const earlier = origins.flatMap((origin) =>
    origin.side.graph
      .importsIn(origin.pathOf(path))
      .filter((one) => one.specifier === specifier)
      .map((one) => ({ ...one, origin })),
  );
  if (earlier.some(({ targets }) => targets.length === 0)) return undefined;
  const site = { ...siteAt(path, line), kind: 'import' } as const;
  const message = msg`${specifier} is imported, but the repository has no such file.`;
  const missing = { kind: 'undefined_name', symbol: specifier, message, site } as const;
  const [former] = earlier;
  // A build step may write the file, so one that was never there is less sure. Any other name may be a package's.
  if (!former)
    return now.external || !specifier.startsWith('.') ? undefined : { ...missing, severity: 'medium' };
  // An import of a file that is gone can look like one of a package. That is so only if the files are really gone.
  if (now.external && former.targets.some((target) => after.graph.file(target))) return undefined;
  const used = former.origin === first ? first.side.graph.usesIn(first.pathOf(path)).map(({ to }) => to) : [];
  const change = changes.find(
    (one) => isDisplaced(one) && one.old && former.targets.includes(one.old.path) && used.includes(one.old),
  );
  if (!change?.old) return { ...missing, severity: 'high' };
  const { old } = change;
  return {
    kind: 'removed_in_use',
    severity: 'high',
    symbol: fullName(old),
    message: describeDisplaced(change, old),
    site,
    about: old,
  };
}

/** Finds the imports of files that are not there. */
export function findBrokenImports(inspection: Inspection): Fault[] {
  const { graph } = inspection.after;
  // Where an import names a namespace, an unused one has no files either.
  const namesFiles = (path: string) =>
    !/^(?:java|kotlin|csharp|php|swift)$/.test(graph.file(path)?.language ?? '');
  return [...findImporters(inspection)]
    .filter(namesFiles)
    .flatMap((path) => graph.importsIn(path))
    .flatMap((one) => (one.targets.length === 0 && judge(inspection, one)) || []);
}
