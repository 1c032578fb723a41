import type { Sandbox } from '../../testing/sandbox';
import type { Window } from './fixtures';

const session = (parameters: string) =>
  `export class Session {\n  token(${parameters}): string {\n    return 'secret';\n  }\n}\n`;
const sender = (name: string, call: string) =>
  `import { Session } from '../auth/session';\n\nexport function ${name}(session: Session) {\n  return session.${call};\n}\n`;

/** A small project whose last commit gives `token` a parameter, and forgets the call in `upload`. */
export function shop(sandbox: Sandbox) {
  const project = sandbox.repository('shop');
  project.commit('Start', {
    'src/auth/session.ts': session(''),
    'src/http/client.ts': sender('send', 'token()'),
    'src/http/upload.ts': sender('upload', 'token()'),
    'src/server.ts': [
      "import express from 'express';",
      "import { Session } from './auth/session';",
      "import { send } from './http/client';",
      'export function listOrders() {\n  return send(new Session());\n}',
      "const app = express();\napp.get('/orders', listOrders);\n",
    ].join('\n'),
  });
  project.commit('Scope the token', {
    'src/auth/session.ts': session('scope: string'),
    'src/http/client.ts': sender('send', "token('api')"),
  });
  return project;
}

export function graphIn({ detail }: Window) {
  const drawing = detail.getByRole('group', { name: 'Drawing' });
  return {
    labels: drawing.locator('.drawn-node .mono'),
    node: (name: string) => drawing.getByRole('button', { name }),
    page: (name: string) => detail.getByRole('button', { name, exact: true }),
    source: detail.getByRole('region', { name: 'Source' }),
  };
}
