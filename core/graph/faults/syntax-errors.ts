import { msg } from '../../schemas/message';
import { type Fault, type Inspection, siteAt } from './fault';

/** Finds the files that no longer parse. A grammar can lag behind its language, so old errors do not count. */
export function findSyntaxErrors({ changedPaths, identity, origin, origins }: Inspection): Fault[] {
  const { before, after } = identity;
  return changedPaths.flatMap((path): Fault[] => {
    const [source, old] = [after.sourceOf(path), before.sourceOf(origin.pathOf(path))];
    const [oldErrors, errors] = [before.errorsIn(origin.pathOf(path)), after.errorsIn(path)];
    const isKnownElsewhere = origins
      .slice(1)
      .some((other) => other.side.graph.file(other.pathOf(path))?.hasErrors);
    if (!source || errors.length <= oldErrors.length || isKnownElsewhere) return [];
    const known = new Set(oldErrors.map((offset) => old?.lines[old.lineOf(offset) - 1]));
    const lines = errors.map((offset) => source.lineOf(offset));
    const line = lines.find((number) => !known.has(source.lines[number - 1])) ?? lines[0] ?? 1;
    const isSure = old !== undefined && oldErrors.length === 0 && !/\.(?:[ch](?:pp|xx|c|h)?)$/.test(path);
    const message = isSure
      ? msg`${path} no longer parses.`
      : msg`${path} has a syntax error, or syntax that GitManager does not know.`;
    return [
      {
        kind: 'syntax_error',
        severity: isSure ? 'high' : 'medium',
        symbol: path,
        message,
        site: siteAt(path, line),
      },
    ];
  });
}
