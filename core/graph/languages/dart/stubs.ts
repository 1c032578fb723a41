import { stubsFor } from '../stub-text';

/** A class for each length of record, so that an extension can be declared on one. */
const records = [2, 3, 4, 5, 6, 7, 8, 9].map((length) => {
  const positions = Array.from({ length }, (_, index) => index + 1);
  const fields = positions.map((position) => `T${position} $${position};`);
  return `class Record${length}<${positions.map((position) => `T${position}`)}> { ${fields.join(' ')} }`;
});

export const stubs = `
class Object { String toString(); }
${records.join('\n')}
class String {
${stubsFor('trim trimLeft trimRight substring toLowerCase toUpperCase replaceAll', 'String #();')}
List<String> split();
}
class int {}
class Iterable<E> {
${stubsFor('first last single firstOrNull lastOrNull singleOrNull', 'E #;')}
${stubsFor('reversed nonNulls', 'Iterable<E> #;')}
Iterable<(int, E)> indexed;
${stubsFor('firstWhere lastWhere singleWhere firstWhereOrNull elementAt removeAt removeLast removeFirst', 'E #(bool Function(E) test);')}
${stubsFor('where skip take skipWhile takeWhile followedBy sublist toList toSet', 'List<E> #(bool Function(E) test);')}
${stubsFor('forEach any every indexWhere removeWhere sort listen', 'void #(void Function(E, E) action);')}
Iterable<R> map<R>(R Function(E) change);
Iterable<R> expand<R>(Iterable<R> Function(E) change);
${stubsFor('whereType cast', 'Iterable<R> #<R>();')}
}
${stubsFor('List Array Set Queue Stream', 'class #<E> extends Iterable<E> {}')}
class Map<K, V> {
Iterable<K> keys;
Iterable<V> values;
Iterable<MapEntry<K, V>> entries;
${stubsFor('remove putIfAbsent', 'V #();')}
void forEach(void Function(K, V) action);
}
class MapEntry<K, V> { K key; V value; }
class Future<T> { Future<R> then<R>(R Function(T) next); }
class State<T> { T widget; }
`;
