/* The ways in which a call can disagree with the function that it reaches. */
import { type Message, msg } from '../../schemas/message';
import type { CallSyntax } from './call-syntax';
import { primitiveKindOf } from './languages';
import type { Parameter, Signature } from './signature';
import { areUnlike } from './type-names';

export interface Mismatch {
  message: Message;
  /** A compiler or the runtime would certainly object. */
  isSure: boolean;
}

export interface CheckedCall {
  /** The function's full name. */
  name: string;
  language: string;
  isTypeChecked: boolean;
  syntax: CallSyntax;
  signature: Signature;
}

/** A call whose statement is older than the signature that it now meets. */
interface OutdatedCall extends CheckedCall {
  former: Signature;
  /** Gives a type of the old signature the names that it has now. */
  renamed(type: string): string;
  /** Whether a type is a name for other types, so that its spelling says nothing. */
  isAlias(type: string): boolean;
  /** Whether the first type extends or implements the second, so that it is accepted wherever that is. */
  isSubtype(type: string, base: string): boolean;
  /** The code around the call was edited too, and may have been adapted. */
  isCallerEdited: boolean;
  isCallerAsync: boolean;
}

/** Pairs each argument with the parameter that receives it. */
function bind({ arguments: given }: CallSyntax, { parameters }: Signature): (Parameter | undefined)[] {
  const positional = parameters.filter(
    ({ passed, gathers }) => passed !== 'by-keyword' && gathers !== 'keywords',
  );
  return given.map(({ keyword }, index) =>
    keyword
      ? (parameters.find(
          ({ name, passed, gathers }) => name === keyword && passed !== 'by-position' && !gathers,
        ) ?? parameters.find(({ gathers }) => gathers === 'keywords'))
      : (positional[index] ?? positional.find(({ gathers }) => gathers)),
  );
}

/** Checks a call against a signature alone. */
export function checkArguments({
  name,
  language,
  isTypeChecked,
  syntax,
  signature,
}: CheckedCall): Mismatch | undefined {
  const bound = bind(syntax, signature);
  const unknown = syntax.arguments.find(({ keyword }, index) => keyword && !bound[index])?.keyword;
  if (unknown)
    return {
      message: msg`These calls name a parameter ${unknown}, which ${name} does not have.`,
      isSure: true,
    };
  if (syntax.hasSpread) return undefined;
  if (language === 'python') {
    const lacking = signature.parameters.find(
      (one) => !one.isOptional && !one.gathers && !bound.includes(one),
    );
    if (lacking)
      return { message: msg`These calls do not pass ${lacking.name}, which ${name} requires.`, isSure: true };
    if (bound.includes(undefined))
      return {
        message: msg`These calls pass a number of arguments that ${name} does not take.`,
        isSure: true,
      };
  }
  const mistyped = bound.find((parameter, index) => {
    const [wanted, { literal } = {}] = [
      parameter && !parameter.gathers && primitiveKindOf(parameter.type),
      syntax.arguments[index],
    ];
    // In Python, a boolean is a number.
    return (
      wanted &&
      literal &&
      wanted !== literal &&
      !(language === 'python' && literal === 'boolean' && wanted === 'number')
    );
  });
  if (mistyped)
    return {
      message: msg`These calls pass ${mistyped.name} a value that is not of type ${mistyped.type}, as ${name} requires.`,
      isSure: isTypeChecked,
    };
  const count = signature.results?.length;
  if (
    language === 'go' &&
    syntax.receivers !== undefined &&
    count !== undefined &&
    count !== syntax.receivers
  )
    return {
      message: msg`These calls receive a number of results that ${name} does not give.`,
      isSure: true,
    };
  return undefined;
}

function checkWaiting({
  isCallerAsync,
  name,
  language,
  syntax: { result },
  signature,
  former,
}: OutdatedCall): Mismatch | undefined {
  // Elsewhere than in JavaScript and C#, such a call does not even start.
  const needsAwait = language === 'python' || language === 'rust';
  if (
    signature.isAsync &&
    !former.isAsync &&
    result !== 'awaited' &&
    result !== 'deferred' &&
    !(result === 'passed' && isCallerAsync && !needsAwait)
  ) {
    const isSure = result === 'used' || (needsAwait && result === 'ignored');
    return { message: msg`${name} is asynchronous now, and these calls do not wait for it.`, isSure };
  }
  return former.isAsync && !signature.isAsync && result === 'awaited' && needsAwait && language === 'rust'
    ? { message: msg`${name} is no longer asynchronous, and these calls still wait for it.`, isSure: true }
    : undefined;
}

function checkParameters(call: OutdatedCall): Mismatch | undefined {
  const { name, language, syntax, signature, former, renamed, isAlias, isSubtype, isCallerEdited } = call;
  const [was, is] = [bind(syntax, former), bind(syntax, signature)];
  const has = ({ parameters }: Signature, wanted: Parameter) =>
    parameters.some((one) => one.name === wanted.name);
  const differs = is.some((now, index) => {
    const old = was[index];
    if (!old || !now) return false;
    if (old.name !== now.name && (has(signature, old) || has(former, now))) return true;
    return (
      areUnlike(renamed(old.type), now.type, language) &&
      ![old.type, now.type].some(isAlias) &&
      !isSubtype(renamed(old.type), now.type) &&
      !isCallerEdited
    );
  });
  const message = msg`The parameters of ${name} changed in order or type, and these calls were not changed with them.`;
  return differs ? { message, isSure: false } : undefined;
}

function checkResult({
  name,
  language,
  syntax,
  signature,
  former,
  renamed,
  isAlias,
  isSubtype,
  isCallerEdited,
}: OutdatedCall): Mismatch | undefined {
  const [was, is] = [former.results?.map(renamed), signature.results];
  if (!was?.length || !is || syntax.result === 'ignored' || former.isAsync !== signature.isAsync)
    return undefined;
  if (is.length === 0)
    return {
      message: msg`${name} no longer gives a result, and these calls use one.`,
      isSure: syntax.result === 'used' && /^(?:go|java|csharp)$/.test(language),
    };
  const [old, now] = [was.join(), is.join()];
  if (!areUnlike(old, now, language) || [old, now].some(isAlias) || isSubtype(now, old) || isCallerEdited)
    return undefined;
  const message = msg`${name} gives ${signature.resultText} now, and these calls were written for ${former.resultText}.`;
  return { message, isSure: false };
}

/** Checks a call against what changed in the signature since it was written. */
export function checkOutdatedCall(call: OutdatedCall): Mismatch | undefined {
  return checkWaiting(call) ?? checkParameters(call) ?? checkResult(call);
}
