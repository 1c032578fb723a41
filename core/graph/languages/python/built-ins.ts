const names = new Set(
  `abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod compile complex delattr
  dict dir divmod enumerate eval exec exit filter float format frozenset getattr globals hasattr hash help hex id input
  int isinstance issubclass iter len list locals map max memoryview min next object oct open ord pow print property
  quit range repr reversed round set setattr slice sorted staticmethod str sum super tuple type vars zip reveal_type get_ipython
  copyright credits license Ellipsis NotImplemented Exception BaseException ExceptionGroup BaseExceptionGroup
  GeneratorExit KeyboardInterrupt StopIteration StopAsyncIteration SystemExit Warning _
  basestring unicode unichr long xrange raw_input`.split(/\s+/),
);

const failures =
  /^(?:(?:Arithmetic|Assertion|Attribute|BlockingIO|BrokenPipe|Buffer|ChildProcess|Connection(?:Aborted|Refused|Reset)?|EOF|Environment|FileExists|FileNotFound|FloatingPoint|IO|Import|Indentation|Index|Interrupted|IsADirectory|Key|Lookup|Memory|ModuleNotFound|Name|NotADirectory|NotImplemented|OS|Overflow|Permission|ProcessLookup|Recursion|Reference|Runtime|Syntax|System|Tab|Timeout|Type|UnboundLocal|Unicode(?:Decode|Encode|Translate)?|Value|Windows|ZeroDivision)Error|(?:Bytes|(?:Pending)?Deprecation|Encoding|Future|Import|Resource|Runtime|Syntax|Unicode|User)Warning)$/;

export const specialNames = /^(?:__\w+__|mro)$/;

export const isBuiltIn = (name: string) => names.has(name) || failures.test(name) || specialNames.test(name);
