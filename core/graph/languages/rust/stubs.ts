const unwrapping = `
  fn unwrap(self) -> T; fn expect(self) -> T; fn unwrap_or(self) -> T; fn unwrap_or_else(self) -> T;
  fn unwrap_or_default(self) -> T; fn as_ref(self) -> Self; fn as_mut(self) -> Self; fn take(self) -> Self;
  fn clone(self) -> Self; fn ok(self) -> Option<T>; fn ok_or(self) -> Result<T>; fn ok_or_else(self) -> Result<T>;
  fn map_err(self) -> Self; fn context(self) -> Result<T>; fn with_context(self) -> Result<T>;
  fn map<U>(self, change: fn(T) -> U) -> Option<U>; fn and_then<U>(self, change: fn(T) -> U) -> U;`;

/**
 * Type stubs for the standard library. Slices, vectors and iterators are all `Array` here, since only their
 * items matter.
 */
export const stubs = `
trait Option<T> { ${unwrapping} }
trait Result<T> { ${unwrapping} }
fn Some<T>(value: T) -> Option<T> {}
fn Ok<T>(value: T) -> Result<T> {}
trait Array<T> {
  fn new() -> Array<T>; fn with_capacity() -> Array<T>;
  ${'iter iter_mut into_iter rev cloned clone skip take drain'.replace(/\w+/g, 'fn $&(self) -> Self;')}
  ${'next first last get get_mut pop'.replace(/\w+/g, 'fn $&(self) -> Option<T>;')}
  ${'filter for_each any all retain'.replace(/\w+/g, 'fn $&(self, visit: fn(T)) -> Self;')}
  fn find(self, test: fn(T)) -> Option<T>; fn map<U>(self, change: fn(T) -> U) -> Array<U>;
  fn enumerate(self) -> Array<(usize, T)>;
}
${'Vec VecDeque HashSet BTreeSet Iterator IntoIterator'.replace(/\w+/g, 'type $&<T> = Array<T>;')}
${'Box Rc Arc'.replace(/\w+/g, 'trait $& { fn new<T>(value: T) -> T; fn clone<T>(value: T) -> T; }')}
trait Mutex<T> { fn lock(self) -> Result<T>; }
trait RefCell<T> { fn borrow(self) -> T; fn borrow_mut(self) -> T; }
trait Clone { fn clone(self) -> Self; }
trait Default { fn default() -> Self; }
`;
