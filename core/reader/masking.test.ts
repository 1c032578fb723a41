import { createHash, generateKeyPairSync } from 'node:crypto';
import { expect, test } from 'vitest';
import { maskSecrets, secretMask } from './masking';

/** Made here, so that no scanner takes this file for a leak. */
const made = (length: number, form: 'hex' | 'base64url' = 'base64url') =>
  createHash('sha512').update(`seed ${length}`).digest(form).replace(/[_-]/g, 'q').slice(0, length);

test.each([
  ['const client = connect("@");', `ghp_${made(36)}`],
  ['aws_access_key_id = @', `AKIA${made(16).toUpperCase()}`],
  ['aws_secret_access_key = @', `${made(20)}/${made(19)}`],
  ['curl -H "x-api-key: @" \\', `sk-ant-api03-${made(80)}`],
  ['// 密钥：@。', `sk-${made(32, 'hex')}`],
  ['"log": "first\\n@"', `xoxb-1234567890-${made(24)}`],
  ['https://maps.test/js?key=@&v=3', `AIza${made(35)}`],
  ['cookie = "@"', `eyJ${made(20)}.eyJ${made(40)}.${made(43)}`],
  ['post("https://hooks.slack.com/services/@")', `T0${made(8)}/B0${made(9)}/${made(24)}`],
  ['Authorization: Bearer @', made(30)],
  ['"clientSecret": "@",', made(40, 'hex')],
  ['const API_TOKEN: &str = "@";', made(24)],
  ['apiKey := `@`', made(20)],
  ["SECRET_KEY = '@'", `django-insecure-${made(12)}#(!&${made(22)}`],
  ["os.environ.get('SERVICE_TOKEN', '@')", made(32)],
  ['<add key="ApiKey" value="@" />', made(32, 'hex')],
  ['client-key-data: @', `${made(80)}==`],
  ['deploy --token @ --prod', made(24)],
  ["const SERVICE_API_KEY =\n  '@';", made(60)],
  ['- name: API_TOKEN\n  value: @', made(24)],
  ['API_KEY = "@"', 'supersecret12345'],
  ['{"auth": "@"}', `${made(30)}==`],
  ['https://store.test/a?sv=2024&sig=@', `${made(30)}%3D`],
  ['bot("@")', `123456789:AA${made(33)}`],
  ["DB_PASSWORD = '@'", 'correcthorse'],
  ['<password>@</password>', 'Winter2024'],
  ['spring.datasource.password=@\r\n', 'hunter22'],
  ['  POSTGRES_PASSWORD: @ # change it', 'S3cret!x'],
  ['"Server=db;Password=@;Pooling=true"', 'Tr0ub4dor'],
  ['login(user="me", password="@")', 'p@ss;w0rd&<x>'],
])('a secret is masked in %s', (place, secret) => {
  const at = place.lastIndexOf('@');
  const around = (value: string) => `before\n${place.slice(0, at)}${value}${place.slice(at + 1)}\nafter`;
  expect(maskSecrets(around(secret))).toBe(around(secretMask));
  expect(maskSecrets(around(secretMask))).toBe(around(secretMask));
});

test("a URL's password is masked, and the rest of it stays", () => {
  expect(maskSecrets('postgres://app:p@ss-w0rd@db:5432/shop')).toBe(
    `postgres://app:${secretMask}@db:5432/shop`,
  );
});

test.each([
  `commit ${made(40, 'hex')}`,
  `"integrity": "sha512-${made(86)}=="`,
  `token_hash = "${made(64, 'hex')}"`,
  'id: 123e4567-e89b-12d3-a456-426614174000',
  'const token = await readTokenFromKeychain2(account);',
  'apiKey: process.env.OPENAI_API_KEY,',
  'secretKey = "AWS_SECRET_ACCESS_KEY"',
  'password: Uint8Array\n',
  `API_TOKEN=\nBUILD=${made(20)}`,
  "rules = { password: 'required' }",
  'password = form.password1\n',
  'password: "Enter your password"',
  `password: \${DB_PASSWORD_1}\nurl: https://me:\${PASSWORD}@host/`,
  'https://user:password@host/ and ssh://git@host:22/a and http://host:8080/a@b',
  'class="sk-fading-circle-small-dark" task-queue-worker-number-12345678',
  `publicKeyToken="${made(16, 'hex')}"`,
  'proxy_pass http://127.0.0.1:8000/;',
  'parse-passwd "^1.0.0"',
  `isKey = text.startsWith("-----BEGIN RSA PRIVATE KEY-----") && text.endsWith("-----END RSA PRIVATE KEY-----")`,
  `-----BEGIN CERTIFICATE-----\n${made(64)}\n-----END CERTIFICATE-----`,
])('%s is left alone', (text) => {
  expect(maskSecrets(text)).toBe(text);
});

const pem = generateKeyPairSync('ec', { namedCurve: 'P-384' })
  .privateKey.export({ type: 'pkcs8', format: 'pem' })
  .toString();
const pemLines = pem.trimEnd().split('\n');

test.each([
  ['a template string', `const key = \`${pem}\`;\nnext();`],
  ['YAML', `key: |\r\n${pemLines.map((line) => `  ${line}\r\n`).join('')}next: 1`],
  ['JSON', `{"private_key": ${JSON.stringify(pem).replaceAll('/', '\\/')}, "next": 1}`],
  ['joined strings', `${pemLines.map((line) => `key.append("${line}\\n");\n`).join('')}next();`],
  ['a comment that is cut short', `${pemLines.slice(0, 3).join('\n# ')}\nnext();`],
])('a private key is masked in %s, and every line stays where it was', (_, text) => {
  const masked = maskSecrets(text);
  for (const line of pemLines.slice(1, -1)) {
    for (const piece of line.match(/\w{8}/g) ?? []) expect(masked).not.toContain(piece);
  }
  expect(masked.match(/\r?\n/g)).toEqual(text.match(/\r?\n/g));
  expect(masked).toMatch(/BEGIN PRIVATE KEY.*\[masked secret\].*next/s);
});

test('a line of two million characters is no harder than any other', () => {
  for (const unit of ['token=', 'a://b:', 'pwd  ', 'sk-', '-----BEGIN PRIVATE KEY-----.']) {
    const text = unit.repeat(2_000_000 / unit.length);
    expect(maskSecrets(text, (secret) => secret)).toHaveLength(text.length);
  }
});
