/* Types are compared as they are written, so only a plain difference counts. */
import { primitiveKindOf } from './languages';

const anyType = /^(?:any|unknown|(?:\w+\.)?(?:Any|Self)|this|object|Object|interface\{\}|dynamic|[A-Z])$/;
/** These only say how the other words are joined. */
const joiner = /^(?:optional|union|none|null|undefined)$/;

/** A type's words, without their modules, lifetimes or letter case, so that `t.List[X]` has those of `list[X]`. */
function wordsOf(type: string): Set<string> {
  const words =
    type
      .replaceAll('interface{}', 'any')
      .replace(/'\w+(?=[,>])/g, '')
      .replace(/\w+(?:\.|::)(?=\w)/g, '')
      .toLowerCase()
      .match(/[\w$]+|\[\]/g) ?? [];
  return new Set(words.filter((word) => !joiner.test(word)));
}

/** Whether code that was written for one of these types is unlikely to suit the other. */
export function areUnlike(one: string, other: string, language: string): boolean {
  if (!one || !other || anyType.test(one) || anyType.test(other)) return false;
  const [first, second] = [wordsOf(one), wordsOf(other)];
  if (first.size === 0 || second.size === 0 || first.symmetricDifference(second).size === 0) return false;
  if (first.isDisjointFrom(second)) return true;
  // With unions and structural types, two types that share a word often share their values too.
  if (/^(?:typescript|python)$/.test(language))
    return [one, other].some(primitiveKindOf) && !/\||Union/.test(one + other);
  return !/^func\(/.test(one);
}
