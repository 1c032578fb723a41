import { patternRule } from './rule';
import { isReference, looksGenerated, looksGeneratedWithSigns } from './value-shapes';

/** A name that says that its generated value is a checksum, a commit, an id or a public key. */
const publicName =
  /(?:[A-Z\d]*_)*(?:SHA\d*|MD5|HASH|[A-Z\d]*SUM|DIGEST|COMMIT|REF|REV|REVISION|VERSION|FINGERPRINT|GPG|PUBLIC|PUBLISHABLE|(?:[GU]U)?ID(?==))[_=]/;

/** Finds a generated value in a `NAME=value` line, though the name does not suggest a secret. */
export const findEnvironmentValues = patternRule(
  new RegExp(
    String.raw`^[ \t#+-]{0,40}(?:(?:export|set|ENV) )?["']?(?=[A-Z][A-Z\d_]{0,80}=)(?!${publicName.source})\w+=["']?([^\s"']{16,})["']?(?:[ \t]+[#\\].*)?\r?$`,
    'm',
  ),
  (value) =>
    !isReference(value) &&
    (looksGenerated(value) || (looksGeneratedWithSigns(value) && !/:\/\//.test(value))),
);
