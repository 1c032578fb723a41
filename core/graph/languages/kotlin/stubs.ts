import { stubsFor } from '../stub-text';

/** `Int` extends `Long` here, since a whole number in the source can be passed as either. */
export const stubs = `
class Object {
fun toString(): String
}
typealias Any = Object
class \`$null\`
class Number
final class KClass
class Enum {
val name: String
}
${stubsFor('Char Boolean ByteArray', 'final class #')}
${stubsFor('Long Float Double', 'final class # : Number')}
final class Int : Long
class CharSequence {
${stubsFor('trim trimIndent trimMargin trimStart trimEnd lowercase uppercase replace substring toString', 'fun #(): String')}
${stubsFor('split lines', 'fun #(): List<String>')}
}
final class String : CharSequence
class Iterable<T> {
${stubsFor('get first last single firstOrNull lastOrNull singleOrNull find findLast getOrNull elementAt next', 'fun #(test: (T) -> Boolean): T')}
${stubsFor('random removeFirst removeLast removeAt maxBy minBy maxByOrNull minByOrNull', 'fun #(key: (T) -> Any): T')}
${stubsFor('filter filterNot filterNotNull sorted sortedBy sortedByDescending distinct distinctBy reversed onEach', 'fun #(test: (T) -> Any): List<T>')}
${stubsFor('take takeLast takeWhile drop dropLast dropWhile plus minus orEmpty toList toMutableList', 'fun #(test: (T) -> Any): List<T>')}
${stubsFor('toSet toMutableSet', 'fun #(): Set<T>')}
${stubsFor('forEach any all none count sumOf indexOfFirst indexOfLast removeAll removeIf collect', 'fun #(action: (T) -> Any)')}
${stubsFor('map mapNotNull', 'fun <R> #(change: (T) -> R): List<R>')}
fun <R> flatMap(change: (T) -> List<R>): List<R>
fun <R> mapIndexed(change: (Int, T) -> R): List<R>
fun <R> filterIsInstance(): List<R>
fun <K> associateBy(key: (T) -> K): Map<K, T>
fun <K> groupBy(key: (T) -> K): Map<K, List<T>>
fun forEachIndexed(action: (Int, T) -> Any)
fun joinToString(separator: String, change: (T) -> Any): String
fun asSequence(): Sequence<T>
fun iterator(): Iterable<T>
}
${stubsFor('Collection Array Sequence Flow', 'class #<T> : Iterable<T>')}
${stubsFor('List Set MutableCollection ArrayDeque', 'class #<T> : Collection<T>')}
${stubsFor('MutableList ArrayList', 'class #<T> : List<T>')}
${stubsFor('MutableSet HashSet LinkedHashSet', 'class #<T> : Set<T>')}
class Map<K, V> {
${stubsFor('get getValue getOrPut getOrElse getOrDefault remove', 'fun #(): V')}
val keys: Set<K>
val values: Collection<V>
}
${stubsFor('MutableMap HashMap LinkedHashMap', 'class #<K, V> : Map<K, V>')}
class Lazy<T> {
val value: T
}
fun <T> lazy(make: () -> T): Lazy<T>
${stubsFor('listOf listOfNotNull emptyList mutableListOf arrayListOf', 'fun <T> #(vararg items: T): MutableList<T>')}
${stubsFor('setOf emptySet mutableSetOf hashSetOf', 'fun <T> #(vararg items: T): MutableSet<T>')}
${stubsFor('mapOf emptyMap mutableMapOf hashMapOf', 'fun <K, V> #(): MutableMap<K, V>')}
fun <T> arrayOf(vararg items: T): Array<T>
${stubsFor('requireNotNull checkNotNull', 'fun <T> #(value: T): T')}
${stubsFor('run runBlocking remember', 'fun <R> #(block: () -> R): R')}
`;
