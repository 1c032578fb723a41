import type { Node } from 'web-tree-sitter';
import type { SymbolId } from '../../facts';
import { field, type MaybeNode } from '../walker';
import { dotted } from './mounts';
import { argumentsOf, lastName, type PythonWalker } from './walker';

const knownWrapper =
  /^(?:partial|partialmethod|staticmethod|classmethod|lru_cache|cache|wraps|contextmanager|sync_to_async|async_to_sync|\w+_required)$/;

/** Returns the provider in FastAPI's `Depends(provider)` or `Security(provider)`. */
export function injectedBy(node: MaybeNode): Node | undefined {
  const [first] =
    node?.type === 'call' && /^(?:Depends|Security)$/.test(lastName(node)) ? argumentsOf(node) : [];
  const provider = field(first, 'name')?.text === 'dependency' ? field(first, 'value') : first;
  return provider?.type === 'identifier' || provider?.type === 'attribute' ? provider : undefined;
}

/** Records the function that a variable is another name for, wraps, or has injected wherever it is used. */
export function recordWrapped(walk: PythonWalker, variable: SymbolId, value: Node): void {
  const provider = [value, ...value.childrenForFieldName('subscript')].map(injectedBy).find(Boolean);
  if (provider) walk.facts.symbolAt(variable).injects = true;
  let [inner, isKnown]: [MaybeNode, boolean] = [provider ?? value, true];
  for (; inner?.type === 'call'; inner = argumentsOf(inner)[0])
    isKnown &&= knownWrapper.test(lastName(inner));
  const target = dotted(walk, inner);
  if (target) walk.facts.wraps(variable, target, isKnown);
}
