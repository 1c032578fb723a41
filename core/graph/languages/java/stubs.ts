const collections = 'Collection List ArrayList LinkedList Set HashSet TreeSet Queue Deque ArrayDeque';
const maps = 'HashMap LinkedHashMap TreeMap ConcurrentMap ConcurrentHashMap';

export const stubs = `
class Iterable<T> {
  Iterator<T> iterator(); void forEach(Consumer<T> action); Stream<T> stream();
  T get(int index); T getFirst(); T getLast(); T peek(); T poll(); T pop();
}
class Iterator<T> { T next(); }
class Optional<T> {
  T get(); T orElse(T other); T orElseGet(Object other); T orElseThrow(Object... error);
  void ifPresent(Consumer<T> action); Optional<T> filter(Predicate<T> test); <R> Optional<R> map(Function<T, R> change);
}
class Stream<T> {
  Stream<T> filter(Predicate<T> test); <R> Stream<R> map(Function<T, R> change); void forEach(Consumer<T> action);
  boolean anyMatch(Predicate<T> test); boolean allMatch(Predicate<T> test); Optional<T> findFirst(); List<T> toList();
}
class Map<K, V> { V get(K key); V remove(K key); V getOrDefault(K key, V other); Set<K> keySet(); Collection<V> values(); }
${collections.replace(/\w+/g, 'class $&<T> extends Iterable<T> {}')}
${maps.replace(/\w+/g, 'class $&<K, V> extends Map<K, V> {}')}
`;
