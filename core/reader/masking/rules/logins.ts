import { anyOf, onlyWith, patternRule, type Rule } from './rule';
import { isLiteral, looksLikeKey, looksLikePassword, looksRandom } from './value-shapes';

/** One word of a command line, in quotes or not. */
const argument = /(?:"([^"\r\n]{1,200})"|'([^'\r\n]{1,200})'|([^\s"'\x60-][^\s"'\x60]{0,200}))/.source;
const quoted = /(?:"([^"\r\n]{1,200})"|'([^'\r\n]{1,200})')/.source;

/** Programs that take a password after an option of one letter. */
const shortOptions = [
  /(?:mysql|mariadb)[a-z-]{0,8} (?:[^\r\n|;]{0,200}? )?-p/,
  /(?:sshpass|(?:docker|podman|az|oc|cf|registry) login|mongo[a-z]{0,7}) (?:[^\r\n|;]{0,200}? )?-p ?/,
  /redis-cli (?:[^\r\n|;]{0,200}? )?-a /,
  /(?:sqlcmd|bcp|mosquitto_[ps]ub|ipmitool) (?:[^\r\n|;]{0,200}? )?-P ?/,
  /ldap[a-z]{3,6} (?:[^\r\n|;]{0,200}? )?-w ?/,
  /-pass(?:in|out|word)? pass:/,
];

/** Calls whose last argument is the password of the user before it. */
const logInCall =
  /(?:Credentials?|Basic_?Auth|basic_?[aA]uth|DigestAuth|PasswordAuthentication|getConnection|\blogin|\bauth ?= ?)\((?:[^()\r\n]{1,200}, ?)/;

/** Passwords and tokens that are known by their place in a URL, a header, a command or a call. */
export const logInRules: Rule[] = [
  patternRule(/:\/\/[^\s/:@"'<>]{0,200}:([^\s/"'<>]{3,400})@/, isLiteral),
  patternRule(
    /:\/\/[\w.-]{1,64}:([^\s/:@"'<>]*[^\s\d/:@"'<>][^\s/:@"'<>]*\/[^\s@"'<>]{1,80})@[\w.-]/,
    (text) => looksLikeKey(text) || (looksRandom(text) && /[a-z]/.test(text) && /[A-Z]/.test(text)),
  ),
  patternRule(/https?:\/\/(\w{20,200}):?@/, looksRandom),
  patternRule(/\w:([^\s:"'/]{3,200})@(?:tcp|unix)\(/, isLiteral),
  // A password's hash can be cracked.
  patternRule(/(\$(?:2[abxy]|apr1|[156y]|argon2i?d?|scrypt)\$[\w$=,+/.]{28,})/, looksRandom),
  patternRule(/- value: ["']?([^\s"']+)["']?\s+name: \w*(?:PASSWORD|SECRET|TOKEN|API_KEY)\b/, isLiteral),
  patternRule(/jdbc:oracle:\w+:\w+\/([^\s@"']{3,200})@/, isLiteral),
  patternRule(
    /(?:Bearer |Basic |[?&;](?:sig|key|code|Signature|X-Amz-Signature)=)([\w+/=.~%-]{16,})/,
    looksLikeKey,
  ),
  patternRule(
    /authorization\\?["'\]]{0,2}[ :=,>]{1,4}\\?["'\x60]?(?:[a-z-]{3,12} )?([\w+/=.~%:-]{8,})/i,
    (text) => isLiteral(text) && (looksLikeKey(text) || looksLikePassword(text) || looksRandom(text)),
  ),
  patternRule(/(?:session|sessionid|sessid|session_id|\bsid|\.sid)=([\w+/=.%-]{16,})/i, looksLikeKey),
  onlyWith(/ -[paPw]/, patternRule(new RegExp(`${anyOf(shortOptions)}${argument}`), isLiteral)),
  patternRule(
    /\s(?:-u ?|--user[ =]|-user )["']?[^\s:"']{1,80}:([^\s"'\x60]{3,200})/,
    (text) => isLiteral(text) && !/^(?:\d{1,5}|root|group|gid|www-data)$/i.test(text),
  ),
  patternRule(new RegExp(String.raw`identified (?:with \S{1,40} )?by ${quoted}`, 'i'), isLiteral),
  patternRule(
    new RegExp(String.raw`jwt\.(?:sign|verify|encode|decode)\((?:\{[^{}\r\n]{0,200}\}|\w+), ${quoted}`),
    isLiteral,
  ),
  patternRule(new RegExp(`ConvertTo-SecureString (?:-String )?${quoted}`, 'i'), isLiteral),
  patternRule(new RegExp(`${logInCall.source}${quoted}[.)]`), isLiteral),
];
