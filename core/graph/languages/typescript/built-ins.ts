import globals from 'globals';

const platforms = [
  'builtin',
  'browser',
  'node',
  'worker',
  'serviceworker',
  'amd',
  'jest',
  'vitest',
  'mocha',
  'jasmine',
] as const;

/** The names that `globals` lacks: other runtimes, and what exists only as a type. */
const others = `arguments NodeJS Deno Bun cy Cypress JSX React Express bigint
  Partial Required Readonly Record Pick Omit Exclude Extract NonNullable Parameters ConstructorParameters ReturnType
  InstanceType Awaited NoInfer ThisType ThisParameterType OmitThisParameter Uppercase Lowercase Capitalize Uncapitalize
  ArrayLike ArrayBufferLike ArrayBufferView PromiseLike IArguments TemplateStringsArray PropertyKey ImportMeta
  Disposable AsyncDisposable CallableFunction NewableFunction ProxyHandler BufferSource BufferEncoding BodyInit HeadersInit
  ReadonlySetLike MapIterator SetIterator ArrayIterator BuiltinIteratorReturn DecoratorContext
  ResponseType RegistrationOptions NodeListOf ChildNode ParentNode JsonWebKey KeyUsage Transferable ErrorOptions BlobPart FormDataEntryValue`;

const names = new Set([
  ...platforms.flatMap((platform) => Object.keys(globals[platform])),
  ...others.split(/\s+/),
]);

/** The families of types in TypeScript's own library. */
const families = [
  /^(?:HTML|SVG|DOM|CSS|IDB|RTC|WebGL|Canvas|Scroll|Algorithm|Crypto|RegExp)[A-Z]/,
  /^(?:Readable|Writable)Stream|^Request(?:Info|Credentials|Mode|Redirect|Cache)$|^(?:Add)?EventListener/,
  /^(?:Async)?(?:Iter(?:ator|able)|Generator)|^Promise\w+Result$|^(?:Typed)?PropertyDescriptor/,
  /^(?:Class|Method|Property|Parameter)\w*Decorator|^(?:Rsa|Ec|Aes|Hmac)\w+(?:Params|Algorithm)$/,
];

export function isBuiltIn(name: string): boolean {
  const stem = name.replace(/(?:Init|Constructor|EventMap|Options|Callback)$/, '');
  return (
    names.has(name) ||
    (/^[A-Z]/.test(stem) && names.has(stem)) ||
    families.some((family) => family.test(name))
  );
}
