import { stubsFor } from '../stub-text';
import { platformStubs } from './platform-stubs';

const box = (name: string, primitive: string, bases: string) =>
  `final class ${name} ${bases} Comparable<${name}>, Serializable {
    $${primitive} $converted; $${primitive} ${primitive}Value(); static ${name} valueOf(Object value);
    static $${primitive} MAX_VALUE, MIN_VALUE, NaN, POSITIVE_INFINITY, NEGATIVE_INFINITY; static ${name} TRUE, FALSE;
    static $${primitive} parse${name === 'Integer' ? 'Int' : name}(Object... text);
  }`;

/** The types of the standard library that pass the repository's values through, or that decide among overloads. */
export const stubs = `
class Object { String toString(); int hashCode(); boolean equals(Object other); Class<Object> getClass(); }
interface Serializable {} interface Cloneable {} interface Comparable<T> { int compareTo(T other); }
 interface Type {} interface Appendable {}
final class $null {} final class $boolean { Boolean $converted; }
final class $byte extends $short { Byte $converted; } final class $short extends $int { Short $converted; }
final class $char extends $int { Character $converted; } final class $int extends $long { Integer $converted; }
final class $long extends $float { Long $converted; } final class $float extends $double { Float $converted; }
final class $double { Double $converted; }
class Number implements Serializable { int intValue(); long longValue(); double doubleValue(); float floatValue(); }
${['Byte', 'Short', 'Long', 'Float', 'Double'].map((name) => box(name, name.toLowerCase(), 'extends Number implements')).join('\n')}
${box('Integer', 'int', 'extends Number implements')} ${box('Boolean', 'boolean', 'implements')} ${box('Character', 'char', 'implements')}
${stubsFor('BigDecimal BigInteger', 'class # extends Number implements Comparable<#> { static # valueOf(Object value); static # ZERO, ONE, TEN;\n # add(Object... a); # subtract(Object... a); # multiply(Object... a); # divide(Object... a); }')}
interface CharSequence { int length(); char charAt(int at); boolean isEmpty(); }
final class String implements CharSequence, Comparable<String>, Serializable {
  ${stubsFor('substring trim strip toLowerCase toUpperCase replace replaceAll replaceFirst concat repeat format formatted valueOf join intern', 'String #(Object... any);')}
  ${stubsFor('indexOf lastIndexOf codePointAt compareTo', 'int #(Object... any);')}
  ${stubsFor('startsWith endsWith contains matches equalsIgnoreCase isBlank', 'boolean #(Object... any);')}
  char[] toCharArray(); byte[] getBytes(Object... any); String[] split(Object... any);
}
${stubsFor('StringBuilder StringBuffer', 'final class # implements CharSequence, Appendable, Serializable { # append(Object... any); }')}
final class Class<T> implements Type, AnnotatedElement, Serializable { T cast(Object value); String getName(); String getSimpleName(); }
final class Array<T> implements Cloneable, Serializable { int length; T[] clone(); }
class Enum<E> implements Comparable<E>, Serializable { String name(); int ordinal(); Class<E> getDeclaringClass(); }
interface Runnable { void run(); } interface Callable<T> { T call(); } interface Supplier<T> { T get(); }
interface Consumer<T> { void accept(T value); } interface BiConsumer<T, U> { void accept(T one, U other); }
interface Predicate<T> { boolean test(T value); } interface BiPredicate<T, U> { boolean test(T one, U other); }
interface Function<T, R> { R apply(T value); } interface BiFunction<T, U, R> { R apply(T one, U other); }
interface UnaryOperator<T> extends Function<T, T> {} interface BinaryOperator<T> extends BiFunction<T, T, T> {}
interface Comparator<T> { int compare(T one, T other); }
interface Iterator<T> { T next(); boolean hasNext(); } interface ListIterator<T> extends Iterator<T> { T previous(); }
interface Iterable<T> { Iterator<T> iterator(); default void forEach(Consumer<T> action) {} }
interface Collection<T> extends Iterable<T> { Stream<T> stream(); int size(); boolean isEmpty(); boolean removeIf(Predicate<T> test); }
interface List<T> extends Collection<T> {
  T get(int index); T getFirst(); T getLast(); T remove(int index); T set(int index, T item); List<T> subList(int from, int to);
  ListIterator<T> listIterator(Object... from); void sort(Comparator<T> order);
  static <E> List<E> of(E... items); static <E> List<E> copyOf(Iterable<E> items);
}
interface Set<T> extends Collection<T> { static <E> Set<E> of(E... items); static <E> Set<E> copyOf(Iterable<E> items); }
interface Queue<T> extends Collection<T> { T peek(); T poll(); T remove(); T element(); }
interface Deque<T> extends Queue<T> { ${stubsFor('pop getFirst getLast peekFirst peekLast pollFirst pollLast removeFirst removeLast', 'T #();')} }
class ArrayList<T> implements List<T>, Cloneable, Serializable {} class LinkedList<T> implements List<T>, Deque<T>, Cloneable, Serializable {}
class ArrayDeque<T> implements Deque<T>, Cloneable, Serializable {} class Stack<T> implements List<T> { T pop(); T peek(); }
class HashSet<T> implements Set<T>, Cloneable, Serializable {} class LinkedHashSet<T> extends HashSet<T> {}
interface SortedSet<T> extends Set<T> { T first(); T last(); } class TreeSet<T> implements SortedSet<T>, Cloneable, Serializable {}
interface Map<K, V> {
  interface Entry<K, V> { K getKey(); V getValue(); }
  V get(K key); V remove(K key); V put(K key, V value); V getOrDefault(K key, V other); V computeIfAbsent(K key, Function<K, V> make);
  Set<K> keySet(); Collection<V> values(); Set<Entry<K, V>> entrySet(); void forEach(BiConsumer<K, V> action); int size();
}
interface Entry<K, V> extends Map.Entry<K, V> {}
${stubsFor('ConcurrentMap SortedMap', 'interface #<K, V> extends Map<K, V> {}')}
class HashMap<K, V> implements Map<K, V>, Cloneable, Serializable {} class LinkedHashMap<K, V> extends HashMap<K, V> {}
class TreeMap<K, V> implements SortedMap<K, V>, Serializable {} class ConcurrentHashMap<K, V> implements ConcurrentMap<K, V>, Serializable {}
${stubsFor('ThreadLocal AtomicReference WeakReference SoftReference Future', 'class #<T> { T get(Object... any); }')}
final class Optional<T> {
  T get(); T orElse(T other); T orElseGet(Object other); T orElseThrow(Object... error);
  void ifPresent(Consumer<T> action); Optional<T> filter(Predicate<T> test); <R> Optional<R> map(Function<T, R> change);
  <R> R flatMap(Function<T, R> change); static <E> Optional<E> of(E value); static <E> Optional<E> ofNullable(E value);
}
interface Stream<T> {
  ${stubsFor('filter takeWhile dropWhile peek', 'Stream<T> #(Predicate<T> test);')} ${stubsFor('sorted distinct limit skip parallel', 'Stream<T> #(Comparator<T>... any);')}
  ${stubsFor('anyMatch allMatch noneMatch', 'boolean #(Predicate<T> test);')} ${stubsFor('findFirst findAny min max', 'Optional<T> #(Comparator<T>... any);')}
  ${stubsFor('forEach forEachOrdered mapToInt mapToLong mapToDouble', 'void #(Consumer<T> action);')}
  <R> Stream<R> map(Function<T, R> change); <R> R flatMap(Function<T, R> change); List<T> toList(); static <E> Stream<E> of(E... items);
}
class Arrays { static <E> List<E> asList(E... items); static <E> Stream<E> stream(E[] items); }
class Collections {
  static <E> List<E> singletonList(E item); static <E> Set<E> singleton(E item); static <E> List<E> emptyList(); static <E> Set<E> emptySet();
  ${stubsFor('unmodifiableList unmodifiableSet unmodifiableMap unmodifiableCollection', 'static <C> C #(C items);')}
}
${platformStubs}
class Objects { static <T> T requireNonNull(T value, Object... message); }
`;
