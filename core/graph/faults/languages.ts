/* What the checks for faults need to know about how languages differ. */
import { fileTypeOf } from '../parse/file-type';

export function languageOf({ path }: { path: string }): string {
  return fileTypeOf(path)?.language.name ?? '';
}

/** Whether a compiler checks this file's members and arguments, so that a mismatch is always an error. */
export function isTypeChecked(path: string, language: string): boolean {
  return language === 'typescript'
    ? /\.[cm]?tsx?$/.test(path)
    : /^(?:go|rust|java|kotlin|csharp|swift|dart)$/.test(language);
}

/** Whether a parameter's type, and a function's result, are written before the name. */
export function putsTypesFirst(language: string): boolean {
  return /^(?:java|csharp|cpp|dart|php)$/.test(language);
}

/** The kind of value that a primitive type holds, or `undefined` for any other type. */
export function primitiveKindOf(type: string): 'text' | 'number' | 'boolean' | undefined {
  if (/^(?:string|String|str|&str|&'staticstr)$/.test(type)) return 'text';
  if (/^(?:bool|boolean|Bool|Boolean)$/.test(type)) return 'boolean';
  const isNumber =
    /^(?:number|u?int\d*|long|short|float\d*|double|[iuf]\d+|[iu]size|Int|Integer|Long|Float|Double)$/.test(
      type,
    );
  return isNumber ? 'number' : undefined;
}
