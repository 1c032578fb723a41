import { createHash, generateKeyPairSync } from 'node:crypto';
import { expect, test } from 'vitest';
import { maskSecrets, secretMask } from './masking';
import type { TextKind } from './rules/rule';
import { textKindOf } from './rules/text-kind';

/** Made here, so that no scanner takes this file for a leak. */
const made = (length: number, form: 'hex' | 'base64url' = 'base64url') =>
  createHash('sha512').update(`seed ${length}`).digest(form).replace(/[_-]/g, 'q').slice(0, length);

const pem = generateKeyPairSync('ec', { namedCurve: 'P-384' })
  .privateKey.export({ type: 'pkcs8', format: 'pem' })
  .toString();
const words = ['only', 'lowercase', 'words'].join('');
const chosen = ['Tr0ub4', 'dor3'].join('!');

/** In `place`, the last `@` stands for the secret, and a NUL for a real `@`. */
function expectMasked(place: string, secret: string, kind: TextKind) {
  const at = place.lastIndexOf('@');
  const around = (value: string) =>
    `before\n${place.slice(0, at)}${value}${place.slice(at + 1)}\nafter`.replace('\0', '@');
  expect(maskSecrets(around(secret), kind)).toBe(around(secretMask));
  expect(maskSecrets(around(secretMask), kind)).toBe(around(secretMask));
}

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
  ['password: "@"', ['$', 'tr0ngPass99'].join('')],
  ['password=@', ['Zq7', 'hT2pLw9'].join('(')],
  ['POSTGRES_PASSWORD: @', words],
  ['backup --password @ --verbose', 'x'],
  ['backup --db-password=@ --verbose', words],
  ['args = ["--password", "@"]', words],
  ['AZURE_OPENAI_KEY = "@"', made(32, 'hex')],
  ['STORAGE_KEY_EU: "@"', made(40)],
  ['Endpoint=sb://a.test/;SharedAccessKeyName=root;SharedAccessKey=@;EntityPath=b', `${made(43)}=`],
  ['  tls.key: @', Buffer.from(pem).toString('base64')],
  ['blob = "@"', Buffer.from(pem).toString('base64')],
  ['{"kty":"oct","kid":"main","k":"@"}', made(43)],
  ['host = "@"', `dapi${made(32, 'hex')}`],
  ['connect(@)', `glpat-${made(20)}`],
  ['connect(@)', `AKIA${made(16).toUpperCase()}`],
  ['connect(@)', `hf_${made(34).replace(/\d/g, 'r')}`],
  ['connect(@)', `ntn_12345678901${made(35)}`],
  ['connect(@)', `figd_${made(40)}`],
  ['connect(@)', `sk_live_${made(24)}`],
  ['connect(@)', `newco_prod_${made(40)}`],
  ['密钥是@', `ghp_${made(36)}`],
  ['https://a.test/?next=t%3D@', `ghp_${made(36)}`],
  ['数据库密码：@', chosen],
  ['{"note": "{\\"password\\": \\"@\\"}"}', chosen],
  ["$config['db']['password'] = '@';", chosen],
  ["'password' => '@',", chosen],
  ["define('DB_PASSWORD', '@');", words],
  ['#define WIFI_PASSWORD "@"', words],
  ['const char password[] = "@";', chosen],
  ['password: str | None = "@"', chosen],
  ['source.setPassword("@");', chosen],
  ['if (password === "@") open();', chosen],
  ['const password = process.env.DB_PASSWORD ?? "@";', words],
  ['password = """@"""', chosen],
  ['DB_PASSWORD="@"', 'correct horse battery staple'],
  [`DB_PASSWORD=\${DB_PASSWORD:-@}`, chosen],
  ['PGPASSWORD=@ psql -h db', words],
  ['ENV DB_PASSWORD @', chosen],
  ['<property name="password" value="@"/>', chosen],
  ['<entry key="db.password">@</entry>', chosen],
  ['<password><![CDATA[@]]></password>', chosen],
  ['<key>Password</key>\n<string>@</string>', chosen],
  ['<user name="a" password="@"/>', chosen],
  ['variable "db_password" {\n  type = string\n  default = "@"\n}', chosen],
  ['jdbc:mysql://db/shop?user=app&password=@&ssl=true', chosen],
  ['sql.Open("mysql", "app:@\0tcp(db:3306)/shop")', chosen],
  ['redis://:@\0cache:6379', words],
  ["CREATE USER app IDENTIFIED BY '@';", words],
  ["ALTER ROLE app WITH PASSWORD '@';", words],
  ['mysql -u root -p@ shop', words],
  ['sshpass -p "@" ssh host', words],
  ['curl -u admin:@ https://a.test', chosen],
  ['openssl pkcs12 -passin pass:@ -in a', chosen],
  ['requests.get(url, auth=("admin", "@"))', chosen],
  ['-H "Authorization: Token @"', made(40, 'hex')],
  ['"Server=db;Password=@;Pooling=true"', words],
  ['props.setProperty("password", "@");', words],
  ['storePassword "@"', words],
  ['session({ secret: "@" })', 'keyboard cat'],
  ['jwt.sign(claims, "@")', words],
  ['- value: @\n  name: DB_PASSWORD', words],
  ['password:\n  @', chosen],
  ["define('NONCE_SALT', '@');", `${made(20)} #%${made(30)}`],
  ['admin:@', ['', '2y', '10', made(53)].join('$')],
  ['X-Auth-Token: @', made(24)],
  ['Cookie: sessionid=@; theme=dark', made(32)],
  ['SECRET_KEY = (\n    "@"\n)', made(40)],
  ['DB_PASSWORD: str = (  # noqa\r\n    # Rotated in May.\r\n    "@"\r\n)', words],
  ['password = ("@")', words],
  ["const db = {\n  password:\n    '@',\n};", words],
  ["const password =\n  process.env.DB_PASSWORD ||\n  '@';", words],
  ['password = \\\n    "@"', words],
  ['password = """\n  @\n"""', chosen],
  ['mysql -u root \\\n  -p@ \\\n  shop', words],
  ['postgres://u:@\0db/x', 'Qz46p@ss/w0rd'],
  ['postgres://u:@\0db.example.com:5432/x?owner=a', 'a/b@c.d/e'],
  ['amqp://u:@\0mq', 'small/letters'],
  ['smtp://me%40a.test:@\0mail', 'p#ss/w?rd'],
  ['"app:@\0tcp(db:3306)/shop"', 'p@ss/w0rd'],
  ['echo @ | docker login -u me --password-stdin', words],
  ['printf \'%s\' "@" \\\n  | helm registry login a.test --password-stdin', chosen],
  ["docker login --password-stdin a.test <<< '@'", words],
  ['echo "@" | sudo -S reboot', words],
  ["RUN echo 'root:@' | chpasswd", chosen],
  ['echo root:@|sudo chpasswd', words],
  ['chpasswd <<EOF\nroot:@\nEOF', words],
  ["jwt.sign(x,'@')", words],
  ["jwt.sign(\n  { id: idOf(user), roles: ['a', 'b'] },\n  '@',\n  { expiresIn: '1h' },\n);", words],
  ["new Sequelize('db','root','@', { host })", words],
  ["new PDO('mysql:host=db;dbname=shop', $user, '@');", words],
  ["createHmac('sha256', '@')", words],
  ['token.SignedString([]byte("@"))', words],
  ['DriverManager.getConnection(\n  url,\n  "root",\n  "@"\n);', words],
  ['const contraseña = "@";', words],
  ['$senha_banco = "@";', words],
  ['motDePasse: "@"', words],
  ['STRIPE=@', made(24)],
  ['export MAILER="@" # live', made(32, 'hex')],
])('a secret is masked in %j, in any kind of file', (place, secret) => {
  for (const kind of ['settings', 'code'] as const) expectMasked(place, secret, kind);
});

