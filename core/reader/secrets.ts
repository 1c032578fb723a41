const secretNames = [
  /\.(?:ssh|aws|gnupg)/,
  /\.env(?:rc)?(?:[._-][^/]*)?/,
  /id_(?:rsa|dsa|ecdsa|ed25519)(?:[._-][^/]*)?/,
  /[._]netrc|\.(?:git-credentials|npmrc|pypirc|pgpass|htpasswd)/,
  /[^/]*\.(?:env|pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx)(?:\.(?:bak|old|orig))?/,
];

/** Any folder or file of a path. Windows opens a name with closing dots or spaces as the name itself. */
const secretPath = new RegExp(
  `(?:^|/)(?:${secretNames.map(({ source }) => source).join('|')})[~. ]*(?:/|$)`,
  'iu',
);

const publicName =
  /(?:^|\/)(?:(?:[^/]*\.)?env(?:rc)?(?:\.[^/]*)?[._-](?:example|sample|template|dist)|(?:example|sample)\.env|id_[^/]*\.pub)$/i;

/** A key file under any name. In any other file, a key is masked. */
const privateKeyFile = /^\s*-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----/;

/** A template such as `.env.example`, or the public half of a key. */
export function hasPublicName(path: string): boolean {
  return publicName.test(path);
}

export function hasSecretName(path: string): boolean {
  return secretPath.test(path) && secretPath.test(path.replace(publicName, ''));
}

export function isPrivateKeyFile(start: string): boolean {
  return privateKeyFile.test(start);
}
