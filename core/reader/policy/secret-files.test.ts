import { expect, test } from 'vitest';
import { hasSecretName } from './secret-files';

test.each([
  ...['.env copy', '.env copy 2', '.env (1)', '.env - 副本', 'Copy of .env', '.env2', '#.env#', '..env.swp'],
  ...[
    'prod.env.bak',
    'tls/site.key.old',
    'id_rsa copy',
    'example.com.key',
    'api/.dev.vars',
    '.dev.vars.staging',
  ],
  ...['secrets/db_password.txt', 'deploy/secrets/prod/db', '.secrets/token', 'credentials/google.json'],
  ...['terraform.tfstate', 'infra/terraform.tfstate.backup', 'terraform.tfvars', 'prod.secrets.tfvars'],
  ...['.streamlit/secrets.toml', 'config/secrets.yml', 'credentials.json', 'client_secret_12.json'],
  ...['db_password.txt', '.docker/config.json', '.kube/config', '.vault_pass', '.ssh/config.example'],
])('%s is withheld', (path) => {
  expect(hasSecretName(path)).toBe(true);
});

test.each([
  ...['src/secrets/index.ts', 'pkg/secrets/aws/store.go', 'secrets/README.md', 'secrets/rotate.sh'],
  ...['pkg/secrets/aws/', 'secrets/', 'secrets/db_password.txt.example', 'src/secrets.py', 'credentials.go'],
  ...[
    'Vault.Secrets/Client.cs',
    'chart/templates/secrets.yaml',
    'locales/en/passwords.yml',
    'scan-secrets.yml',
  ],
  ...['.dev.vars.example', '.env.local.sample', 'secrets.example.toml', 'main.tf', '.envoy/a.yaml', 'env.ts'],
  'mail/reset_password.txt',
])('%s is not', (path) => {
  expect(hasSecretName(path)).toBe(false);
});