test.each([
  ['  password: @', words],
  ['password = @', words],
  ['db.password=@', 'correct horse battery staple'],
  ['password: @ # rotate', ['Zq7', 'h#T2', 'p;Lw9'].join('(')],
  ["password: '@'", "it''s$ecret"],
  ['password: >-\n  @', words],
  ['password: &shared @', words],
  ['- MYSQL_ROOT_PASSWORD=@', words],
  ['- "MYSQL_ROOT_PASSWORD=@"', words],
  ['{ user: app, password: @, port: 1 }', chosen],
  ['Server=db;User Id=sa;Pwd=@;', words],
  ['requirepass @', words],
  ['machine a.test login me password @', chosen],
  ['The password is @', chosen],
  ['JWT_SECRET=@', words],
  ['client_secret: @', words],
  ['smtp_pass: @', words],
  ['password: @', '很长的中文口令'],
  ...[
    'passwort',
    'contraseña',
    'DB_KENNWORT',
    'Mot de passe',
    'hasło',
    'Пароль',
    '密码',
    'パスワード',
    '비밀번호',
  ].map((name) => [`${name}: @`, words]),
  ['--- a/app.yml\n+++ b/app.yml\n@@ -1 +1 @@\n+  password: @', words],
  ['--- a/app.py\n+++ b/app.py\n@@ -0,0 +1,3 @@\n+PASSWORD = (\n+    "@"\n+)', words],
  ['kind: Secret\ndata:\n  connection: @\ntype: Opaque', made(12)],
  ['stringData:\n  config: |\n    @\nkind: Secret', words],
  ['{"kind": "Secret", "data": {"connection": "@"}}', made(12)],
])('a secret is masked in %j, in a file of settings', (place, secret) => {
  expectMasked(place, secret, 'settings');
});

