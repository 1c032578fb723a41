/** The word for a password in other common languages. */
export const translatedPassword =
  'passwort|kennwort|contrase[ñn]a|senha|palavra.?passe|mot.?de.?passe|wachtwoord|has[łl]o|heslo|l[öo]senord|passord|adgangskode|salasana|jelsz[óo]|[şs]ifre|kata.?sandi|m[ậa]t.?kh[ẩa]u|пароль|密码|密碼|口令|パスワード|비밀번호';
const onlyTranslatedPassword = new RegExp(`^(?:${translatedPassword})$`);

/** The words of a name in any style, in small letters. */
export function wordsOf(name: string): string[] {
  return (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|\P{ASCII}+/gu) ?? []).map((word) =>
    word.toLowerCase(),
  );
}

/** The digits, capitals and small letters of a generated value alternate far more often than those of words. */
export function looksRandom(text: string): boolean {
  const runs = text.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? [];
  const meanRun = runs.join('').length / runs.length;
  return /\d/.test(text) ? /[a-z]/i.test(text) && meanRun < 3.6 : meanRun < 2.8;
}

/** A generated value in hexadecimal, Base64 or the like. */
export function looksLikeKey(text: string): boolean {
  const isEncoded = /^[\w+/=.~:%-]+$/.test(text) && !/:\/\/|^[a-z_]\w*(?:(?:\.|::)[a-z_]+)+$/i.test(text);
  if (text.length < 16 || !isEncoded) return false;
  const isBase64 = /^[A-Za-z\d+/]+={1,2}$/.test(text) && text.length % 4 === 0;
  return isBase64 || looksRandom(text) || /^(?=.*\d)[\da-f-]{32,}$/i.test(text);
}

/** A stricter `looksLikeKey`, for a value whose name says little. It leaves out dates, versions and most paths. */
export function looksGenerated(text: string): boolean {
  return looksLikeKey(text) && /[A-Za-z\d+/]{16}|^[\da-f-]{36}$/.test(text);
}

/** Whether a text was generated from every printable character, as Django's and WordPress's keys are. */
export function looksGeneratedWithSigns(text: string): boolean {
  const isPattern = /\[a-z|0-9\]|\\[dws]|\(\?:/i.test(text);
  return (
    text.length >= 32 &&
    text.split(' ').length < 5 &&
    /[!#$%^&*@]/.test(text) &&
    !isPattern &&
    looksRandom(text)
  );
}

/** Whether a text looks like a password that a person made up: letters with a digit or a symbol, or digits alone. */
export function looksLikePassword(text: string): boolean {
  if (text.length < 6 || /\s|^(?:new|old|test)?_?(?:password|passwd|pass|pwd)_?\d$/i.test(text)) return false;
  return /\d/.test(text) ? !/^v?\d+(?:\.\d+)+/.test(text) : /[a-z][!@#$%^&*]|[@#$%^&*]{2}/i.test(text);
}

const variable =
  /^\$(?:[A-Z_][A-Z\d_]*|[a-z_]+\d?|\w*(?:[Pp]ass|[Pp]wd|[Ss]ecret|[Tt]oken|Key)[A-Za-z]+|\w+(?:Pass|Pwd|Secret|Token|Key)|\d|env:\w+)(?:$|[.[/]|->)/;
const template =
  /[$#]\{|\$\(|\{\{|\{%|<%|<\?|^\\\(|^\{[\w.$:[\]'"()-]*\}|^%(?:[\w.]+%|\(\w+\)|\w$|env\()|^@[\w.]+@$|^__\w+__$/;
const placeholder =
  /^<.*>$|^<<[-~]?[a-z]+$|^\[.*\]$|^\(.*\)$|^[^\p{L}\d]+$|\*{3}|\.{3}|…|^x{3,}$|x{5}|^(?:token|key|secret|password)&|^:[a-z_]+$|^[a-z]+\]$|^your|[_-]here$|^\[masked|^\\[nrt]$|^[~^v]?\d+\.\d+\.\d+$/iu;
const location =
  /^(?:~|\.{0,2})\/[a-z_.-]+(?:\/|$)|^[a-z]:\\|^[a-z+]+:\/\/|^(?:env|file|vault|arn):|^ENC[[(]/;

/** Whether a value is a variable, a template, a path or a placeholder. */
export function isReference(text: string): boolean {
  return [variable, template, placeholder, location].some((pattern) => pattern.test(text));
}

/** Types, constants and the words of forms and manuals, which follow the word "password" without being one. */
const ordinaryWords = new Set(
  `true false null nil none undefined empty yes no on off not string str text int integer number bool boolean
  bytes any object required optional nullable sometimes hidden masked redacted filtered encrypted hashed value
  password passwd pass pwd passphrase secret token key type input field name email username prompt default
  enabled disabled auto include omit always never read write inherit bearer basic todo
  a an and are as at be but by can for from has if in instead is it must of or should that the this to was
  when which will with you argument flag option parameter switch`.split(/\s+/),
);

export function isOrdinaryWord(word: string): boolean {
  const bare = word.toLowerCase().replace(/[.,:?]$/, '');
  return ordinaryWords.has(bare) || onlyTranslatedPassword.test(bare);
}

/** Whether a text is a real value, in a position that can only hold a password, such as in a URL. */
export function isLiteral(text: string): boolean {
  return !isReference(text) && !isOrdinaryWord(text);
}
