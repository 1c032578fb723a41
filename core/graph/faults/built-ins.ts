import globals from 'globals';

const words = (text: string) => text.split(/\s+/);

const javascript = [
  ...[globals.builtin, globals.browser, globals.node, globals.worker, globals.serviceworker, globals.amd],
  ...[
    globals.jest,
    globals.vitest,
    globals.mocha,
    globals.jasmine,
    globals.qunit,
    globals.jquery,
    globals.webextensions,
  ],
].flatMap((names) => Object.keys(names));

const python = `abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod compile complex
copyright credits delattr dict dir display divmod enumerate eval exec exit filter float format frozenset get_ipython getattr
globals hasattr hash help hex id input int isinstance issubclass iter len license list locals map max memoryview min next object
oct open ord pow print property quit range repr reveal_type reversed round set setattr slice sorted staticmethod str sum super
tuple type vars zip Ellipsis NotImplemented BaseException BaseExceptionGroup Exception ExceptionGroup GeneratorExit
KeyboardInterrupt StopAsyncIteration StopIteration SystemExit basestring buffer cmp execfile file long raw_input reduce reload
unichr unicode xrange _`;

const go = `any append bool byte cap clear close comparable complex complex128 complex64 copy delete error false float32 float64
imag int int16 int32 int64 int8 iota len make max min new nil panic print println real recover rune string true uint uint16 uint32
uint64 uint8 uintptr C _`;

const rust = `drop size_of size_of_val align_of align_of_val std core alloc self crate super bool char str f32 f64 i8 i16 i32 i64
i128 isize u8 u16 u32 u64 u128 usize Some None Ok Err Option Result Vec String Box Default Clone From Into Iterator Self _
Copy Send Sized Sync Unpin Drop Fn FnMut FnOnce AsyncFn AsyncFnMut AsyncFnOnce ToOwned PartialEq PartialOrd Eq Ord AsRef AsMut Extend
IntoIterator DoubleEndedIterator ExactSizeIterator ToString TryFrom TryInto FromIterator Future IntoFuture Debug Hash`;

const java = `java javax jakarta com org net io clone equals finalize getClass hashCode notify notifyAll toString wait Appendable
AutoCloseable Boolean Byte CharSequence Character Class ClassLoader ClassValue Cloneable Comparable Deprecated Double Enum Error
Exception Float FunctionalInterface IO InheritableThreadLocal Integer Iterable Long Math Module ModuleLayer Number Object Override
Package Process ProcessBuilder ProcessHandle Readable Record Runnable Runtime RuntimePermission SafeVarargs ScopedValue
SecurityManager Short StackTraceElement StackWalker StrictMath String StringBuffer StringBuilder SuppressWarnings System Thread
ThreadDeath ThreadGroup ThreadLocal Throwable Void`;

const builtIns: Readonly<Record<string, ReadonlySet<string>>> = {
  typescript: new Set([
    ...javascript,
    ...words('arguments undefined Bun Deno defineProps defineEmits defineExpose withDefaults'),
  ]),
  python: new Set(words(python)),
  go: new Set(words(go)),
  rust: new Set(words(rust)),
  java: new Set(words(java)),
};

/** Whether the list of a language's built-in functions and values is complete, so that any other name is undefined. */
export function knowsBuiltIns(language: string): boolean {
  return language in builtIns;
}

export function isBuiltIn(language: string, name: string): boolean {
  return (
    name.endsWith('!') ||
    (language === 'java' && /[a-z](?:Error|Exception)$/.test(name)) ||
    builtIns[language]?.has(name) ||
    (language === 'python' && /^__\w+__$|[a-zSO](?:Error|Warning)$/.test(name))
  );
}