test.each([
  ['a.csv', 'Access key ID,Secret access key\r\nnone,§\r\n', `${made(20)}/${made(19)}`],
  ['a.csv', '\uFEFFpassword,name\n§,bank\n,shop\n§,mail', words],
  ['a.csv', '"note","Password"\r\n"one, ""two""\r\nthree","§"\r\n', 'a,""b"" c'],
  ['a.csv', 'name,password\nbank,"§\n§"\n', words],
  ['a.tsv', 'user\tpassword\tnote\nme, too\t§\tmine\n', words],
  ['a.txt', 'sep=;\nBenutzer;Passwort\nich;§', words],
  ['a.py', 'SECRET_KEY = (\n    "§"  # first\n    "§"\n    "§"\n)\nname = "kept"', made(12)],
  ['a.js', "const password =\r\n  '§' +\r\n  '§';", words],
  ['a.java', 'String password = "§"\n    + "§";', words],
  ['a.rb', "password = '§' \\\n  '§'", words],
  ['a.py', 'url = (\n    "postgres://app:§"\n    "§@db/shop"\n)', words],
  ['a.properties', 'password=§\\\n    §\nuser=kept', words],
  ['a.yml', 'password: >-\n  §\n  §\nuser: kept', words],
  ['a.yml', '"password": "§"\n"user": "kept"', words],
  ['a.txt', 'smtp://me@a.test:§@mail and https://me:§@github.com/a/b.git@v1', chosen],
  [
    'wip.patch',
    '--- a/.env\n+++ b/.env\n@@ -2,2 +2,2 @@ §\n §\n\n-§\n+§\n\\ No newline at end of file\n--- a/b\n+++ b/b\n@@ -1 +1 @@\n+A=kept\n',
    'A=plain',
  ],
  [
    'a.md',
    '--- /dev/null\r\n+++ "b/caf\\303/.env"\t2024-01-01\r\n@@ -0,0 +1 @@\r\n+§\r\n-- \r\nkept',
    'A=plain',
  ],
  [
    'a.patch',
    'diff --git a/a.p12 b/a.p12\nindex 1..2\nGIT binary patch\n§\n§\n\ndiff --git a/b b/b',
    'Hc$@<O00001',
  ],
])('each § is masked in %s, and nothing else: %j', (path, text, secret) => {
  const around = (value: string) => text.replaceAll('§', () => value);
  expect(maskSecrets(around(secret), textKindOf(path))).toBe(around(secretMask));
  expect(maskSecrets(around(secretMask), textKindOf(path))).toBe(around(secretMask));
});

test('the private parts of a JWK are masked, and its public parts stay', () => {
  const jwk = generateKeyPairSync('rsa', { modulusLength: 1024 }).privateKey.export({ format: 'jwk' });
  const hidden = Object.fromEntries(['d', 'p', 'q', 'dp', 'dq', 'qi'].map((part) => [part, secretMask]));
  expect(JSON.parse(maskSecrets(JSON.stringify(jwk, null, 2), 'settings'))).toEqual({ ...jwk, ...hidden });
});

