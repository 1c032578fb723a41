import { stubsFor } from '../stub-text';

const unwrapping = `
  ${stubsFor('unwrap expect unwrap_or unwrap_or_else unwrap_or_default get_or_insert get_or_insert_with insert', 'fn #(self) -> T;')}
  ${stubsFor('as_ref as_mut as_deref as_deref_mut take clone cloned copied or or_else replace inspect_err', 'fn #(self) -> Self;')}
  ${stubsFor('ok_or ok_or_else context with_context wrap_err', 'fn #(self) -> Result<T>;')}
  ${stubsFor('iter iter_mut into_iter', 'fn #(self) -> Array<T>;')} fn ok(self) -> Option<T>;
  ${stubsFor('filter inspect is_some_and is_ok_and is_none_or', 'fn #(self, visit: fn(T)) -> Self;')}
  fn map<U>(self, change: fn(T) -> U) -> Option<U>; fn and_then<U>(self, change: fn(T) -> U) -> U;
  ${stubsFor('map_or map_or_else', 'fn #<U>(self, other: U, change: fn(T) -> U) -> U;')}
  fn flatten(self) -> T; fn transpose(self) -> Self;`;

/**
 * Type stubs for the standard library. Slices, vectors and iterators are all `Array` here, since only their
 * items matter.
 */
export const stubs = `
trait Object { ${stubsFor('clone to_owned into_inner into_owned get_ref to_mut', 'fn #(self) -> Self;')} fn to_string(self) -> String; }
trait Option<T> { ${unwrapping} }
trait Result<T, E> {
  ${unwrapping.replace('fn unwrap_or_else(self) -> T;', 'fn unwrap_or_else(self, other: fn(E)) -> T;')}
  fn map_err<F>(self, change: fn(E) -> F) -> Result<T, F>; fn err(self) -> Option<E>; ${stubsFor('unwrap_err expect_err', 'fn #(self) -> E;')}
}
fn Some<T>(value: T) -> Option<T> {}
fn Ok<T>(value: T) -> Result<T> {}
trait Array<T> {
  fn new() -> Array<T>; fn with_capacity() -> Array<T>;
  ${stubsFor('iter iter_mut into_iter par_iter into_par_iter rev cloned copied clone skip take drain chain peekable by_ref', 'fn #(self) -> Self;')}
  ${stubsFor('collect to_vec as_slice as_mut_slice as_ref step_by fuse cycle into_boxed_slice split_off', 'fn #(self) -> Self;')}
  ${stubsFor('next next_back peek nth first last first_mut last_mut get get_mut pop pop_front pop_back front back min max', 'fn #(self) -> Option<T>;')}
  ${stubsFor('filter for_each try_for_each any all retain position take_while skip_while inspect sort_by_key sort_unstable_by_key', 'fn #(self, visit: fn(T)) -> Self;')}
  ${stubsFor('find min_by_key max_by_key', 'fn #(self, test: fn(T)) -> Option<T>;')} ${stubsFor('remove swap_remove', 'fn #(self) -> T;')}
  ${stubsFor('sort_by sort_unstable_by dedup_by', 'fn #(self, order: fn(T, T));')} ${stubsFor('windows chunks', 'fn #(self) -> Array<Array<T>>;')}
  fn map<U>(self, change: fn(T) -> U) -> Array<U>; fn fold<U>(self, first: U, step: fn(U, T) -> U) -> U;
  ${stubsFor('filter_map flat_map map_while', 'fn #<U>(self, change: fn(T) -> Array<U>) -> Array<U>;')}
  fn find_map<U>(self, change: fn(T) -> U) -> U; fn zip<U>(self, other: Array<U>) -> Array<(T, U)>;
  fn enumerate(self) -> Array<(usize, T)>; fn flatten<U>(self) -> T; fn split_first(self) -> Option<(T, Array<T>)>;
}
${stubsFor('Vec VecDeque HashSet BTreeSet IndexSet BinaryHeap Iterator IntoIterator DoubleEndedIterator ExactSizeIterator Peekable', 'type #<T> = Array<T>;')}
trait Map<K, V>: Array<(K, V)> {
  fn new() -> Map<K, V>; ${stubsFor('get get_mut remove insert', 'fn #(self) -> Option<V>;')} fn entry(self) -> MapEntry<V>;
  ${stubsFor('values values_mut into_values', 'fn #(self) -> Array<V>;')} ${stubsFor('keys into_keys', 'fn #(self) -> Array<K>;')}
  ${stubsFor('iter iter_mut into_iter drain', 'fn #(self) -> Array<(K, V)>;')}
}
${stubsFor('Values ValuesMut IntoValues', 'type #<K, V> = Array<V>;')} ${stubsFor('Iter IterMut IntoIter', 'type #<T> = Array<T>;')}
trait MapEntry<V> { ${stubsFor('or_insert or_insert_with or_default', 'fn #(self) -> V;')} }
${stubsFor('HashMap BTreeMap IndexMap FxHashMap', 'type #<K, V> = Map<K, V>;')}
${stubsFor('Box Rc Arc', 'trait # { fn new<T>(value: T) -> T; fn clone<T>(value: T) -> T; }')}
trait Mutex<T> { fn new<U>(value: U) -> Mutex<U>; fn lock(self) -> Result<T>; }
trait RwLock<T> { fn new<U>(value: U) -> RwLock<U>; fn read(self) -> Result<T>; fn write(self) -> Result<T>; }
trait RefCell<T> { fn new<U>(value: U) -> RefCell<U>; ${stubsFor('borrow borrow_mut get_mut into_inner', 'fn #(self) -> T;')} }
${stubsFor('OnceLock OnceCell', 'trait #<T> { fn get(self) -> Option<T>; fn get_or_init(self) -> T; }')}
trait AsRef<T> { fn as_ref(self) -> T; } trait Into<T> { fn into(self) -> T; } trait Borrow<T> { fn borrow(self) -> T; }
`;
