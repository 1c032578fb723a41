const javaLang =
  /^(?:Override|Deprecated|SuppressWarnings|SafeVarargs|FunctionalInterface|System|Math|StrictMath|Thread\w*|InheritableThreadLocal|Runtime|RuntimePermission|Process\w*|Void|Throwable|AutoCloseable|Readable|ClassLoader|ClassValue|Package|Module|ModuleLayer|Record|StackTraceElement|StackWalker|SecurityManager|Exception|Error)$/;
const failures =
  /^(?:Arithmetic|ArrayIndexOutOfBounds|ArrayStore|ClassCast|ClassNotFound|CloneNotSupported|EnumConstantNotPresent|Illegal(?:Access|Argument|Caller|MonitorState|State|ThreadState)|IndexOutOfBounds|Instantiation|Interrupted|NegativeArraySize|NoSuch(?:Field|Method)|NullPointer|NumberFormat|ReflectiveOperation|Runtime|Security|StringIndexOutOfBounds|TypeNotPresent|UnsupportedOperation|AbstractMethod|Assertion|ClassFormat|ExceptionInInitializer|IncompatibleClassChange|Internal|Linkage|NoClassDefFound|OutOfMemory|StackOverflow|Unknown|UnsatisfiedLink|UnsupportedClassVersion|Verify|VirtualMachine)(?:Exception|Error)$/;
/** The first name of a fully qualified one. */
const topPackage = /^(?:javax?|jakarta|jdk|sun|com|org|net|io|edu|android|lombok|kotlin|scala)$/;

/** The conventional names of classes that annotation processors and build tools write. */
const generated =
  /^(?:Q[A-Z][a-z]\w*|Auto(?:Value|Builder)_\w+|(?:Dagger|Immutable)[A-Z]\w*|[A-Z]\w*(?:_|MapperImpl|Grpc|OrBuilder|OuterClass)|R|BuildConfig)$/;

export const objectMembers = /^(?:toString|hashCode|equals|getClass|clone|finalize|notify|notifyAll|wait)$/;

export const universalMembers = new RegExp(`${objectMembers.source}|${generated.source}`);

/** Checks for a name of `java.lang` or `Object`, or a generated one. Those that the stubs declare are found there. */
export const isBuiltIn = (name: string) =>
  [javaLang, failures, topPackage, universalMembers].some((names) => names.test(name));