test.each([
  ['a.ts', 'const user = {\n  password: hashed\n};\ninterface Form {\n  password: Secret\n}'],
  ['a.ts', 'log("password: " + typed + "!"); const type = shown ? "password" : "text";'],
  ['a.ts', 'const fields = ["password", "username"]; const RESET_PASSWORD = "reset-password";'],
  ['a.py', 'password = typed\nconnect(password=password, token=lexer.next_token())\ntoken = "identifier"'],
  ['a.py', 'password = base64.b64decode(stored)\npassword = md5(typed)\nkey = "user_settings_v2"'],
  ['a.go', 'account := Account{\n\tPassword: b64Pwd,\n}'],
  ['a.php', "$rules = ['password' => 'required|string'];\n$password = $input['password'];"],
  ['locales/de.json', '{"password": "Kennwort", "newPassword": "Neues Kennwort"}'],
  ['ci.yml', `password: \${{ secrets.DB }}\ntoken: $CI_TOKEN\nid-token: write\nkey: node-modules-v2`],
  ['compose.yml', 'POSTGRES_PASSWORD_FILE: /run/secrets/db\npassword: !vault db\nsecret: tls-certificate'],
  ['a.yml', 'kind: Secret\nmetadata:\n  name: a\n---\nkind: ConfigMap\ndata:\n  colour: green'],
  ['README.md', 'Pass the --password flag, or `--password <value>`. The password is required.'],
  ['run.sh', 'mysql -u root -p"$PASSWORD" shop; docker run -u 1000:1000 -p 80:80 app; cd "$PWD"'],
  ['a.rs', 'Plugin::NativePassword => "mysql_native_password",'],
  ['a.yml', "secret: '%kernel.secret%'\nurl: postgresql://[user[:password]@]host"],
  ['locales/es.yml', 'contraseña: Introduce\npasswort: Kennwort\n密码: 请输入密码'],
  ['labels.json', '{"passwort": "Passwort", "contraseña": "Contraseña", "密码": "Password"}'],
  ['README.md', '密码：至少8位\nDas Passwort ist erforderlich.'],
  ['a.csv', 'token,count,pass,key\nthe,12,true,user_settings\n'],
  ['a.txt', 'Fix login, password\n\nFirst this, then that\n'],
  [
    'a.sh',
    'echo "$TOKEN" | docker login --password-stdin\necho "root:$PASSWORD" | chpasswd\necho done | tee log',
  ],
  ['a.js', "jwt.sign({ a: 'b', c: 'd' }, key, 'HS256'); new Sequelize('db', 'root', password, 'mysql');"],
  ['a.txt', 'https://a.test:8080/@scope/a@1 http://host:port/a@b file://C:/Users/a@b'],
  ['a.txt', 'git+ssh://git@github.com:org/repo.git@v1'],
  [
    'Dockerfile',
    `ENV PG_SHA256=${made(64, 'hex')}\nGIT_COMMIT=${made(40, 'hex')}\nARCH=x86_64-unknown-linux-gnu`,
  ],
  ['a.patch', '--- a/a.ts\n+++ b/a.ts\n@@ -1 +1 @@\n+  password: options.password,\n'],
  ['Cargo.toml', 'rpassword = "7.5.4"'],
])('ordinary lines of %s are left alone: %j', (path, text) => {
  expect(maskSecrets(text, textKindOf(path))).toBe(text);
});

test("a URL's password is masked, and the rest of it stays", () => {
  expect(maskSecrets('postgres://app:p@ss-w0rd@db:5432/shop', 'code')).toBe(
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
  `API_TOKEN=\nbuild=${made(20)}`,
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
  expect(maskSecrets(text, 'code')).toBe(text);
});

const pemLines = pem.trimEnd().split('\n');

test.each([
  ['a template string', `const key = \`${pem}\`;\nnext();`],
  ['YAML', `key: |\r\n${pemLines.map((line) => `  ${line}\r\n`).join('')}next: 1`],
  ['JSON', `{"private_key": ${JSON.stringify(pem).replaceAll('/', '\\/')}, "next": 1}`],
  ['joined strings', `${pemLines.map((line) => `key.append("${line}\\n");\n`).join('')}next();`],
  ['a comment that is cut short', `${pemLines.slice(0, 3).join('\n# ')}\nnext();`],
])('a private key is masked in %s, and every line stays where it was', (_, text) => {
  const masked = maskSecrets(text, 'code');
  for (const line of pemLines.slice(1, -1)) {
    for (const piece of line.match(/\w{8}/g) ?? []) expect(masked).not.toContain(piece);
  }
  expect(masked.match(/\r?\n/g)).toEqual(text.match(/\r?\n/g));
  expect(masked).toMatch(/BEGIN PRIVATE KEY.*\[masked secret\].*next/s);
});

test('a line of two million characters is no harder than any other', () => {
  for (const unit of [
    'token=',

    'key',
    '1a',

    'a://b:',
    'pwd  ',
    'sk-',
    'jwt.sign((',
    'echo a|',
    '"a"\n',
    'a,',
    '-----BEGIN PRIVATE KEY-----.',
  ]) {
    const text = unit.repeat(2_000_000 / unit.length);
    expect(maskSecrets(`${text}\nend`, 'settings')).toMatch(/\nend$/);
  }
});
