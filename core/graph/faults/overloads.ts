import { fullName } from '../../schemas/graph';
import { msg } from '../../schemas/message';
import { isCallable } from '../queries/symbols';
import type { Fault, Inspection } from './fault';
import { languageOf } from './languages';
import { followUse } from './lost-uses';
import { readSignatures } from './signature';

const overloadsByType = /^(?:java|kotlin|csharp|swift)$/;

/** Finds the untouched calls of an overload that is gone or takes other types. Another may fit them, or may not. */
export async function findCallsOfLostOverloads(inspection: Inspection): Promise<Fault[]> {
  const { before, after, origin, changes } = inspection;
  const faults: Fault[] = [];
  for (const { change, old, symbol, hasNewSignature } of changes) {
    const language = languageOf(symbol);
    if (!old || !isCallable(old) || !overloadsByType.test(language)) continue;
    const [was, is] = readSignatures(inspection, old, symbol).map((signature) =>
      signature?.parameters.map(({ type }) => type).join(),
    );
    const isLost =
      change === 'removed' ||
      change === 'renamed' ||
      (hasNewSignature && was !== is && old.arity?.min !== symbol.arity?.min);
    const namesakes = after.graph
      .symbolsIn(symbol.path)
      .filter((other) => other !== symbol && isCallable(other) && fullName(other) === fullName(old));
    if (!isLost || namesakes.length === 0) continue;
    const calls = before.graph
      .usesOf(old)
      .filter(({ kind, confidence }) => kind === 'call' && confidence === 'certain');
    await origin.load(calls.map(({ path }) => path));
    const message = msg`The overload of ${fullName(old)} that these calls used is gone, and they were not changed.`;
    for (const site of calls.flatMap((call) => followUse(inspection, origin, call) ?? [])) {
      // A call that no overload takes by its number of arguments is a surer fault, and is reported as that.
      const fitsAnother = namesakes.some(
        ({ arity }) =>
          arity && arity.min <= (site.arguments ?? 0) && (site.arguments ?? 0) <= (arity.max ?? Infinity),
      );
      const takesAll = namesakes.some(({ arity }) => arity?.max === null);
      if (origin.hasStatement(site) && fitsAnother && !takesAll)
        faults.push({
          kind: 'caller_left_behind',
          severity: 'medium',
          symbol: fullName(old),
          message,
          site,
          about: namesakes[0],
        });
    }
  }
  return faults;
}
