import { wordsOf } from './words';

const time = [0.001, 1, 60, 3600, 86_400];
/** For each unit that prose may use: its size, and the sizes of the units that code may use for the same amount. */
const units: [words: RegExp, size: number, inCode: number[]][] = [
  [/^(?:ms\b|millisecond|毫秒)/, 0.001, time.slice(0, 2)],
  [/^(?:s\b|sec(?:ond)?s?\b|秒)/, 1, time.slice(0, 2)],
  [/^(?:min(?:ute)?s?\b|分钟)/, 60, time.slice(0, 3)],
  [/^(?:hour|小时)/, 3600, time.slice(0, 4)],
  [/^(?:day|天)/, 86_400, time],
  [/^(?:%|percent)/, 0.01, [1]],
  [/^Ki?B/i, 1, [1 / 1024, 1e-3]],
  [/^Mi?B/i, 1, [1 / 1024 ** 2, 1e-6]],
  [/^Gi?B/i, 1, [1 / 1024 ** 3, 1e-9]],
];

const small =
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(
    ' ',
  );
const tens = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');

/** Matches a duration below a hundred that is written in words. "One second" may be only a figure of speech. */
export const durationInWords = new RegExp(
  String.raw`(?<!(?:hundred|thousand|and|point) )\b(?:(?:${tens.join('|')})(?:[- ](?:${small.slice(1, 10).join('|')}))?|${small.slice(2).join('|')})(?=[- ](?:millisecond|second|minute|hour|day))`,
  'gi',
);

/** Code usually has an HTTP status by its name, and prose by its number. */
const statusNames: Record<number, RegExp> = {
  200: /(?:status|codes?|http)ok/,
  201: /created/,
  202: /accepted/,
  204: /nocontent/,
  206: /partialcontent/,
  301: /movedpermanently/,
  302: /(?:status|codes?|http)found/,
  303: /seeother/,
  304: /notmodified/,
  307: /temporaryredirect/,
  308: /permanentredirect/,
  400: /badrequest/,
  401: /unauthorized/,
  403: /forbidden/,
  404: /notfound/,
  405: /methodnotallowed/,
  409: /conflict/,
  413: /toolarge/,
  415: /unsupportedmediatype/,
  422: /unprocessable/,
  429: /toomanyrequests/,
  500: /internalservererror/,
  501: /notimplemented/,
  502: /badgateway/,
  503: /serviceunavailable/,
  504: /gatewaytimeout/,
};

const literal = String.raw`0[xob][\da-f_]+|(?:\d[\d_]*(?:\.\d+)?|(?<![\w.])\.\d+)(?:e-?\d+)?`;

function valueOfNumber(text: string): number {
  if (/\d/.test(text)) return Number(text.replace(/[,_]/g, ''));
  const words = text.toLowerCase().split(/[- ]/);
  return words.reduce(
    (sum, word) => sum + (tens.includes(word) ? 20 + 10 * tens.indexOf(word) : small.indexOf(word)),
    0,
  );
}

/** Returns the numbers in some code, and the value of each product such as `5 * 60`. */
function numbersIn(code: string): number[] {
  const products = code.match(new RegExp(String.raw`(?:${literal})(?:\s*\*\s*(?:${literal}))*`, 'gi')) ?? [];
  const grouped = code.match(/\d{1,3}(?:,\d{3})+/g) ?? [];
  const inWords = code.match(durationInWords) ?? [];
  return [...products, ...grouped, ...inWords].flatMap((product) => {
    const factors = product.split('*').map(valueOfNumber);
    return [...factors, factors.reduce((one, other) => one * other)];
  });
}

function unitOf(after: string) {
  return units.find(([words]) => words.test(after.replace(/^[\s-]/, '')));
}

/** Checks whether a number may only count things that the code lists, as in "it accepts 4 schemes". */
export function mayBeCount(text: string, after: string): boolean {
  const things = /^ (?!times|retries|attempts|tries|bytes|is\b|as\b|was\b)(?:[a-z]+ )?[a-z]{2,}s\b/;
  return /^(?:\d|1[0-2])$/.test(text) && !unitOf(after) && things.test(after);
}

/** Checks whether the code has a number of the prose. The words after the number may give its unit. */
export function hasNumber(code: string, text: string, after: string): boolean {
  const value = valueOfNumber(text);
  const [unit, size = 1, inCode = []] = unitOf(after) ?? [];
  if (!unit && statusNames[value]?.test(wordsOf(code).replaceAll(' ', ''))) return true;
  const wanted = [value, ...inCode.map((one) => (value * size) / one)];
  return numbersIn(code).some((one) => wanted.some((other) => Math.abs(one - other) <= other * 1e-9));
}
